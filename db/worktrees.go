package db

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors/project"
)

// RepositoryOf returns the top of the git work tree that a folder is in, or "".
func RepositoryOf(dir string) string {
	for ; dir != ""; dir = filepath.Dir(dir) {
		if project.IsTop(dir) {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
	}
	return ""
}

// belowRepository returns the way from the top of a folder's work tree to the folder.
func belowRepository(dir string) string {
	way, _ := filepath.Rel(RepositoryOf(dir), dir)
	return way
}

// Worktree is a task's own checkout of its workspace. Its id is the task's.
type Worktree struct {
	Record
	CompanyID      string  `json:"companyId"`
	TaskKey        string  `json:"taskKey"`
	WorkspaceID    string  `json:"workspaceId"`
	Folder         string  `json:"folder"`
	Branch         string  `json:"branch" doc:"Empty until its first run has made it."`
	Target         string  `json:"target" doc:"The ref that it is merged into."`
	Kept           *string `json:"kept" doc:"Why it was not removed when its task was closed."`
	PullRequestURL *string `json:"pullRequestUrl" db:"pull_request_url"`

	// Origin is the workspace's folder, and Root the top of the worktree.
	Origin    string  `json:"-"`
	Root      string  `json:"-"`
	CopyFiles Strings `json:"-"`
	SetUp     bool    `json:"-"`
	// Behind is set when its next run must first be given its target's changes.
	Behind  bool `json:"-"`
	Removed bool `json:"-"`
	// MergeOnto and MergeCommit are its last merge, and MergedRun the seq of the last run in that.
	MergeOnto   string `json:"-"`
	MergeCommit string `json:"-"`
	MergedRun   int64  `json:"-"`
}

// WantedBranch is the name of its branch, unless the repository has one of that name.
func (w Worktree) WantedBranch() string { return "agentco/" + strings.ToLower(w.TaskKey) }

var worktrees = table[Worktree]{name: "worktrees", noun: "worktree", query: `
	SELECT r.*, coalesce((SELECT copy_files FROM workspaces WHERE id = r.workspace_id), '[]') AS copy_files FROM worktrees r`}

// WorktreeOf returns the worktree that a task has or last had, or nil.
func (s *Store) WorktreeOf(ctx context.Context, taskID string) (*Worktree, error) {
	return reading(ctx, s, func(t *tx) (*Worktree, error) { return worktrees.optional(t, &taskID) })
}

// Worktrees lists the worktrees that a workspace has now, oldest first.
func (s *Store) Worktrees(ctx context.Context, workspaceID string, page Page) (List[Worktree], error) {
	return worktrees.page(ctx, s, filter{}.and("NOT r.removed AND r.workspace_id = ?", workspaceID), page)
}

// worktreeFor returns the worktree in which a task works, or nil if it works in its workspace itself.
func (t *tx) worktreeFor(task Task, w Workspace) (*Worktree, error) {
	worktree, err := worktrees.optional(t, &task.ID)
	if err != nil {
		return nil, err
	}
	// One without a branch was never made, and the workspace may have been mended since.
	if worktree != nil && !worktree.Removed && worktree.Branch != "" {
		// A folder that someone has deleted is checked out, and so set up, anew.
		files, _ := os.ReadDir(worktree.Root)
		worktree.SetUp = worktree.SetUp && len(files) > 0
		return worktree, worktrees.update(t, task.ID, columns{"kept": nil, "set_up": worktree.SetUp})
	}
	if w.Isolation != IsolationWorktree || w.Repository == "" {
		return nil, t.exec("UPDATE worktrees SET removed = 1 WHERE id = ?", task.ID)
	}
	root := filepath.Join(t.store.dir, "worktrees", strings.ToLower(task.Key)+"-"+task.ID[len(task.ID)-6:])
	values := columns{
		"id": task.ID, "company_id": task.CompanyID, "task_key": task.Key, "workspace_id": w.ID, "merged_run": orZero(worktree).MergedRun,
		"origin": w.RealPath, "root": root, "folder": filepath.Join(root, belowRepository(w.RealPath)),
	}
	if err := steps(
		func() error { return t.exec("DELETE FROM worktrees WHERE id = ?", task.ID) },
		func() error { _, err := worktrees.insert(t, values); return err },
		// Its project or its agent must not take it elsewhere from now on.
		func() error { return tasks.update(t, task.ID, columns{"workspace_id": w.ID}) },
	); err != nil {
		return nil, err
	}
	return worktrees.optional(t, &task.ID)
}

func (s *Store) changeWorktree(ctx context.Context, w Worktree, text string, values columns) error {
	return s.write(ctx, func(t *tx) error {
		if err := worktrees.update(t, w.ID, values); err != nil || text == "" {
			return err
		}
		return t.announce("worktree", w.ID, "updated", text, Event{CompanyID: &w.CompanyID, TaskID: &w.ID})
	})
}

// NameBranch stores the branch of a worktree, before git makes it.
func (s *Store) NameBranch(ctx context.Context, w Worktree) error {
	return s.changeWorktree(ctx, w, w.TaskKey+" works on the branch "+w.Branch, columns{"branch": w.Branch, "target": w.Target})
}

// NoteUpdated notes that a worktree has been given its target's changes.
func (s *Store) NoteUpdated(ctx context.Context, w Worktree) error {
	return s.changeWorktree(ctx, w, "", columns{"behind": false})
}

// NotePullRequest stores the address of a worktree's pull request.
func (s *Store) NotePullRequest(ctx context.Context, w Worktree, url string) error {
	return s.changeWorktree(ctx, w, w.TaskKey+" has a pull request", columns{"pull_request_url": url})
}

// NoteRetired notes that a worktree was removed or, with a reason, kept.
func (s *Store) NoteRetired(ctx context.Context, w Worktree, kept string) error {
	if kept != "" {
		return s.changeWorktree(ctx, w, "The worktree of "+w.TaskKey+" is kept. "+kept, columns{"kept": kept})
	}
	return s.changeWorktree(ctx, w, "The worktree of "+w.TaskKey+" was removed", columns{"kept": nil, "removed": true})
}

// Leftovers are what closed tasks and removed runs have left in git.
type Leftovers struct {
	Worktrees []Worktree
	// Checkpoints maps a workspace's folder to the ids of removed runs.
	Checkpoints map[string][]string
}

// Leftovers returns what can be cleared away. With again, that includes the worktrees that were kept.
func (s *Store) Leftovers(ctx context.Context, again bool) (Leftovers, error) {
	return reading(ctx, s, func(t *tx) (left Leftovers, err error) {
		left.Worktrees, err = worktrees.where(t, `NOT r.removed AND (r.kept IS NULL OR ?)
			AND NOT EXISTS (SELECT 1 FROM tasks WHERE id = r.id AND status `+isOpen+`)`, again)
		if err != nil {
			return left, err
		}
		rows, err := all[struct{ RunID, Origin string }](t, "SELECT * FROM unwanted_checkpoints")
		left.Checkpoints = map[string][]string{}
		for _, row := range rows {
			left.Checkpoints[row.Origin] = append(left.Checkpoints[row.Origin], row.RunID)
		}
		return left, err
	})
}

// NoteForgotten notes that the checkpoints of removed runs are gone.
func (s *Store) NoteForgotten(ctx context.Context, runIDs []string) error {
	return s.write(ctx, func(t *tx) error {
		return t.exec("DELETE FROM unwanted_checkpoints WHERE run_id IN (SELECT value FROM json_each(?))", Strings(runIDs))
	})
}
