package folders

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// PreviewCopy is the folder in which a preview runs. It is apart from the task's own, so nothing that is written there can land.
type PreviewCopy struct {
	// Dir is where the commands run.
	Dir string
	// The task's files are in From, and belong in To.
	From, To string
	// View is what a sandbox shows of it, and Scratch a folder that goes with it.
	View    workspace.View
	Scratch string
	// Ignored returns the folders that git ignores in From.
	Ignored func(context.Context) ([]string, error)
}

// PreviewsDir has the copy of each preview, under its id.
func (fm *Manager) PreviewsDir() string { return fm.Home.Path("previews") }

// MakePreviewCopy makes the folder of a preview: a throwaway checkout if the task is in git, and else an empty one.
// Its files are not yet the task's. DiscardPreviewCopy follows, also after a failure.
func (fm *Manager) MakePreviewCopy(ctx context.Context, id string, a model.Assignment, confined bool) (c PreviewCopy, err error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	root := filepath.Join(fm.PreviewsDir(), id)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return c, err
	}
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return c, err
	}
	git, origin := fm.git(fm.PreviewMarker(id), a.Workspace.ID), a.Workspace.RealPath
	c = PreviewCopy{Dir: root, From: *a.Task.Folder, To: root, View: workspace.View{Folder: root}}
	c.Ignored = func(context.Context) ([]string, error) { return nil, nil }
	c.Scratch, err = git.ScratchOf(id)
	if err != nil {
		return c, err
	}
	worktree := model.OrZero(a.Worktree)
	commit := cmp.Or(worktree.Tip, model.OrZero(a.Previous).BaseCommit)
	if commit == "" && a.Workspace.Git && git.HasCommit(ctx, origin, "HEAD") {
		commit = "HEAD"
	}
	if commit == "" || a.Worktree == nil && c.From != origin {
		return c, nil
	}
	below, err := filepath.Rel(db.RepositoryOf(origin), origin)
	if err != nil {
		return c, err
	}
	c.Dir = filepath.Join(root, below)
	c.Ignored = func(ctx context.Context) ([]string, error) { return git.IgnoredFolders(ctx, origin, worktree.Root) }
	if a.Worktree != nil {
		c.From = worktree.Root
	} else {
		c.To = c.Dir
	}
	git.Wary = confined
	if err := git.Throwaway(ctx, origin, root, commit, a.Workspace.CopyFiles); err != nil {
		return c, err
	}
	if confined {
		c.View, err = git.GuardCheckout(ctx, id, origin, root, true)
	}
	return c, err
}

// PreviewMarker is the marker of a preview's processes.
func (fm *Manager) PreviewMarker(id string) string { return fm.markerOf(id) }

// DiscardPreviewCopy removes the folder of a preview whose processes are gone.
func (fm *Manager) DiscardPreviewCopy(ctx context.Context, id string) error {
	git, root := fm.reader(""), filepath.Join(fm.PreviewsDir(), id)
	if _, err := git.EndGuard(ctx, id); err != nil {
		return err
	}
	// A command may have made a repository of a copy that was none, which Discard would spare.
	return errors.Join(sandbox.Remove(filepath.Join(root, ".git")), git.Discard(root))
}
