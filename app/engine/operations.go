package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
)

// Await returns an operation once it has ended, or as it is when patience runs out.
func (e *Engine) Await(ctx context.Context, operationID string, patience time.Duration) (model.Operation, error) {
	var op model.Operation
	err := e.until(ctx, patience, func() (ended bool, err error) {
		op, err = e.Store.Operation(ctx, operationID)
		return !op.Open(), err
	})
	return op, err
}

// until asks after each change of state whether something is so, and returns when it is or patience runs out.
func (e *Engine) until(ctx context.Context, patience time.Duration, holds func() (bool, error)) error {
	deadline := time.After(patience)
	for {
		changed := e.Store.StateChanged()
		if yes, err := holds(); yes || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-deadline:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// Accept takes a task's work, and waits a while for its merge. A merge that
// fails for a cause which the person must mend is an error; one that sends the
// task back to its agent is not, nor one that waits for a broken target.
func (e *Engine) Accept(ctx context.Context, taskID, message string, patience time.Duration) (model.Task, error) {
	op, err := e.Store.Accept(ctx, taskID, message)
	if err != nil {
		return model.Task{}, err
	}
	err = e.until(ctx, patience, func() (bool, error) {
		op, err = e.Store.Operation(ctx, op.ID)
		return !op.Open() || op.RetryAt != nil, err
	})
	if err != nil {
		return model.Task{}, err
	}
	task, err := e.Store.Task(ctx, taskID)
	if op.Status == model.OperationFailed && task.Setback != nil && *task.Setback == op.Detail {
		return task, model.Errorf(model.Conflict, "%s", op.Detail)
	}
	return task, err
}

// Revert takes a merged task back, and waits a while for that. A revert that fails is an error.
func (e *Engine) Revert(ctx context.Context, taskID, message string, patience time.Duration) (model.Task, error) {
	op, err := e.Store.Revert(ctx, taskID, message)
	if err != nil {
		return model.Task{}, err
	}
	op, err = e.Await(ctx, op.ID, patience)
	if err != nil {
		return model.Task{}, err
	}
	if op.Status == model.OperationFailed {
		return model.Task{}, model.Errorf(model.Conflict, "%s", op.Detail)
	}
	return e.Store.Task(ctx, taskID)
}
