package folders

import (
	"context"
	"fmt"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// InstalledGit returns the git that runs and merges use.
func (fm *Manager) InstalledGit(ctx context.Context) (workspace.InstalledGit, error) {
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	return fm.reader("").Installed(ctx)
}

// checkCanMerge refuses a worktree whose work this git could not merge, before an agent is paid for that work.
func checkCanMerge(ctx context.Context, git workspace.Git, w model.Worktree) error {
	installed, err := git.Installed(ctx)
	if err != nil || !installed.TooOld() {
		return err
	}
	// A task that has a branch keeps it, whatever its workspace becomes.
	if w.Branch != "" {
		return fmt.Errorf("%s %s", installed.Shortfall(), installed.Upgrade())
	}
	return fmt.Errorf("%s %s, or make the workspace a shared folder", installed.Shortfall(), installed.Upgrade())
}
