package db

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// parentBranch selects the ref into which a worktree goes instead of its own target, or NULL.
func parentBranch(worktree string) string {
	return `(SELECT 'refs/heads/' || p.branch FROM worktrees p JOIN tasks pk ON pk.id = p.id
		WHERE p.id = ` + worktree + `.parent_id AND NOT p.removed AND pk.status ` + IsOpen + `)`
}

// byPullRequest is the SQL for "a worktree, or the parent that it goes into, is delivered by pull request".
func byPullRequest(worktree string) string {
	return "(" + worktree + ".wants_pull_request OR (SELECT delivery FROM workspaces WHERE id = " + worktree + ".workspace_id) IS 'pull_request')"
}

// finalTarget selects the ref into which a worktree goes if it has no parent.
func finalTarget(worktree string) string {
	return fmt.Sprintf("iif(%[1]s.upstream_remote <> '' AND %[2]s, 'refs/remotes/' || %[1]s.upstream_remote || '/' || %[1]s.upstream_branch, %[1]s.target)", worktree, byPullRequest(worktree))
}

// targetName selects what people call the branch into which a worktree goes, or NULL.
func targetName(worktree string) string {
	return "nullif(replace(replace(coalesce(" + parentBranch(worktree) + ", " + finalTarget(worktree) + "), 'refs/heads/', ''), 'refs/remotes/', ''), '')"
}

var worktrees = NewTable[model.Worktree]("worktrees", "worktree", `
	SELECT r.*, coalesce(w.copy_files, '[]') AS copy_files, coalesce(w.merge_method, 'squash') AS merge_method,
		coalesce(nullif((SELECT base_branch FROM tasks WHERE id = r.id), ''), w.base_branch, '') AS base_branch,
		coalesce(`+parentBranch("r")+`, `+finalTarget("r")+`) AS current_target, `+parentBranch("r")+` IS NOT NULL AS into_parent,
		`+finalTarget("r")+` AS final_target, `+byPullRequest("r")+` AS by_pull_request, nullif(pr.url, '') AS pull_request_url,
		coalesce(pr.pushed, '') AS pushed, coalesce(pr.pushed_from, '') AS pushed_from, coalesce(pr.fetched, '') AS fetched
	FROM worktrees r LEFT JOIN workspaces w ON w.id = r.workspace_id LEFT JOIN pull_requests pr ON pr.id = r.id`)

// WorktreeOf returns the worktree that a task has or last had, or nil.
func (s *Store) WorktreeOf(ctx context.Context, taskID string) (*model.Worktree, error) {
	return Reading(ctx, s, func(t *Tx) (*model.Worktree, error) { return worktrees.Optional(t, &taskID) })
}

// Worktrees lists the worktrees that a workspace has now, oldest first.
func (s *Store) Worktrees(ctx context.Context, workspaceID string, page model.Page) (model.List[model.Worktree], error) {
	return worktrees.Page(ctx, s, sqlite.Filter{}.And("NOT r.removed AND r.workspace_id = ?", workspaceID), page)
}

// worktreeFor returns the worktree in which a task works, or nil if it works in its workspace itself.
func (t *Tx) worktreeFor(task model.Task, w model.Workspace) (*model.Worktree, error) {
	worktree, err := worktrees.Optional(t, &task.ID)
	if err != nil {
		return nil, err
	}
	// One without a branch was never made, and the workspace may have been mended since.
	if worktree != nil && !worktree.Removed && worktree.Branch != "" {
		// A folder that someone has deleted, or that another task has had since a backup, is checked out, and so set up, anew.
		files, _ := os.ReadDir(worktree.Root)
		foreign := t.Store.IsForeign != nil && t.Store.IsForeign(*worktree)
		worktree.SetUp = worktree.SetUp && len(files) > 0 && !foreign
		return worktree, worktrees.Update(t, task.ID, sqlite.Columns{"kept": nil, "set_up": worktree.SetUp})
	}
	parent, err := t.parentWorktree(task, w)
	if err != nil {
		return nil, err
	}
	if parent == nil && task.TryOf == nil && w.Isolation != model.IsolationWorktree || w.Repository == "" {
		return nil, t.Exec("UPDATE worktrees SET removed = 1 WHERE id = ?", task.ID)
	}
	root, err := t.rootForWorktree(worktree, w)
	if err != nil {
		return nil, err
	}
	last := model.OrZero(worktree)
	values := sqlite.Columns{
		"id": task.ID, "company_id": task.CompanyID, "task_key": task.Key, "workspace_id": w.ID,
		"origin": w.RealPath, "root": root, "folder": filepath.Join(root, belowRepository(w.RealPath)),
		"merged_run": last.MergedRun, "merge_onto": last.MergeOnto, "merge_commit": last.MergeCommit, "revert_commit": last.RevertCommit,
		"wants_pull_request": task.PullRequest.IsOpen(),
	}
	if parent != nil {
		values.With("parent_id", parent.ID).With("target", parent.OwnTarget).With("upstream_remote", parent.UpstreamRemote).With("upstream_branch", parent.UpstreamBranch)
	}
	if err := t.Exec("DELETE FROM worktrees WHERE id = ?", task.ID); err != nil {
		return nil, err
	}
	if _, err := worktrees.Insert(t, values); err != nil {
		return nil, err
	}
	// Its project or its agent must not take it elsewhere from now on.
	if err := Tasks.Update(t, task.ID, sqlite.Columns{"workspace_id": w.ID}); err != nil {
		return nil, err
	}
	return worktrees.Optional(t, &task.ID)
}

func (s *Store) worktreeDir() string { return filepath.Join(s.Dir(), "worktrees") }

// parentWorktree returns the worktree into whose branch a subtask that an agent made goes: that
// of the nearest open task above it which has one in the same repository. It returns nil if there is none.
func (t *Tx) parentWorktree(task model.Task, w model.Workspace) (*model.Worktree, error) {
	if !task.CreatedBy.IsAgent() {
		return nil, nil //nolint:nilnil // It has none.
	}
	for task.ParentID != nil {
		var err error
		task, err = Tasks.Get(t, *task.ParentID)
		if err != nil {
			return nil, err
		}
		if task.Branch == nil || task.Status == model.TaskDone || task.Status == model.TaskCancelled {
			continue
		}
		parent, err := worktrees.Get(t, task.ID)
		if err != nil || RepositoryOf(parent.Origin) == w.Repository {
			return &parent, err
		}
	}
	return nil, nil //nolint:nilnil // It has none.
}

func (s *Store) changeWorktree(ctx context.Context, w model.Worktree, text string, values sqlite.Columns) error {
	return s.Write(ctx, func(t *Tx) error {
		if err := worktrees.Update(t, w.ID, values); err != nil || text == "" {
			return err
		}
		return t.Announce("worktree", w.ID, "updated", text, model.Event{CompanyID: &w.CompanyID, TaskID: &w.ID})
	})
}

// NameBranch stores the branch of a worktree and its target, before git makes it.
func (s *Store) NameBranch(ctx context.Context, w model.Worktree) error {
	return s.changeWorktree(ctx, w, w.TaskKey+" works on the branch "+w.Branch, sqlite.Columns{"branch": w.Branch, "target": w.OwnTarget})
}

// NoteSaved stores where a worktree's change stands. With forReview, that is also what its next review sees.
func (s *Store) NoteSaved(ctx context.Context, w model.Worktree, change model.Change, forReview bool) error {
	values := sqlite.Columns{"base": change.Base, "tip": change.Tip}
	if forReview {
		values["reviewed"] = change.Tip
	} else if change == (model.Change{Base: w.Base, Tip: w.Tip}) {
		return nil
	}
	return s.changeWorktree(ctx, w, "", values)
}

// NoteUpdated notes that a worktree has been given its target's changes.
func (s *Store) NoteUpdated(ctx context.Context, w model.Worktree) error {
	return s.changeWorktree(ctx, w, "", sqlite.Columns{"behind": false})
}

// NoteRetired notes that a worktree was removed or, with a reason, kept.
func (s *Store) NoteRetired(ctx context.Context, w model.Worktree, kept string) error {
	if kept != "" {
		return s.changeWorktree(ctx, w, "The working copy of "+w.TaskKey+" is kept. "+kept, sqlite.Columns{"kept": kept})
	}
	return s.changeWorktree(ctx, w, "The working copy of "+w.TaskKey+" was removed", sqlite.Columns{"kept": nil, "removed": true})
}
