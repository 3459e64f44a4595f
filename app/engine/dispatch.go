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
	// restAfter is how long after its last work an app with no live run gives back memory.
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
	// busy is set while a run is live.
	busy bool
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
	faults := faultLog{log: d.Log, what: "dispatch"}
	for {
		changed := d.Store.StateChanged()
		var again <-chan time.Time
		at, err := d.step(ctx)
		if faults.note(ctx, err); err != nil {
			at = time.Now().Add(retryEvery)
		}
		if !at.IsZero() {
			again = time.After(time.Until(at))
		}
		if rest.Stop(); !d.busy {
			rest.Reset(restAfter)
		}
		select {
		case <-changed:
		case <-again:
		case <-d.woken:
		case errand := <-d.errands:
			errand(d)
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
	if d.busy = len(live) > 0; err == nil {
		err = d.debts.pay()
	}
	if err == nil {
		err = d.Folders.Desk.Repair(ctx)
	}
	if err == nil {
		again, err = d.Store.ExpireOperations(ctx)
	}
	d.starting.Lock()
	defer d.starting.Unlock()
	if err != nil || d.halted {
		return again, err
	}
	// Work that is under way is finished before new work is begun.
	slot := len(live) < d.Settings.Get().MaxRuns
	started, err := d.takeSteps(ctx, slot)
	if err == nil && slot && !started {
		started, err = d.startReply(ctx)
	}
	if err == nil && slot && !started {
		started, err = d.startTask(ctx)
	}
	if err != nil || started {
		return again, err
	}
	unpause, err := d.Store.NextUnpause(ctx, now)
	if again.IsZero() || (!unpause.IsZero() && unpause.Before(again)) {
		again = unpause
	}
	return again, err
}

func (d *dispatcher) startTask(ctx context.Context) (started bool, err error) {
	for skip := []string{}; ; {
		taskID, err := d.Store.NextReady(ctx, skip)
		if taskID == "" {
			return false, err
		}
		claim := d.newClaim()
		run, err := d.Store.Claim(ctx, taskID, claim)
		if err == nil {
			d.supervise(ctx, run, claim.Token)
		}
		if !overtaken(err) {
			return err == nil, err
		}
		skip = append(skip, taskID)
	}
}

func (d *dispatcher) startReply(ctx context.Context) (started bool, err error) {
	ready, err := d.Store.ReadyWakes(ctx)
	for _, id := range ready {
		claim := d.newClaim()
		run, err := d.Store.ClaimReply(ctx, id, claim)
		if err == nil {
			d.supervise(ctx, run, claim.Token)
		}
		if !overtaken(err) {
			return err == nil, err
		}
	}
	return false, err
}

func (d *dispatcher) newClaim() db.Claim {
	return db.Claim{Token: model.NewSecret(), LeaseTTL: d.Settings.Get().LeaseTTL, Rotation: rotation}
}

func rotation(session model.Session, agent model.Agent, connector model.Connector) string {
	return sessions.Rotation(session, agent.AgentFields, clis.Describe(connector.Kind).CompactsContext, time.Now())
}

// reconcile adopts the live runs that have no supervisor, passes on the stops
// that were asked for, and returns the live runs.
func (d *dispatcher) reconcile(ctx context.Context) ([]model.LiveRun, error) {
	maps.DeleteFunc(d.supervisors, func(_ string, s *supervisor) bool { return s.done.hasFired() })
	live, err := d.Store.LiveRunStates(ctx)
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
	return live, err
}

// supervise puts a supervisor on a run. With a token it starts the run's worker.
func (d *dispatcher) supervise(ctx context.Context, run model.Run, token string) {
	s := &supervisor{
		Engine: d.Engine, run: run, handle: d.pool.Handle(run.ID, run.Attempt), inherited: token == "",
		stopping: newLatch(), settled: newLatch(), done: newLatch(),
	}
	if s.inherited && s.handle.Alive() {
		s.adopted = true
		d.recovered.add(func(r *Recovery) { r.Adopted++ })
	}
	d.supervisors[run.ID] = s
	d.supervised.Store(run.ID, watched{run, s.stopping})
	d.running.Go(func() {
		defer d.supervised.Delete(run.ID)
		s.supervise(ctx, token)
	})
}
