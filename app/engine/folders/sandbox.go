package folders

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/app/engine/confine"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// Guard readies the folder of a run for its sandbox, and returns what that shows of it. RecordRunEnd ends the guard.
func (fm *Manager) Guard(ctx context.Context, run model.Run, a model.Assignment, writable bool, homes []string) (workspace.View, error) {
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	switch {
	case run.Checkout != "":
		return fm.git(run.ID, run.Store).GuardCheckout(ctx, run.ID, run.Origin, fm.throwawayRoot(run.Throwaway), writable)
	case a.Worktree != nil:
		return fm.git(run.ID, a.Worktree.WorkspaceID).GuardCheckout(ctx, run.ID, a.Worktree.Origin, a.Worktree.Root, writable)
	}
	use := workspace.FolderUse{Dir: run.Folder, Writable: writable, Private: append(homes, string(fm.Home)), CanReplace: sandbox.CanReplace}
	return fm.git(run.ID, run.Store).GuardFolder(ctx, run.ID, use)
}

// endGuard disarms what the sandbox of a run has left, if it had one. No other git may come before it.
func (fm *Manager) endGuard(ctx context.Context, run model.Run, ending *model.Ending) error {
	// The guard of a run from another data folder is still that one's to end.
	if run.FromElsewhere {
		return nil
	}
	notes, err := fm.git(run.ID, run.Store).EndGuard(ctx, run.ID)
	for _, note := range notes {
		ending.SandboxNotes = append(ending.SandboxNotes, fm.WithoutSecrets(ctx, run.TaskID, note))
	}
	return err
}

// discardCaches removes those of workspaces and agents that are gone.
func (fm *Manager) discardCaches(ctx context.Context) (err error) {
	folder := confine.CachesDir(string(fm.Home))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		owned, failure := fm.Store.OwnsCaches(ctx, entry.Name())
		if failure != nil {
			return failure
		}
		if !owned && entry.Name() != confine.NoOwner {
			err = errors.Join(err, sandbox.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}
