package db

import (
	"context"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Revert takes a merged task back with a new commit, which goes through the stages of a merge. The
// task is then cancelled. message, if set, is that commit's. Reverting again returns the same operation.
func (s *Store) Revert(ctx context.Context, taskID, message string) (model.Operation, error) {
	if err := model.CheckCommitMessage("message", &message); err != nil {
		return model.Operation{}, err
	}
	return WritingOnce(ctx, s, func(t *Tx) (model.Operation, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return model.Operation{}, err
		}
		same, err := Operations.Find(t, "r.task_id = ? AND r.kind = 'revert' AND (r.status = 'running' OR r.status = 'completed' AND ?) ORDER BY r.seq DESC",
			taskID, task.RevertCommit != nil)
		switch {
		case same != nil || err != nil:
			return model.OrZero(same), err
		case task.MergeCommit == nil:
			return model.Operation{}, model.Errorf(model.Conflict, "Agentco has merged nothing of %s. To take back work in a shared folder, rewind it.", task.Key)
		case task.Pushes:
			return model.Operation{}, model.Errorf(model.Conflict, "%s goes by pull request, so Agentco moves no branch for it. Revert its pull request on GitHub, or give that to an agent as a new task.", task.Key)
		case task.Status != model.TaskDone:
			return model.Operation{}, model.Errorf(model.Conflict, "%s is %s, and only a task that is done can be reverted.", task.Key, task.Status)
		}
		op, err := t.insertOperation(task, model.KindRevert, model.StageQueued, sqlite.Columns{"message": message})
		if err != nil {
			return op, err
		}
		return t.takeTurn(op)
	})
}

func (t *Tx) beginRevert(op *model.Operation, task model.Task) error {
	if task.Status != model.TaskDone {
		return t.CloseOperation(op, model.OperationStopped, task.Key+" is no longer done.")
	}
	return t.moveOperation(op, sqlite.Columns{"stage": model.StageMerge})
}

func (t *Tx) finishRevert(op *model.Operation, task model.Task) error {
	if err := worktrees.Update(t, task.ID, sqlite.Columns{"revert_commit": op.MergeCommit}); err != nil {
		return err
	}
	if err := t.CloseOperation(op, model.OperationCompleted, ""); err != nil {
		return err
	}
	if err := t.addComment(task, model.System, fmt.Sprintf("The work on %s was taken back from %s, with the commit %.12s.", task.Key, model.OrZero(task.Target), op.MergeCommit)); err != nil {
		return err
	}
	// It may have been reopened too late to stop this.
	if task.Status != model.TaskDone {
		return nil
	}
	return t.MoveTask(task, model.TaskCancelled, "", &op.ID, sqlite.Columns{})
}
