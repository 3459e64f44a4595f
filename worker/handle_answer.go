package worker

import (
	"context"
	"time"
)

// After an error, Answer waits before it tries again. The wait doubles from the first of these to the second.
const (
	firstAnswerRetry   = 50 * time.Millisecond
	longestAnswerRetry = time.Second
)

// PermitSource returns a run's permits as they are stored, with a channel that
// is closed when they may have changed.
type PermitSource func(ctx context.Context) (permits Permits, changed <-chan struct{}, err error)

// Answer keeps the worker's permits current, until ctx ends. It sends them at once,
// so a worker also gets what was decided while no app was watching it. It sends
// them again when they change and when the worker polls. It gives the result of each try to report.
func (h *Handle) Answer(ctx context.Context, tick time.Duration, source PermitSource, report func(context.Context, error)) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	retry := firstAnswerRetry
	for ctx.Err() == nil {
		// The poll is read before the permits, so these are at least as new as the poll that they answer.
		poll := h.folder.get(pollFile)
		changed, err := h.sendPermits(ctx, source, poll)
		report(ctx, err)
		if err != nil {
			select {
			case <-time.After(retry):
			case <-ctx.Done():
			}
			retry = min(2*retry, longestAnswerRetry)
			continue
		}
		retry = firstAnswerRetry
		h.waitForChangeOrPoll(ctx, changed, ticker.C, poll)
	}
}

func (h *Handle) sendPermits(ctx context.Context, source PermitSource, poll int64) (changed <-chan struct{}, err error) {
	permits, changed, err := source(ctx)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	permits.Polled = poll
	if err := h.folder.writePermits(permits); err != nil {
		return nil, err
	}
	// Only a worker that has written to its journal is sure to have its signal handler in place. One that
	// has not yet reads the comments when it starts.
	if len(permits.Answers) > 0 || (len(permits.Steering.Comments) > 0 && h.hasStarted()) {
		h.nudge()
	}
	return changed, nil
}

func (h *Handle) hasStarted() bool {
	head, _ := readJournal(h.folder.path(journalFile), 0, 1)
	return len(head.Records) > 0
}

func (h *Handle) waitForChangeOrPoll(ctx context.Context, changed <-chan struct{}, ticks <-chan time.Time, answeredPoll int64) {
	for {
		select {
		case <-changed:
			return
		case <-ticks:
			if h.folder.get(pollFile) != answeredPoll {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
