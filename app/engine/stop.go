package engine

import (
	"context"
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
