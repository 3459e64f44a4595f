package engine

import (
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/db/model"
)

// CancelA2ATask cancels a task that was sent to an agent over A2A, and waits as StopRuns does.
// It fails unless the task is then cancelled, with its processes gone.
func (e *Engine) CancelA2ATask(ctx context.Context, agentID, taskID string) (model.A2ATask, error) {
	// The task is looked up first, since during an outage a stop reaches the run before the store can refuse it.
	task, err := e.A2ATasks.Task(ctx, agentID, taskID)
	if err != nil {
		return task, err
	}
	err = e.StopRuns(ctx, Stopping{
		Store:  func(ctx context.Context) error { return e.A2ATasks.CancelTask(ctx, agentID, taskID) },
		Covers: func(run model.Run) bool { return run.TaskID == taskID },
	})
	if err != nil {
		return task, err
	}
	task, err = e.A2ATasks.Task(ctx, agentID, taskID)
	if err != nil {
		return task, err
	}
	if task.State != model.A2ACancelled {
		return task, model.Errorf(model.Busy, "%s has been told to stop, and has not stopped yet. Cancel it again to wait for that.", task.Key)
	}
	return task, nil
}

// RemoveContext stops all that is under way in an A2A context, and deletes its tasks.
func (e *Engine) RemoveContext(ctx context.Context, contextID string) error {
	deadline := e.stopDeadline()
	tasks, err := e.A2ATasks.ContextTasks(ctx, contextID)
	if err != nil {
		return err
	}
	err = e.StopRuns(ctx, Stopping{
		Store: func(ctx context.Context) error { return e.A2ATasks.StopContext(ctx, contextID) },
		Covers: func(run model.Run) bool {
			return slices.ContainsFunc(tasks, func(task model.Task) bool { return task.ID == run.TaskID })
		},
	})
	if err != nil {
		return err
	}
	// A merge or a rollback has no run to wait for.
	err = e.until(ctx, time.Until(deadline), func() (bool, error) {
		tasks, err := e.A2ATasks.ContextTasks(ctx, contextID)
		return !slices.ContainsFunc(tasks, func(task model.Task) bool { return task.OperationID != nil }), err
	})
	if err != nil {
		return err
	}
	return e.A2ATasks.RemoveContext(ctx, contextID)
}
