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
// task back to its agent is not, nor one that waits for a broken target or for its remote.
func (e *Engine) Accept(ctx context.Context, taskID, message string, patience time.Duration) (model.Task, error) {
	op, err := e.Store.Accept(ctx, taskID, message)
	if err != nil {
		return model.Task{}, err
	}
	op, task, err := e.awaitMerge(ctx, op, patience)
	if op.Status == model.OperationFailed && task.Setback != nil && *task.Setback == op.Detail {
		return task, model.Errorf(model.Conflict, "%s", op.Detail)
	}
	return task, err
}

// awaitMerge returns when a merge has ended, or waits for something to be mended.
func (e *Engine) awaitMerge(ctx context.Context, op model.Operation, patience time.Duration) (model.Operation, model.Task, error) {
	var task model.Task
	err := e.until(ctx, patience, func() (done bool, err error) {
		if op, err = e.Store.Operation(ctx, op.ID); err != nil {
			return false, err
		}
		task, err = e.Store.Task(ctx, op.TaskID)
		return !op.Open() || op.RetryAt != nil, err
	})
	return op, task, err
}

// OpenPullRequest takes a task's work as a pull request, and waits for that. It fails unless the task then has one with that work.
func (e *Engine) OpenPullRequest(ctx context.Context, taskID string, draft *bool) (model.Task, error) {
	op, err := e.Store.AcceptAsPullRequest(ctx, taskID, draft)
	if err != nil {
		return model.Task{}, err
	}
	op, task, err := e.awaitMerge(ctx, op, day)
	switch {
	case err != nil:
		return task, err
	case op.Open():
		return task, model.Errorf(model.Busy, "%s is not pushed yet, and goes on by itself. %s", task.Key, model.OrZero(task.Waiting).Text)
	case op.Status != model.OperationCompleted:
		return task, model.Errorf(model.Conflict, "%s", op.Detail)
	case op.MergeCommit == op.MergeOnto:
		return task, model.Errorf(model.Conflict, "%s changes nothing in %s, so it needs no pull request, and is done.", task.Key, model.OrZero(task.Target))
	case task.PullRequestURL == nil:
		return task, model.Errorf(model.Conflict, "%s", model.OrZero(task.PullRequest).LeftToDo)
	}
	return task, nil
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
