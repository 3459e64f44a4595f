package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func stoppedOnRequest(key string) string {
	return "It was stopped on request. Resume " + key + " to carry on."
}

// RequestStop stops all operations of a task, and returns the id of the one that
// takes a while to end, if any. The engine does the rest, after a restart too.
// A task that only waits to start is blocked.
func (s *Store) RequestStop(ctx context.Context, taskID string) (operationID string, err error) {
	return WritingOnce(ctx, s, func(t *Tx) (string, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return "", err
		}
		if err := t.stopOperations(taskID, stoppedOnRequest(task.Key)); err != nil {
			return "", err
		}
		if err := t.StopReplies(taskID); err != nil {
			return "", err
		}
		if task.Status == model.TaskTodo {
			why := "It was stopped while it waited to start. Resume " + task.Key + " to start it."
			err = t.MoveTask(task, model.TaskBlocked, why, task.OperationID, sqlite.Columns{"stopped": model.StoppedWaiting})
		}
		return model.OrZero(task.OperationID), err
	})
}

// StopReplies stops the reply that is under way on a task, and drops those that wait.
func (t *Tx) StopReplies(taskID string) error {
	reply, err := Runs.Find(t, "r.task_id = ? AND r.ended_at IS NULL AND r.kind = 'reply'", taskID)
	if err != nil {
		return err
	}
	if reply != nil {
		if err := t.stopRun(*reply, model.ReasonStopRequested, stoppedReply(*reply)); err != nil {
			return err
		}
	}
	return t.Exec("DELETE FROM wakes WHERE task_id = ? AND run_id IS NULL", taskID)
}

// StopOperation stops one operation. Those queued behind it go on.
func (s *Store) StopOperation(ctx context.Context, id string) error {
	_, err := WritingOnce(ctx, s, func(t *Tx) (string, error) {
		op, err := Operations.Get(t, id)
		if err != nil {
			return "", err
		}
		return id, t.stopAndBlock(&op, model.ReasonStopRequested, stoppedOnRequest(op.TaskKey))
	})
	return err
}

// stopOperations stops every open operation of a task, and leaves the task's status to the caller.
func (t *Tx) stopOperations(taskID, why string) error {
	open, err := Operations.Where(t, "r.task_id = ? AND r."+IsOpenOperation, taskID)
	if err != nil {
		return err
	}
	for _, op := range open {
		if err := t.stopOperation(&op, model.ReasonStopRequested, why); err != nil {
			return err
		}
	}
	return nil
}

// stopRun stops a live run. why says so in words, with the way out.
func (t *Tx) stopRun(run model.Run, reason model.Reason, why string) error {
	if run.Step == model.StepReply {
		if run.StopRequest != nil {
			return nil
		}
		t.MarkStateChanged()
		return Runs.Update(t, run.ID, sqlite.Columns{"stop_request": why, "stop_reason": reason})
	}
	op, err := Operations.Get(t, run.OperationID)
	if err != nil {
		return err
	}
	return t.stopOperation(&op, reason, why)
}

// stopAndBlock stops an operation, and keeps its task from starting by itself instead.
func (t *Tx) stopAndBlock(op *model.Operation, reason model.Reason, why string) error {
	if op.Status != model.OperationRunning {
		return nil
	}
	if err := t.stopOperation(op, reason, why); err != nil {
		return err
	}
	if op.Stage == model.StageQueued {
		return nil
	}
	task, err := Tasks.Get(t, op.TaskID)
	if err != nil {
		return err
	}
	if task.Status == model.TaskTodo {
		if err := t.MoveTask(task, model.TaskBlocked, why, &op.ID, sqlite.Columns{}); err != nil {
			return err
		}
	}
	return t.AdvanceQueue(op.TaskID)
}

// stopOperation raises an operation's epoch, so that nothing which its run
// reports from now on decides anything. It ends at once if nothing is under way.
func (t *Tx) stopOperation(op *model.Operation, reason model.Reason, why string) error {
	if op.Status != model.OperationRunning {
		return nil
	}
	if err := t.moveOperation(op, sqlite.Columns{"status": model.OperationStopping, "epoch": op.Epoch + 1, "stop_reason": reason, "detail": why}); err != nil {
		return err
	}
	switch {
	case op.RunID != nil:
		return Runs.Update(t, *op.RunID, sqlite.Columns{"stop_request": why})
	case op.InJob:
		return nil
	default:
		return t.CloseOperation(op, reason.OperationStatus(), why)
	}
}
