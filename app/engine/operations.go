package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/db"
)

// Await returns an operation once it has ended, or as it is when patience runs out.
func (e *Engine) Await(ctx context.Context, operationID string, patience time.Duration) (db.Operation, error) {
	deadline := time.After(patience)
	for {
		changed := e.Store.StateChanged()
		op, err := e.Store.Operation(ctx, operationID)
		if err != nil || !op.Open() {
			return op, err
		}
		select {
		case <-changed:
		case <-deadline:
			return op, nil
		case <-ctx.Done():
			return op, nil
		}
	}
}

// Accept takes a task's work, and waits a while for its merge. A merge that
// fails for a cause which the person must mend is an error; one that sends the
// task back to its agent is not.
func (e *Engine) Accept(ctx context.Context, taskID string, patience time.Duration) (db.Task, error) {
	op, err := e.Store.Accept(ctx, taskID)
	if err == nil {
		op, err = e.Await(ctx, op.ID, patience)
	}
	if err != nil {
		return db.Task{}, err
	}
	task, err := e.Store.Task(ctx, taskID)
	if op.Status == db.OperationFailed && task.Setback != nil && *task.Setback == op.Detail {
		return task, db.Errorf(db.Conflict, "%s", op.Detail)
	}
	return task, err
}
