package db

import (
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Work in a shared folder has no merge at which the workspace's check command could
// run. So it runs in the folder itself as soon as the work is submitted, before the
// review. Accepting work that has not passed it runs it again.

// needsCheck reports whether a task's last work was done in a workspace's own
// folder, and has yet to pass that workspace's check command.
func (t *Tx) needsCheck(taskID string) (bool, error) {
	return sqlite.Scalar[bool](t, `SELECT w.check_command <> ''
			AND NOT EXISTS (SELECT 1 FROM worktrees WHERE id = ?1 AND folder = work.folder)
			AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = ?1 AND seq > work.seq AND rewind_id IS NULL
				AND step = 'check' AND status = 'succeeded' AND command = w.check_command)
		FROM (SELECT seq, coalesce(moved_to, folder) AS folder, workspace_id FROM runs r WHERE r.task_id = ?1 AND `+standingWork+` ORDER BY seq DESC LIMIT 1) work
		JOIN workspaces w ON w.id = work.workspace_id`, taskID)
}

// checkPassed takes work in a shared folder on to its review, or finishes it if it needs none or was accepted.
func (t *Tx) checkPassed(op *model.Operation, task model.Task) error {
	if op.Kind == model.KindMerge || !task.WantsReview() {
		return t.finishMerge(op, task)
	}
	// The stage decides the folder, and the review has another than the check.
	op.Stage = model.StageReview
	if err := Operations.Update(t, op.ID, sqlite.Columns{"stage": op.Stage}); err != nil {
		return err
	}
	return t.beginReview(op, task)
}

// checkFailed returns work in a shared folder to its agent, with details of the failure.
func (t *Tx) checkFailed(op *model.Operation, task model.Task, cause, details string) error {
	why := task.Key + " is not done: " + cause + "."
	if err := t.CloseOperation(op, model.OperationFailed, why); err != nil {
		return err
	}
	return t.returnOrBlock(op, task, why+" "+details, "folder")
}
