package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

// RemoveTask deletes a task with its comments and runs, unless a run is live.
// Its subtasks stay, without a parent, and the open ones that agents made are cancelled.
func (s *Store) RemoveTask(ctx context.Context, id string) error {
	return Removing(ctx, s, Tasks, id, (*Tx).RemoveTask)
}

func (t *Tx) RemoveTask(task model.Task) error {
	id := task.ID
	if task.CheckoutRunID != nil || (task.OperationID != nil && *task.Stage != model.StageWork) {
		return model.Errorf(model.Busy, "%s is being worked on. Stop it first.", task.Key)
	}
	if err := t.refuseIfReserved(task); err != nil {
		return err
	}
	if err := t.RefuseIfAny(model.Busy, "SELECT agent_name FROM runs WHERE task_id = ? AND ended_at IS NULL", id, "%[2]s is replying on %[1]s. Stop that first.", task.Key); err != nil {
		return err
	}
	if err := t.passOnDependents(task); err != nil {
		return err
	}
	if err := t.dropDelegated(task, true); err != nil {
		return err
	}
	// A proposed agent still needs its answer.
	if err := t.Exec("UPDATE approvals SET task_id = NULL WHERE task_id = ? AND kind = 'hire'", id); err != nil {
		return err
	}
	if err := Tasks.Remove(t, id, task.Key, task.About()); err != nil {
		return err
	}
	return t.followRemovedTask(task)
}
