package folders

import (
	"cmp"
	"context"
	"os"

	"github.com/agentco/agentco/db"
)

// Ready makes the folder of a queued run, and returns the checkpoint that a work
// run begins from. A run goes ahead without one if git cannot make it. Ready
// can be repeated.
func (k *Keeper) Ready(ctx context.Context, run db.Run, a db.Assignment) (checkpoint string, err error) {
	ctx, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	switch {
	case run.Checkout != "":
		var files []string
		if a.Workspace != nil {
			files = a.Workspace.CopyFiles
		}
		if err = k.git(run.ID).Throwaway(ctx, run.Origin, k.Store.ThrowawayRoot(run.OperationID, run.Epoch), run.Checkout, files); err == nil {
			err = os.MkdirAll(run.Folder, 0o700)
		}
	case a.Worktree != nil && run.Step != db.StepReply:
		err = k.readyWorktree(ctx, run, *a.Worktree)
	case a.Workspace == nil && (run.Step == db.StepWork || run.Step == db.StepReply):
		err = os.MkdirAll(run.Folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	return k.checkpoint(ctx, run, "start"), ctx.Err()
}

func (k *Keeper) readyWorktree(ctx context.Context, run db.Run, w db.Worktree) (err error) {
	git := k.git(run.ID)
	if err := checkCanMerge(ctx, git, w); err != nil {
		return err
	}
	if w.Branch == "" {
		if w.Target, err = git.Target(ctx, w.Origin); err != nil {
			return err
		}
		if w.Branch, err = git.FreeBranch(ctx, w.Origin, w.WantedBranch()); err != nil {
			return err
		}
		if err := k.Store.NameBranch(ctx, w); err != nil {
			return err
		}
	}
	if _, err := git.Ensure(ctx, gitWorktree(w)); err != nil || !w.Behind || run.Step != db.StepWork {
		return err
	}
	if _, err := git.Update(ctx, gitWorktree(w)); err != nil {
		return err
	}
	return k.Store.NoteUpdated(ctx, w)
}

func (k *Keeper) checkpoint(ctx context.Context, run db.Run, name string) string {
	if run.Step != db.StepWork || run.Origin == "" {
		return ""
	}
	bounded, cancel := context.WithTimeout(ctx, localPatience)
	defer cancel()
	id, err := k.git(run.ID).Checkpoint(bounded, run.Folder, run.ID+"/"+name)
	if err != nil && ctx.Err() == nil {
		k.Log.Warn("cannot make a checkpoint", "task", run.TaskKey, "folder", run.Folder, "error", err)
	}
	return id
}

// WrapUp commits what a work run left in its worktree, makes its last
// checkpoint, and adds both to its ending. It can be repeated.
func (k *Keeper) WrapUp(ctx context.Context, run db.Run, ending *db.Ending) error {
	if run.Step != db.StepWork || run.Origin == "" || run.StartedAt == nil {
		return nil
	}
	w, err := k.Store.WorktreeOf(ctx, run.TaskID)
	if err != nil {
		return err
	}
	if w != nil && !w.Removed && w.Folder == run.Folder {
		task, err := k.Store.Task(ctx, run.TaskID)
		if err != nil {
			return err
		}
		bounded, cancel := context.WithTimeout(ctx, localPatience)
		defer cancel()
		ending.Unmerged, err = k.git(run.ID).Commit(bounded, gitWorktree(*w), run.AgentName, task.Key+": "+task.Title)
		if err != nil {
			ending.Reason = cmp.Or(ending.Reason, db.ReasonGitFailed)
			ending.Uncommitted = k.withoutSecrets(ctx, task.ID, Sentence("The work is in "+w.Folder+", and could not be committed", err)) + " Fix that, then resume " + task.Key + "."
		}
	}
	ending.Checkpoint = k.checkpoint(ctx, run, "end")
	return ctx.Err()
}
