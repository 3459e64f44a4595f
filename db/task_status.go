package db

import (
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// MoveTask gives a task a status, with the reason if that is blocked, and sets
// the other columns in values.
func (t *Tx) MoveTask(task model.Task, status model.TaskStatus, reason string, operationID *string, values sqlite.Columns) error {
	if status != model.TaskBlocked && status != model.TaskInReview {
		values["stopped"] = ""
	}
	if err := Tasks.Update(t, task.ID, values.With("status", status).With("blocked_reason", model.OrNil(reason))); err != nil {
		return err
	}
	about := task.About()
	about.OperationID, about.Data = operationID, model.PayloadOf(model.Transition{Status: string(status), Reason: reason})
	if err := t.Announce("task", task.ID, "updated", status.InWords(task.Key), about); err != nil {
		return err
	}
	if err := t.afterStatusChange(task, status); err != nil {
		return err
	}
	moved := task
	moved.Status = status
	return t.followTask(task, moved)
}

// afterStatusChange drops what a task's new status has made pointless, and does what follows from it.
func (t *Tx) afterStatusChange(task model.Task, status model.TaskStatus) error {
	if status == model.TaskBlocked || status == model.TaskInProgress {
		return nil
	}
	closed := status == model.TaskDone || status == model.TaskCancelled
	if err := t.Exec("DELETE FROM wakes WHERE task_id = ? AND cause = 'blocked' AND run_id IS NULL", task.ID); err != nil {
		return err
	}
	if err := t.withdrawApprovals("r.task_id = ? AND (r.kind = 'resume' OR ? AND (r.holds_task AND r.kind <> 'hire' OR r.kind IN ('more_tasks', 'outsider')))", task.ID, closed); err != nil {
		return err
	}
	if !closed {
		return nil
	}
	// If the task is reopened, what has become of its pull request meanwhile does not close it again.
	if err := t.Exec("UPDATE pull_requests SET submission_id = '', mending = 0 WHERE id = ?", task.ID); err != nil {
		return err
	}
	if err := t.closeTry(task, status); err != nil {
		return err
	}
	if err := t.dropDelegated(task, status == model.TaskCancelled); err != nil {
		return err
	}
	return t.budgetChanged(task.ID)
}

func (t *Tx) CancelTask(task model.Task) error {
	_, err := t.SaveTask(task, func(f *model.TaskFields) error { f.Status = model.TaskCancelled; return nil })
	return err
}
