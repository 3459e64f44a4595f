package folders

import (
	"context"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// gitWorktree describes a worktree to git. It first chooses and stores its target and its branch, if it lacks them.
func (fm *Manager) gitWorktree(ctx context.Context, w model.Worktree) (tree workspace.Worktree, err error) {
	if w.Branch == "" || w.OwnTarget == "" && !w.IntoParent {
		w, err = fm.nameBranches(ctx, w)
		if err != nil {
			return tree, err
		}
	}
	if w.IntoParent {
		parent, err := fm.Store.WorktreeOf(ctx, *w.ParentID)
		if err != nil {
			return tree, err
		}
		if err := fm.reader("").RestoreBranch(ctx, describe(*parent)); err != nil {
			return tree, err
		}
	}
	tree = describe(w)
	if w.Base == "" && w.SetUp && w.MergedRun == 0 {
		tree.FirstCheckpoint, err = fm.Store.FirstCheckpointAfterSetUp(ctx, w.ID)
		if err != nil {
			return tree, err
		}
	}
	// The task may have been removed, and its worktree kept.
	if task, err := fm.Store.Task(ctx, w.ID); err == nil {
		tree.Message = task.Title
	}
	return tree, nil
}

func describe(w model.Worktree) workspace.Worktree {
	return workspace.Worktree{
		Task: w.ID, Workspace: w.Origin, Root: w.Root, Branch: w.Branch, Target: w.Target, FinalTarget: w.FinalTarget, Copy: w.CopyFiles,
		Saved: workspace.Span{From: w.Base, To: w.Tip}, Message: w.TaskKey,
		Publishes: w.ByPullRequest, PullRequest: workspace.PullRequest{Pushed: w.Pushed, From: w.PushedFrom, Head: w.Fetched},
	}
}

// IsForeign reports whether a worktree's folder has gone to another task, as after a restore.
func (fm *Manager) IsForeign(w model.Worktree) bool { return fm.reader("").IsForeign(describe(w)) }

func (fm *Manager) nameBranches(ctx context.Context, w model.Worktree) (_ model.Worktree, err error) {
	git := fm.reader("")
	if w.OwnTarget == "" && !w.IntoParent {
		// The base of a pull request need not be a branch here, nor have been fetched.
		w.OwnTarget = "refs/heads/" + w.BaseBranch
		if !w.ByPullRequest || w.BaseBranch == "" {
			w.OwnTarget, err = git.Target(ctx, w.Origin, w.BaseBranch)
		}
		if err != nil {
			return w, err
		}
		w.Target, w.FinalTarget = w.OwnTarget, w.OwnTarget
	}
	if w.Branch == "" {
		w.Branch, err = git.FreeBranch(ctx, w.Origin, w.WantedBranch())
		if err != nil {
			return w, err
		}
	}
	return w, fm.Store.NameBranch(ctx, w)
}

func changeOf(result workspace.Result) model.Change {
	return model.Change{Base: result.From, Tip: result.To}
}

// Refresh commits what the person has edited in the worktree of a task that is at rest.
// With forReview, the task's next review sees that.
func (fm *Manager) Refresh(ctx context.Context, taskID string, forReview bool) error {
	task, err := fm.Store.Task(ctx, taskID)
	if err != nil || task.Branch == nil || task.SubmissionID == nil || task.OperationID != nil {
		return err
	}
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if err != nil {
		return err
	}
	reservation := db.NewReservation(taskID, w.Root, "a commit for "+task.Key)
	return fm.Reserver.With(ctx, reservation, func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), localTimeout)
		defer cancel()
		tree, err := fm.gitWorktree(ctx, *w)
		if err != nil {
			return refusal("The working copy of "+task.Key+" cannot be read", err)
		}
		result, err := fm.git(fm.markerOf(reservation.Holder), w.WorkspaceID).Sync(ctx, tree)
		if err != nil {
			return refusal("The working copy of "+task.Key+" cannot be read", err)
		}
		if len(result.Unfinished) > 0 {
			return model.Errorf(model.Conflict, "%s", fm.unfinishedByOthers(ctx, *w, result))
		}
		return fm.Store.NoteSaved(ctx, *w, changeOf(result), forReview)
	})
}

// unfinishedByOthers is for what has happened in a worktree since its agent submitted.
func (fm *Manager) unfinishedByOthers(ctx context.Context, w model.Worktree, result workspace.Result) string {
	return "Something is unfinished in " + w.Folder + ". " + fm.WithoutSecrets(ctx, w.ID, strings.Join(result.Unfinished, " ")) + " Or send " + w.TaskKey + " back to its agent."
}
