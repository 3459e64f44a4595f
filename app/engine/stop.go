package engine

import (
	"context"
	"errors"
	"time"

	"github.com/agentco/agentco/db"
)

// stopSlack is how long after the grace Stop still waits for the run's end.
const stopSlack = 900 * time.Millisecond

// Stop stops the live run of a task and returns the task. It waits for the run
// to end, but less than a second beyond the stop grace; the stop holds either way.
func (e *Engine) Stop(ctx context.Context, taskID string) (db.Task, error) {
	deadline := time.After(e.Settings.Get().StopGrace + stopSlack)
	runID, err := e.Store.RequestStop(ctx, taskID)
	if err != nil {
		return db.Task{}, err
	}
	for {
		changed := e.Store.StateChanged()
		task, err := e.Store.Task(ctx, taskID)
		if err != nil || task.CheckoutRunID == nil || *task.CheckoutRunID != runID {
			return task, err
		}
		select {
		case <-changed:
		case <-deadline:
			return task, nil
		case <-ctx.Done():
			return task, nil
		}
	}
}

// Halt stops every live run, and waits as Stop does. Unless it fails, this engine starts no run again.
func (e *Engine) Halt(ctx context.Context) (err error) {
	e.setHalted(true)
	defer func() { e.setHalted(err == nil) }()
	live, err := e.Store.LiveRuns(ctx)
	// All are told first, so that their graces run side by side.
	for _, run := range live {
		_, failure := e.Store.RequestStop(ctx, run.TaskID)
		err = errors.Join(err, failure)
	}
	for _, run := range live {
		_, failure := e.Stop(ctx, run.TaskID)
		err = errors.Join(err, failure)
	}
	return err
}

func (e *Engine) setHalted(halted bool) {
	e.starting.Lock()
	defer e.starting.Unlock()
	e.halted = halted
}
