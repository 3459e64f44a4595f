package db

import (
	"cmp"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// This file adds to an assignment what earlier runs have left: other tasks' results, earlier reviews and notes.

const assignedReviews = 5

// addRelated adds a task's blockers and then its subtasks, with what each has delivered. A try that
// lost is left out, since it would read as work that is missing.
func (t *Tx) addRelated(a *model.Assignment, run model.Run) error {
	var err error
	a.Related, err = sqlite.All[model.RelatedTask](t, `
		SELECT iif(k.parent_id IS ?1, 'Subtask', 'Blocker') AS relation, k.key, k.title, k.status, count(*) OVER () AS total,
			coalesce(k.blocked_reason, '') AS blocked_reason,
			coalesce((SELECT s.summary FROM submissions s JOIN runs r ON r.id = s.run_id AND r.rewind_id IS NULL
				WHERE s.task_id = k.id ORDER BY s.seq DESC LIMIT 1), work.result, '') AS result,
			coalesce(work.moved_to, work.folder, '') AS folder,
			coalesce((SELECT name FROM workspaces WHERE id = work.workspace_id AND id IS NOT ?2), '') AS other_workspace,
			coalesce(`+targetName("tree")+`, '') AS target,
			coalesce(iif(tree.removed, '', tree.branch), '') AS branch,
			coalesce(nullif(tree.merge_commit, tree.merge_onto), '') AS merge_commit,
			coalesce(tree.revert_commit, '') AS revert_commit, coalesce((SELECT url FROM pull_requests WHERE id = k.id), '') AS pull_request,
			(SELECT json_group_array(name) FROM attachments WHERE task_id = k.id) AS attachments
		FROM tasks k LEFT JOIN worktrees tree ON tree.id = k.id
		LEFT JOIN runs work ON work.seq = (SELECT max(seq) FROM runs WHERE task_id = k.id AND kind = 'work' AND rewind_id IS NULL)
		WHERE (k.parent_id = ?1 OR k.id IN (SELECT blocker_id FROM blockers WHERE task_id = ?1)) AND NOT (k.status = 'cancelled' AND `+rivalIsDone+`)
		ORDER BY relation, k.seq LIMIT ?3`, run.TaskID, run.WorkspaceID, assignedRelated)
	return err
}

// addEarlierRounds adds what a reviewer needs to know of the work that was submitted and judged before.
func (t *Tx) addEarlierRounds(a *model.Assignment, run model.Run) error {
	if run.Step != model.StepReview || a.Review == nil {
		return nil
	}
	var err error
	a.EarlierReviews, err = reviews.Where(t, `r.task_id = ? AND r.seq < ?
		AND EXISTS (SELECT 1 FROM json_each(r.verdicts) WHERE value ->> 'passed' IS NOT NULL) ORDER BY r.seq DESC LIMIT ?`,
		run.TaskID, a.Review.Seq, assignedReviews)
	if err != nil {
		return err
	}
	slices.Reverse(a.EarlierReviews)
	a.FirstSubmission, err = Submissions.Find(t, "r.task_id = ? ORDER BY r.seq", run.TaskID)
	return err
}

// addNotes adds the notes of a run's workspace.
func (t *Tx) addNotes(a *model.Assignment, run model.Run) error {
	workspaceID := run.WorkspaceID
	if run.Step == model.StepReply {
		// A process agent may reply from a folder of its own, and is told of the workspace all the same.
		workspaceID = cmp.Or(workspaceID, a.Task.EffectiveWorkspaceID, a.Agent.WorkspaceID)
	}
	var err error
	a.Notes, err = sqlite.All[model.Note](t, "SELECT * FROM notes WHERE workspace_id = ? ORDER BY author <> ?, updated_at DESC, seq DESC", workspaceID, model.User)
	return err
}
