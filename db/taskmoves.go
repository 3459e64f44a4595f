package db

// transition is the payload of a change of status.
type transition struct {
	Status string `json:"status"`
	Stage  Stage  `json:"stage,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// moveTask gives a task a status, with the reason if that is blocked, and sets
// the other columns in values.
func (t *tx) moveTask(task Task, status TaskStatus, reason string, operationID *string, values columns) error {
	if status != TaskBlocked && status != TaskInReview {
		values["stopped"] = ""
	}
	if err := tasks.update(t, task.ID, values.with("status", status).with("blocked_reason", orNull(reason))); err != nil {
		return err
	}
	about := task.about()
	about.OperationID, about.Data = operationID, PayloadOf(transition{Status: string(status), Reason: reason})
	if err := t.announce("task", task.ID, "updated", status.inWords(task.Key), about); err != nil {
		return err
	}
	if err := t.arrive(task, status); err != nil {
		return err
	}
	moved := task
	moved.Status = status
	return t.followTask(task, moved)
}

// arrive drops what a task's new status has made pointless, and does what follows from it.
func (t *tx) arrive(task Task, status TaskStatus) error {
	if status == TaskBlocked || status == TaskInProgress {
		return nil
	}
	closed := status == TaskDone || status == TaskCancelled
	if err := t.exec("DELETE FROM wakes WHERE task_id = ? AND cause = 'blocked' AND run_id IS NULL", task.ID); err != nil {
		return err
	}
	if err := t.withdraw("r.task_id = ? AND (r.kind = 'resume' OR ? AND r.holds_task AND r.kind <> 'hire')", task.ID, closed); err != nil {
		return err
	}
	if !closed {
		return nil
	}
	if err := t.dropDelegated(task, status == TaskCancelled); err != nil {
		return err
	}
	return t.budgetChanged(task.ID)
}

func (t *tx) cancelTask(task Task) error {
	_, err := t.saveTask(task, func(f *TaskFields) error { f.Status = TaskCancelled; return nil })
	return err
}
