package db

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// StartOperation asks for a task to be worked on and reviewed.
func (s *Store) StartOperation(ctx context.Context, taskID string, options model.StartOptions) (model.Operation, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Operation, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return model.Operation{}, err
		}
		return t.startOperation(task, options, sqlite.Columns{})
	})
}

// StartBatch is StartOperation for several tasks, named by id or key: for all of them, or none.
func (s *Store) StartBatch(ctx context.Context, companyID string, taskIDs []string, options model.StartOptions) (model.OperationBatch, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.OperationBatch, error) {
		batch := model.OperationBatch{ID: sqlite.NewID()}
		for _, id := range taskIDs {
			task, err := Tasks.Find(t, "(r.id = ?1 OR r.key = upper(?1)) AND r.company_id = ?2", id, companyID)
			switch {
			case err != nil:
				return batch, err
			case task == nil:
				return batch, model.ErrorAt("taskIds", "has one that was removed, or is another company's.",
					model.Errorf(model.Invalid, "taskIds: this company has no task %q.", id))
			case slices.ContainsFunc(batch.Items, func(op model.Operation) bool { return op.TaskID == task.ID }):
				return batch, model.FieldErrorf("taskIds", "names %s twice.", task.Key)
			}
			op, err := t.startOperation(*task, options, sqlite.Columns{"batch_id": batch.ID})
			if err != nil {
				return batch, err
			}
			batch.Items = append(batch.Items, op)
		}
		return batch, nil
	})
}

func (t *Tx) startOperation(task model.Task, options model.StartOptions, values sqlite.Columns) (op model.Operation, err error) {
	if err := task.RefuseIfTakenOver(); err != nil {
		return op, err
	}
	if task.AssigneeAgentID == nil {
		return op, model.Errorf(model.Conflict, "%s has no assignee. Assign it first.", task.Key)
	}
	if options.Deadline != nil {
		if err := model.CheckYear("deadline", *options.Deadline); err != nil {
			return op, err
		}
		values["deadline"] = model.At(*options.Deadline)
	}
	// A request that is too late disturbs nothing.
	late := options.Deadline != nil && model.At(*options.Deadline) <= t.Now
	if !late {
		if err := t.applyOnBusy(task, cmp.Or(options.OnBusy, model.OnBusyQueue), values); err != nil {
			return op, err
		}
	}
	op, err = t.insertOperation(task, model.KindWork, model.StageQueued, values.With("message", options.Message))
	if err != nil {
		return op, err
	}
	if late {
		err = t.CloseOperation(&op, model.OperationFailed, op.Overdue())
		return op, err
	}
	return t.takeTurn(op)
}

// applyOnBusy does to a task's operations what onBusy says.
func (t *Tx) applyOnBusy(task model.Task, onBusy model.OnBusy, values sqlite.Columns) error {
	if onBusy == model.OnBusyQueue {
		return nil
	}
	if onBusy == model.OnBusyRollback {
		w, err := Workspaces.Optional(t, task.EffectiveWorkspaceID)
		if err != nil {
			return err
		}
		if w == nil || !w.Git {
			return model.Errorf(model.Conflict, "%s does not work in a git repository, so there is no snapshot to roll back to. Have it stopped first instead, which leaves its files as they are.", task.Key)
		}
	}
	if err := t.refuseIfReserved(task); err != nil {
		return err
	}
	active, err := t.activeOperation(task.ID)
	if err != nil || active == nil {
		return err
	}
	switch {
	case onBusy == model.OnBusyReject || active.Kind.MovesTarget() || active.Stage == model.StageRollback:
		return busyWith(*active)
	case onBusy == model.OnBusyRollback && active.Stage == model.StageWork:
		// The live run may be the set-up, which has no checkpoints.
		values["rollback_run_id"], err = sqlite.Scalar[*string](t, "SELECT id FROM runs WHERE id = ? AND kind = 'work'", active.RunID)
		if err != nil {
			return err
		}
	}
	return t.stopOperations(task.ID, "It gave way to a newer request for "+task.Key+".")
}

func busyWith(op model.Operation) error {
	return model.Errorf(model.Busy, "%s is busy: its %s is at the step %s. Wait for that, or stop it.", op.TaskKey, op.Kind, op.Stage)
}

// takeTurn lets a new operation take its turn if that has come, and returns it as it then is.
func (t *Tx) takeTurn(op model.Operation) (model.Operation, error) {
	if err := t.AdvanceQueue(op.TaskID); err != nil {
		return op, err
	}
	return Operations.Get(t, op.ID)
}

// AdvanceQueue gives a task that has no active operation the oldest that is queued.
func (t *Tx) AdvanceQueue(taskID string) error {
	for {
		op, err := Operations.Find(t, "r.task_id = ? AND r."+IsOpenOperation+" ORDER BY r.stage = 'queued', r.seq", taskID)
		if err != nil || op == nil || op.Stage != model.StageQueued {
			return err
		}
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return err
		}
		switch op.Kind {
		case model.KindWork:
			err = t.beginWork(op, task)
		case model.KindReview:
			err = t.beginReview(op, task)
		case model.KindMerge:
			err = t.beginMerge(op, task)
		case model.KindRevert:
			err = t.beginRevert(op, task)
		}
		if err != nil {
			return err
		}
	}
}

func (t *Tx) beginWork(op *model.Operation, task model.Task) error {
	stage := model.StageAfter(model.RouteWork, model.StageQueued, model.StageFacts{ReplacesRun: op.RollbackRunID != nil})
	if err := t.addComment(task, op.RequestedBy, op.Message); err != nil {
		return err
	}
	if err := t.moveOperation(op, sqlite.Columns{"stage": stage, "message": ""}); err != nil {
		return err
	}
	return t.MoveTask(task, model.TaskTodo, "", &op.ID, sqlite.Columns{"auto_resumes": 0, "rounds": 0})
}

// ExpireOperations fails the operations whose deadline has passed, and returns
// the next deadline, or the zero time.
func (s *Store) ExpireOperations(ctx context.Context) (time.Time, error) {
	const pending = "r.status = 'running' AND r.deadline IS NOT NULL"
	for {
		next, err := Reading(ctx, s, func(t *Tx) (model.Time, error) {
			return sqlite.Scalar[model.Time](t, "SELECT deadline FROM operations r WHERE "+pending+" ORDER BY deadline LIMIT 1")
		})
		if next == "" || next > model.At(time.Now()) {
			return next.Time(), err
		}
		if err := s.Write(ctx, func(t *Tx) error {
			// Those that wait go first, so that none is let in only to fail.
			op, err := Operations.Find(t, pending+" AND r.deadline <= ? ORDER BY r.stage <> 'queued'", t.Now)
			if err != nil || op == nil {
				return err
			}
			return t.stopAndBlock(op, model.ReasonDeadline, op.Overdue())
		}); err != nil {
			return time.Time{}, err
		}
	}
}
