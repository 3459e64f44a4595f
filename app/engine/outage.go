package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// The log's two lines for an outage.
const (
	OutageBegun = "the database is unavailable"
	OutageOver  = "the database is available again"
)

func (e *Engine) logOutage(outage model.Outage, over bool) {
	if over {
		e.Log.Info(OutageOver, "reference", outage.Reference)
	} else {
		e.Metrics.Outage()
		e.Log.Error(OutageBegun, "reference", outage.Reference, "cause", outage.Detail)
	}
}

// pendingStops are the stops that were asked for while the database was away. They are
// stored before any run is ended or started, so each counts as if it had been in time.
type pendingStops struct {
	mu      sync.Mutex
	changes []func() error
}

func (p *pendingStops) add(change func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changes = append(p.changes, change)
}

func (p *pendingStops) flush() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; len(p.changes) > 0; p.changes = p.changes[1:] {
		// One that is refused by now, such as for a task that has gone, has nobody left to tell.
		if err := p.changes[0](); model.CodeOf(err) == model.Unavailable {
			return err
		}
	}
	return nil
}

// stopAnyway ends the agents of a stop that could not be stored, and returns what its caller is told.
func (e *Engine) stopAnyway(ctx context.Context, cause error, stop Stopping) error {
	e.pendingStops.add(func() error { return stop.Store(context.WithoutCancel(ctx)) })
	e.supervised.Range(func(_, value any) bool {
		if w, _ := value.(supervisedRun); stop.Covers(w.run) {
			w.stopping.fire()
		}
		return true
	})
	return stoppedAnyway(cause)
}

// StopWorkers is the stop of every run for an app that has yet to open its
// database, because of cause. It returns what its caller is told.
func StopWorkers(dir home.Dir, cause error) error {
	pool, err := worker.NewPool(dir.Path("runs"), "")
	if err != nil {
		return err
	}
	return cmp.Or(errors.Join(pool.StopAll(), pool.Close()), stoppedAnyway(cause))
}

func stoppedAnyway(cause error) error {
	refusal, _ := errors.AsType[*model.Error](cause)
	return &model.Error{
		Code: model.Unavailable, Reference: refusal.Reference,
		Message: "The agents are being stopped, and that is recorded when the database is back. " + refusal.Message,
	}
}

// supervisedRun is what can be known of a supervised run without the database.
type supervisedRun struct {
	run      model.Run
	stopping *latch
}
