package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// workerSlack is how long after its grace a worker has to finish a stop,
// before the app ends the processes itself.
const workerSlack = 300 * time.Millisecond

// supervisor sees one run through to its end.
type supervisor struct {
	*Engine
	run    model.Run
	handle *worker.Handle
	// inherited is set for a run that an earlier app started, and adopted if
	// its worker was still alive.
	inherited, adopted bool
	// stopping fires when a stop is asked for, settled when the first attempt
	// has been closed, and done when the supervisor has returned.
	stopping, settled, done *latch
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
	defer func() { s.handle.Release() }()
	for watching := s.adopted; ; {
		seen := attempt{launched: token != ""}
		if seen.launched {
			if !s.persist(ctx, "starting run "+s.run.ID, func() (err error) { seen.refusal, err = s.launch(ctx, token); return err }) {
				return
			}
			watching = seen.refusal == nil
		}
		if watching {
			seen.frozen = s.watch(ctx)
		}
		seen.over = time.Now()
		finished := s.persist(ctx, "ending run "+s.run.ID, func() (err error) { token, err = s.finish(ctx, seen); return err })
		if s.settled.fire(); !finished || token == "" {
			return
		}
	}
}

// persist calls job until it works, and reports false if the app closes first.
func (e *Engine) persist(ctx context.Context, what string, job func() error) bool {
	faults := faultLog{log: e.Log, what: what}
	for pause := 50 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, retryEvery) {
		err := job()
		if faults.note(ctx, err); err == nil {
			return true
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return false
}

// watch returns when the worker has exited, has overrun a stop, or has been
// silent for its whole lease. It never waits for the database, so an outage
// costs a run neither its lease nor its worker's patience.
func (s *supervisor) watch(ctx context.Context) (frozen bool) {
	lease := time.Duration(s.run.LeaseTTLMs) * time.Millisecond
	tick := worker.Tick(lease, s.Settings.Get().OrphanGrace)
	ctx, cancel := context.WithCancel(ctx)
	handle, run, exited := s.handle, s.run, make(chan struct{})
	s.running.Go(func() { s.follow(ctx, run.ID, handle, tick) })
	if run.AgentID != nil && run.ConnectorID != process.Kind {
		s.running.Go(func() { s.relayAnswers(ctx, run, handle, tick) })
	}
	go func() {
		defer close(exited)
		handle.Wait(ctx)
	}()
	defer func() { cancel(); <-exited }()

	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var silence worker.Silence
	var overrun <-chan time.Time
	stopping := s.stopping.fired
	handle.Beat()
	for {
		select {
		case <-exited:
			return false
		case <-stopping:
			// A worker that cannot be told is ended at the overrun.
			_ = handle.Stop()
			stopping, overrun = nil, time.After(s.Settings.Get().StopGrace+workerSlack)
		case <-overrun:
			return false
		case <-ticker.C:
			if silence.Observe(handle.Beat(), tick) >= lease {
				return true
			}
		}
	}
}
