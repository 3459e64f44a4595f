package db

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// OpenWorktrees returns those of a workspace whose tasks are open.
func (s *Store) OpenWorktrees(ctx context.Context, workspaceID string) ([]model.Worktree, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Worktree, error) { return t.openWorktrees(workspaceID) })
}

func (t *Tx) openWorktrees(workspaceID string) ([]model.Worktree, error) {
	return worktrees.Where(t, "r.workspace_id = ? AND NOT r.removed AND r.branch <> '' AND r.id IN (SELECT id FROM tasks WHERE status "+IsOpen+")", workspaceID)
}

// followWorkspace takes a workspace's open worktrees from an old path to its present one. If the old folder is gone, all that was there goes along.
func (t *Tx) followWorkspace(w model.Workspace, old string) error {
	open, err := t.openWorktrees(w.ID)
	if err != nil || old == w.RealPath {
		return err
	}
	for _, worktree := range open {
		if RepositoryOf(w.RealPath) == "" || filepath.Join(worktree.Root, belowRepository(w.RealPath)) != worktree.Folder {
			return model.ErrorAt("localPath", "", model.Errorf(model.Conflict, "Workspace %s has the working copy of %s, and %s is not the same folder of its repository. Finish or cancel that task first.", w.Name, worktree.TaskKey, w.RealPath))
		}
		if err := worktrees.Update(t, worktree.ID, sqlite.Columns{"origin": w.RealPath}); err != nil {
			return err
		}
		if err := t.Exec("UPDATE runs SET origin = ? WHERE task_id = ? AND origin = ?", w.RealPath, worktree.ID, old); err != nil {
			return err
		}
	}
	if !isGone(old) {
		return nil
	}
	return t.moveOrigin(w.ID, old, w.RealPath)
}

func (t *Tx) moveOrigin(workspaceID, from, to string) error {
	for _, statement := range []string{
		"UPDATE runs SET origin = iif(origin = ?2, ?1, origin), moved_to = iif(coalesce(moved_to, folder) = ?2, ?1, moved_to) WHERE workspace_id = ?3",
		"UPDATE worktrees SET origin = ?1 WHERE origin = ?2 AND workspace_id = ?3",
		"UPDATE checkpoints_to_move SET origin = ?1 WHERE origin = ?2 AND store = ?3",
	} {
		if err := t.Exec(statement, to, from, workspaceID); err != nil {
			return err
		}
	}
	return nil
}

// DataFolder names the stored path of the data folder that the database was last opened in.
const DataFolder = "dataFolder"

// followDataFolder notices that the database has come from another data folder: by a move, a copy or a restore.
func (s *Store) followDataFolder(ctx context.Context) error {
	stored, err := Reading(ctx, s, func(t *Tx) (string, error) {
		return sqlite.Scalar[string](t, "SELECT value FROM settings WHERE name = ?", DataFolder)
	})
	if err != nil || stored == s.Dir() {
		return err
	}
	return s.Write(ctx, func(t *Tx) error {
		// Before format 19, only these paths tell.
		root, err := sqlite.Scalar[string](t, "SELECT root FROM worktrees ORDER BY seq DESC LIMIT 1")
		if err != nil {
			return err
		}
		clone, err := sqlite.Scalar[string](t, "SELECT real_path FROM workspaces WHERE repo_url <> '' AND real_path GLOB '*[/\\]clones[/\\]*' AND ? = ''", stored)
		if err != nil {
			return err
		}
		if clone != "" && isGone(filepath.Join(s.Dir(), "clones", filepath.Base(clone))) {
			clone = ""
		}
		old := stored
		if known := cmp.Or(root, clone); known != "" {
			old = filepath.Dir(filepath.Dir(known))
		}
		if old != "" && old != s.Dir() {
			if err := t.leaveDataFolder(old); err != nil {
				return err
			}
		}
		return t.Exec("INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2", DataFolder, s.Dir())
	})
}

// leaveDataFolder makes the records speak of this data folder, and never of the old one.
func (t *Tx) leaveDataFolder(old string) error {
	const separator = string(filepath.Separator)
	const move = "UPDATE %s SET %s = ?1 || substr(%s, length(?2) + 1) WHERE substr(%[3]s, 1, length(?2)) = ?2"
	for _, statement := range []string{
		fmt.Sprintf(move, "worktrees", "root", "root"),
		fmt.Sprintf(move, "worktrees", "folder", "folder"),
		fmt.Sprintf(move, "runs", "moved_to", "coalesce(moved_to, folder)"),
	} {
		for _, folder := range []string{"worktrees", "agents"} {
			if err := t.Exec(statement, filepath.Join(t.Store.Dir(), folder)+separator, filepath.Join(old, folder)+separator); err != nil {
				return err
			}
		}
	}
	if err := t.Exec("UPDATE runs SET from_elsewhere = 1 WHERE ended_at IS NULL"); err != nil {
		return err
	}
	if err := t.followClones(old); err != nil {
		return err
	}
	original, originalErr := os.Stat(filepath.Join(old, sqlite.FileName))
	own, ownErr := os.Stat(filepath.Join(t.Store.Dir(), sqlite.FileName))
	if originalErr != nil || ownErr != nil || os.SameFile(original, own) {
		return nil
	}
	// The original goes on with the tasks' branches, and with what else it has in the person's repositories.
	id := sqlite.NewID()
	if err := t.Exec(`UPDATE worktrees SET tip = iif(tip = '', 'refs/heads/' || branch, tip), branch = branch || '-copy-' || ?
		WHERE NOT removed AND branch <> ''`, id[len(id)-6:]); err != nil {
		return err
	}
	if err := t.Exec(`UPDATE pull_requests SET state = 'pushed', left_to_do = 'The original data folder follows this pull request. Accepting the task here opens another.',
		fetched = '', pushing = '', pushed = '', pushed_from = '', pushed_run = 0 WHERE state IN ('open', 'pushed', 'closed')`); err != nil {
		return err
	}
	return t.Exec("UPDATE checkpoints_to_move SET leave = 1")
}

// followClones points the workspaces that were cloned into the old data folder at their clones in this one, where those have come along.
func (t *Tx) followClones(old string) error {
	all, err := Workspaces.Where(t, "r.repo_url <> ''")
	if err != nil {
		return err
	}
	for _, w := range all {
		from, to := w.RealPath, filepath.Join(t.Store.Dir(), "clones", filepath.Base(w.RealPath))
		if filepath.Dir(from) != filepath.Join(old, "clones") || isGone(to) {
			continue
		}
		if err := Workspaces.Update(t, w.ID, sqlite.Columns{"local_path": to, "real_path": to, "resource": folderResource(to), "repository": RepositoryOf(to)}); err != nil {
			return err
		}
		if err := t.moveOrigin(w.ID, from, to); err != nil {
			return err
		}
	}
	return nil
}
