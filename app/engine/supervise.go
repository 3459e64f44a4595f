package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// supervisor sees one run through to its end.
type supervisor struct {
	*Engine
	run    model.Run
	handle *worker.Handle
	// inherited is set for a run that an earlier app started, and adopted if
	// its worker was still alive.
	inherited, adopted bool
	// stopping fires when a stop is asked for, attemptClosed when the first attempt
	// has been closed, and done when the supervisor has returned.
	stopping, attemptClosed, done *latch
}

// attempt is what the app itself saw of one attempt at a run.
type attempt struct {
	// launched is set if this app, and not an earlier one, made the attempt.
	launched bool
	// refusal says why no worker was started.
	refusal *model.Ending
	// frozen is set if the worker's lease ran out.
	frozen bool
	// over is when the app found that the attempt had to be closed.
	over time.Time
}

func (s *supervisor) supervise(ctx context.Context, token string) {
	defer s.done.fire()
	defer func() { s.handle.Close() }()
	for watching := s.adopted; ; {
		seen := attempt{launched: token != ""}
		if seen.launched {
			launched := s.keepTrying(ctx, "starting run "+s.run.ID, func() (err error) {
				seen.refusal, err = s.launch(ctx, token)
				return err
			})
			if !launched {
				return
			}
			watching = seen.refusal == nil
		}
		if watching {
			seen.frozen = s.watch(ctx)
		}
		seen.over = time.Now()
		finished := s.keepTrying(ctx, "ending run "+s.run.ID, func() (err error) {
			token, err = s.finish(ctx, seen)
			return err
		})
		s.attemptClosed.fire()
		if !finished || token == "" {
			return
		}
	}
}

// keepTrying calls job until it works, and reports false if the app closes first.
func (e *Engine) keepTrying(ctx context.Context, what string, job func() error) bool {
	faults := retryLog{log: e.Log, what: what}
	for pause := 50 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, retryEvery) {
		err := job()
		faults.note(ctx, err)
		if err == nil {
			return true
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return false
}

// watch stores a worker's output and sends it the person's answers and comments, until it has exited,
// has overrun a stop, or has been silent for its whole lease. It returns without waiting for the database.
func (s *supervisor) watch(ctx context.Context) (frozen bool) {
	lease := time.Duration(s.run.LeaseTTLMs) * time.Millisecond
	tick := worker.Tick(lease, s.Settings.Get().OrphanGrace)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	handle, run := s.handle, s.run
	storing := retryLog{log: s.Log, what: "storing the output of run " + run.ID}
	s.running.Go(func() { handle.Follow(ctx, tick, storedJournal{s.Store, run.ID}, storing.note) })
	if (run.AgentID != nil && run.ConnectorID != process.Kind) || handle.Sandboxed() {
		answering := retryLog{log: s.Log, what: "answering the calls of run " + run.ID}
		s.running.Go(func() { handle.Answer(ctx, tick, s.permitSource(run, handle), answering.note) })
	}
	return handle.Watch(ctx, worker.WatchOptions{
		Tick: tick, Lease: lease, Stop: s.stopping.fired,
		StopGrace: func() time.Duration { return s.Settings.Get().StopGrace },
	})
}
