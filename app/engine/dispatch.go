package engine

import (
	"context"
	"maps"
	"runtime/debug"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

const (
	sweepEvery = time.Minute
	retryEvery = time.Second
	// restAfter is how long after the last change of state the app gives back memory. Starting runs
	// takes far more of it than following them, which is most of what the app does.
	restAfter = time.Second
)

// dispatcher keeps a supervisor on every live run, and starts what is ready.
// Only one goroutine uses it.
type dispatcher struct {
	*Engine
	supervisors map[string]*supervisor
	// jobs has a latch for each operation whose job runs, which fires at its end.
	jobs  map[string]*latch
	woken chan struct{}
}

// wake makes the loop look again, for a reason that no commit tells of. Any goroutine may call it.
func (d *dispatcher) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

// loop looks at the records after every change of state. The sweep is the
// safety net, and its only timers are for deadlines and the ends of rate limits.
func (d *dispatcher) loop(ctx context.Context) {
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	rest := time.AfterFunc(restAfter, debug.FreeOSMemory)
	defer rest.Stop()
	faults := retryLog{log: d.Log, what: "dispatch"}
	for {
		changed := d.Store.StateChanged()
		var again <-chan time.Time
		at, err := d.step(ctx)
		faults.note(ctx, err)
		if err != nil {
			at = time.Now().Add(retryEvery)
		}
		if !at.IsZero() {
			again = time.After(time.Until(at))
		}
		rest.Reset(restAfter)
		select {
		case <-changed:
		case <-again:
		case <-d.woken:
		case call := <-d.dispatcherCalls:
			call(d)
		case <-sweep.C:
			faults.note(ctx, d.sweep(ctx))
		case <-ctx.Done():
			return
		}
	}
}

// step starts at most one run, so that a stop never waits behind a queue of
// them. It returns when to look again even if nothing changes.
func (d *dispatcher) step(ctx context.Context) (again time.Time, err error) {
	now := time.Now()
	live, err := d.reconcile(ctx)
	if err != nil {
		return again, err
	}
	if err := d.pendingStops.flush(); err != nil {
		return again, err
	}
	if err := d.Folders.Reserver.ReleasePending(ctx); err != nil {
		return again, err
	}
	again, err = d.Store.ExpireOperations(ctx)
	if err != nil {
		return again, err
	}
	d.starting.Lock()
	defer d.starting.Unlock()
	if d.halted {
		return again, nil
	}
	started, err := d.startNext(ctx, len(live) < d.Settings.Get().MaxRuns)
	if err != nil || started {
		return again, err
	}
	unpause, err := d.Store.NextUnpause(ctx, now)
	if again.IsZero() || (!unpause.IsZero() && unpause.Before(again)) {
		again = unpause
	}
	return again, err
}

// startNext starts the jobs that are ready and, if there is a free slot, one run.
// Work that is under way comes first, then replies, then new tasks.
func (d *dispatcher) startNext(ctx context.Context, slot bool) (started bool, err error) {
	started, err = d.startStages(ctx, slot)
	if err != nil || started || !slot {
		return started, err
	}
	started, err = d.startReply(ctx)
	if err != nil || started {
		return started, err
	}
	return d.startTask(ctx)
}

func (d *dispatcher) startTask(ctx context.Context) (started bool, err error) {
	skip := []string{}
	for {
		taskID, err := d.Store.NextReady(ctx, skip)
		if err != nil || taskID == "" {
			return false, err
		}
		claim := d.newClaim()
		run, err := d.Store.Claim(ctx, taskID, claim)
		if lostRace(err) {
			skip = append(skip, taskID)
			continue
		}
		if err != nil {
			return false, err
		}
		d.supervise(ctx, run, claim.Token)
		return true, nil
	}
}

func (d *dispatcher) startReply(ctx context.Context) (started bool, err error) {
	ready, err := d.Store.ReadyWakes(ctx)
	if err != nil {
		return false, err
	}
	for _, id := range ready {
		claim := d.newClaim()
		run, err := d.Store.ClaimReply(ctx, id, claim)
		if lostRace(err) {
			continue
		}
		if err != nil {
			return false, err
		}
		d.supervise(ctx, run, claim.Token)
		return true, nil
	}
	return false, nil
}

func (d *dispatcher) newClaim() db.Claim {
	return db.Claim{Token: model.NewSecret(), LeaseTTL: d.Settings.Get().LeaseTTL, Rotation: whyRotate}
}

func whyRotate(session model.Session, agent model.Agent, connector model.Connector) string {
	return sessions.Rotation(session, agent.AgentFields, clis.Describe(connector.Kind).CompactsContext, time.Now())
}

// reconcile adopts the live runs that have no supervisor, passes on the stops
// that were asked for, and returns the live runs.
func (d *dispatcher) reconcile(ctx context.Context) ([]model.LiveRun, error) {
	maps.DeleteFunc(d.supervisors, func(_ string, s *supervisor) bool { return s.done.hasFired() })
	live, err := d.Store.LiveRunStates(ctx)
	if err != nil {
		return nil, err
	}
	for _, run := range live {
		if d.supervisors[run.ID] == nil {
			whole, err := d.Store.Run(ctx, run.ID)
			if err != nil {
				return nil, err
			}
			d.supervise(ctx, whole, "")
		}
		if run.Stopping {
			d.supervisors[run.ID].stopping.fire()
		}
	}
	return live, nil
}

// supervise puts a supervisor on a run. With a token it starts the run's worker.
func (d *dispatcher) supervise(ctx context.Context, run model.Run, token string) {
	s := &supervisor{
		Engine: d.Engine, run: run, handle: d.pool.Handle(run.ID, run.Attempt), inherited: token == "",
		stopping: newLatch(), attemptClosed: newLatch(), done: newLatch(),
	}
	if s.inherited && s.handle.Alive() {
		s.adopted = true
		d.ports.hold(run.ID, s.handle.Port())
		d.recovered.add(func(r *Recovery) { r.Adopted++ })
	}
	d.supervisors[run.ID] = s
	d.supervised.Store(run.ID, supervisedRun{run, s.stopping})
	d.running.Go(func() {
		defer d.supervised.Delete(run.ID)
		defer d.ports.release(run.ID)
		s.supervise(ctx, token)
	})
}
