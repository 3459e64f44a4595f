package db

import (
	"cmp"
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// BeginJob gives an operation what it needs for a stage that the app does itself.
func (s *Store) BeginJob(ctx context.Context, operationID string) error {
	return s.Write(ctx, func(t *Tx) error {
		op, task, err := t.operationAndTask(operationID)
		if err != nil {
			return err
		}
		if _, err := t.takeStage(op, task, op.ID); err != nil {
			return err
		}
		if err := t.holdThoseAhead(op, op.Stage == model.StageLand); err != nil {
			return err
		}
		return t.moveOperation(&op, sqlite.Columns{"in_job": true})
	})
}

// withOpenJob stores the result of a job, unless that has been done, and lets in the task's next operation.
func (s *Store) withOpenJob(ctx context.Context, operationID string, store func(*Tx, *model.Operation, model.Task) error) error {
	return s.Write(ctx, func(t *Tx) error {
		op, task, err := t.operationAndTask(operationID)
		if err != nil || !op.InJob {
			return err
		}
		if err := store(t, &op, task); err != nil {
			return err
		}
		return t.AdvanceQueue(task.ID)
	})
}

// releaseJobThen frees what a job needed but for a merge's repository, and lets next
// move its operation on, unless that was stopped meanwhile. Repeating it changes nothing.
func (s *Store) releaseJobThen(ctx context.Context, operationID string, next func(*Tx, *model.Operation, model.Task) error) error {
	return s.withOpenJob(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if err := t.Exec("DELETE FROM leases WHERE holder = ? AND resource NOT LIKE 'repository:%'", op.ID); err != nil {
			return err
		}
		if err := Operations.Update(t, op.ID, sqlite.Columns{"in_job": false}); err != nil {
			return err
		}
		if err := t.holdThoseAhead(*op, false); err != nil {
			return err
		}
		if op.Status == model.OperationStopping {
			return t.CloseOperation(op, op.StopReason.OperationStatus(), op.Detail)
		}
		return next(t, op, task)
	})
}

// FinishJob ends a job that went well, and moves its operation to the next stage.
// mergeCommit, if set, becomes the commit that the target is to move to.
func (s *Store) FinishJob(ctx context.Context, operationID, mergeCommit string) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		return t.nextStage(op, task, sqlite.Columns{"merge_commit": cmp.Or(mergeCommit, op.MergeCommit), "rollback_run_id": nil})
	})
}

// FailJob fails an operation for a cause that is not its agent's to mend.
func (s *Store) FailJob(ctx context.Context, operationID, why string) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if op.Stage == model.StageLand && op.Ahead > 0 {
			// What is in the way may concern only one of them.
			return t.breakUpGroup(*op, func(model.Operation) sqlite.Columns { return sqlite.Columns{"alone": true} })
		}
		if err := t.CloseOperation(op, model.OperationFailed, why); err != nil {
			return err
		}
		if task.Status != model.TaskTodo {
			return nil
		}
		return t.MoveTask(task, model.TaskBlocked, why, &op.ID, sqlite.Columns{})
	})
}
