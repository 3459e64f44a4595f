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

// BranchForWorktrees returns the branch from which worktrees of a folder would start.
// It returns "" for a folder that only works as a shared one, whatever the cause.
func (fm *Manager) BranchForWorktrees(ctx context.Context, dir string) string {
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	git := fm.reader("")
	if err := checkCanMerge(ctx, git, model.Worktree{}); err != nil {
		return ""
	}
	branch, err := git.BranchWithFiles(ctx, dir)
	if err != nil {
		return ""
	}
	return branch
}

// checkCanMerge refuses a worktree whose work this git could not merge, before an agent is paid for that work.
func checkCanMerge(ctx context.Context, git workspace.Git, w model.Worktree) error {
	installed, err := git.InstalledOrKnown(ctx)
	if err != nil || !installed.TooOld() {
		return err
	}
	// A task that has a branch keeps it, whatever its workspace becomes.
	if w.Branch != "" {
		return fmt.Errorf("%s %s", installed.Shortfall(), installed.Upgrade())
	}
	return fmt.Errorf("%s %s, or make the workspace a shared folder", installed.Shortfall(), installed.Upgrade())
}
