package engine

import (
	"context"
	"errors"
	"time"

	"github.com/agentco/agentco/db"
)

// stopSlack is how long after the grace Stop still waits for the run's end.
const stopSlack = 900 * time.Millisecond

// Stop stops all that is under way on a task, and returns the task. It waits for
// the end, but less than a second beyond the stop grace; the stop holds either way.
func (e *Engine) Stop(ctx context.Context, taskID string) (db.Task, error) {
	deadline := e.stopDeadline()
	operationID, err := e.Store.RequestStop(ctx, taskID)
	if err == nil && operationID != "" {
		_, err = e.Await(ctx, operationID, time.Until(deadline))
	}
	if err != nil {
		return db.Task{}, err
	}
	return e.Store.Task(ctx, taskID)
}

// StopOperation stops one operation, and waits as Stop does.
func (e *Engine) StopOperation(ctx context.Context, id string) (db.Operation, error) {
	deadline := e.stopDeadline()
	if err := e.Store.StopOperation(ctx, id); err != nil {
		return db.Operation{}, err
	}
	return e.Await(ctx, id, time.Until(deadline))
}

func (e *Engine) stopDeadline() time.Time {
	return time.Now().Add(e.Settings.Get().StopGrace + stopSlack)
}

// Halt stops every live run, and waits as Stop does. Unless it fails, this engine starts no run again.
func (e *Engine) Halt(ctx context.Context) (err error) {
	// One key cannot stand for several stops.
	ctx = db.WithOnce(ctx, nil)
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
