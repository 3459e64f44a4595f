package db

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Worktrees and throwaways are used again, each kind only as that kind and within its workspace. This file says who gets which.
// What is left in one of them for its next user, package workspace decides.

// These bound the folders that wait to be used again, beside a setting for their size.
const (
	maxWarmFolders = 16
	warmFolderLife = 14 * 24 * time.Hour
)

// warmFolderInUse is true of a throwaway f until its epoch has ended, and the last run in it.
const warmFolderInUse = `(EXISTS (SELECT 1 FROM operations o WHERE o.id = f.operation_id AND o.epoch = f.epoch AND o.status = 'running')
	OR EXISTS (SELECT 1 FROM runs INDEXED BY runs_one_live_per_task WHERE task_id = f.task_id AND ended_at IS NULL AND throwaway = f.name))`

var notInFolderName = regexp.MustCompile(`[^a-z0-9]+`)

// newFolderName names a folder after its repository, since it may serve many tasks.
func newFolderName(repository string) string {
	id, name := sqlite.NewID(), notInFolderName.ReplaceAllString(strings.ToLower(filepath.Base(repository)), "-")
	return strings.TrimLeft(strings.Trim(name[:min(len(name), 20)], "-")+"-"+id[len(id)-8:], "-")
}

// rootForWorktree returns where a task's new worktree is to be: where its last one was, or else where a warm one can be taken back.
func (t *Tx) rootForWorktree(last *model.Worktree, w model.Workspace) (string, error) {
	if last != nil {
		return last.Root, t.Exec("DELETE FROM warm_folders WHERE name = ?", filepath.Base(last.Root))
	}
	warm, found, err := sqlite.First[string](t, "SELECT name FROM warm_folders WHERE workspace_id = ? AND operation_id IS NULL ORDER BY used_at DESC", w.ID)
	if err != nil || !found {
		return filepath.Join(t.Store.worktreeDir(), newFolderName(w.Repository)), err
	}
	root := filepath.Join(t.Store.worktreeDir(), warm)
	if err := t.Exec("DELETE FROM warm_folders WHERE name = ?", warm); err != nil {
		return "", err
	}
	return root, t.giveUpRoot(root)
}

// giveUpRoot moves the records of a removed worktree to another path, so that none of them leads into the next task's files.
func (t *Tx) giveUpRoot(root string) error {
	old, err := worktrees.Find(t, "r.root = ?", root)
	if err != nil || old == nil {
		return err
	}
	other := filepath.Join(t.Store.worktreeDir(), newFolderName(old.Origin))
	folder := other + strings.TrimPrefix(old.Folder, root)
	if err := t.Exec("UPDATE runs SET moved_to = ? WHERE task_id = ? AND coalesce(moved_to, folder) = ?", folder, old.ID, old.Folder); err != nil {
		return err
	}
	return worktrees.Update(t, old.ID, sqlite.Columns{"root": other, "folder": folder})
}

// KeepWarm notes that the files of a removed worktree are parked, unless its task has come back for them.
func (s *Store) KeepWarm(ctx context.Context, w model.Worktree, bytes int64) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec(`INSERT OR REPLACE INTO warm_folders (name, workspace_id, task_id, bytes, used_at)
			SELECT ?, workspace_id, id, ?, ? FROM worktrees WHERE id = ? AND root = ? AND removed`, filepath.Base(w.Root), bytes, t.Now, w.ID, w.Root)
	})
}

// throwawayOf returns the name of the throwaway that an operation has in its epoch, or "".
func (t *Tx) throwawayOf(op model.Operation) (string, error) {
	return sqlite.Scalar[string](t, "SELECT name FROM warm_folders WHERE operation_id = ? AND epoch = ?", op.ID, op.Epoch)
}

// takeThrowaway gives an operation a throwaway, if its stage needs one and it has none.
//
// The one that its task had last is best, since a merge often has the files that were set up for the review. Without
// setupInputs that set-up serves nobody else, so the folder is left to that task. Next, merges keep to those of merges, which have the last build.
func (t *Tx) takeThrowaway(op model.Operation) error {
	at, err := t.siteOf(op)
	if err != nil || at.checkout == "" || at.throwaway != "" {
		return err
	}
	savesReview := at.workspace.SetupCommand != "" && len(at.workspace.SetupInputs) == 0
	name, found, err := sqlite.First[string](t, `SELECT name FROM warm_folders f WHERE workspace_id = ?1 AND operation_id IS NOT NULL AND NOT `+warmFolderInUse+`
		AND NOT (?3 AND task_id <> ?2 AND EXISTS (SELECT 1 FROM operations o JOIN tasks k ON k.id = o.task_id JOIN worktrees w ON w.id = k.id
			WHERE o.id = f.operation_id AND o.kind IN ('work', 'review') AND k.status = 'in_review' AND NOT w.removed))
		ORDER BY task_id = ?2 DESC, EXISTS (SELECT 1 FROM operations WHERE id = f.operation_id AND kind = 'merge') = ?4 DESC, used_at DESC`,
		at.store, op.TaskID, savesReview, op.Kind.MovesTarget())
	if err != nil {
		return err
	}
	if !found {
		// Its name must differ from each worktree's too.
		name = "check-" + newFolderName(at.origin)
	}
	return t.Exec("INSERT OR REPLACE INTO warm_folders (name, workspace_id, task_id, operation_id, epoch, used_at) VALUES (?, ?, ?, ?, ?, ?)",
		name, at.store, op.TaskID, op.ID, op.Epoch, t.Now)
}

// ThrowawaysToPark returns those that nobody uses any more.
func (s *Store) ThrowawaysToPark(ctx context.Context) ([]model.Throwaway, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Throwaway, error) {
		return sqlite.All[model.Throwaway](t, `SELECT name, workspace_id, operation_id, epoch, coalesce((SELECT real_path FROM workspaces WHERE id = f.workspace_id), '') AS origin
			FROM warm_folders f WHERE bytes IS NULL AND NOT `+warmFolderInUse)
	})
}

// NoteParked stores the size of a throwaway that has been parked, unless it has been taken again.
func (s *Store) NoteParked(ctx context.Context, f model.Throwaway, bytes int64) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("UPDATE warm_folders SET bytes = ? WHERE name = ? AND operation_id = ? AND epoch = ?", bytes, f.Name, f.OperationID, f.Epoch)
	})
}

// overTheBounds selects the parked folders that are too many, too large (?1) or too old (?2), and those whose workspace is gone.
// One that is too large by itself pushes out no other.
const overTheBounds = `SELECT seq FROM (SELECT *, row_number() OVER newer AS place, sum(iif(bytes > ?1, 0, bytes)) OVER newer AS total
		FROM warm_folders WHERE bytes IS NOT NULL WINDOW newer AS (ORDER BY used_at DESC, seq DESC)) f
	WHERE bytes = 0 OR bytes > ?1 OR total > ?1 OR used_at < ?2 OR place > ?3 OR NOT EXISTS (SELECT 1 FROM workspaces WHERE id = f.workspace_id)`

// TrimWarmFolders gives up the parked folders that were used longest ago, until the rest are within their bounds.
func (s *Store) TrimWarmFolders(ctx context.Context, maxBytes int64) error {
	bounds := []any{maxBytes, model.At(time.Now().Add(-warmFolderLife)), maxWarmFolders}
	over, err := Reading(ctx, s, func(t *Tx) ([]int64, error) { return sqlite.All[int64](t, overTheBounds, bounds...) })
	if err != nil || len(over) == 0 {
		return err
	}
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("DELETE FROM warm_folders WHERE seq IN ("+overTheBounds+")", bounds...)
	})
}

// FolderUse says whether the name of a worktree or a throwaway is in use, and whether it is that or waits to be.
func (s *Store) FolderUse(ctx context.Context, name string) (model.FolderUse, error) {
	return Reading(ctx, s, func(t *Tx) (model.FolderUse, error) {
		return sqlite.Scalar[model.FolderUse](t, `SELECT used AS in_use, used OR EXISTS (SELECT 1 FROM warm_folders WHERE name = ?1) AS wanted FROM (
			SELECT EXISTS (SELECT 1 FROM warm_folders f WHERE name = ?1 AND `+warmFolderInUse+`) OR EXISTS (SELECT 1 FROM worktrees WHERE root = ?2 AND NOT removed)
				OR EXISTS (SELECT 1 FROM runs INDEXED BY runs_one_live_per_task WHERE ended_at IS NULL AND throwaway = ?1) AS used)`, name, filepath.Join(s.worktreeDir(), name))
	})
}
