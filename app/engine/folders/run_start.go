package folders

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

// Start is what a run begins from.
type Start struct {
	// Checkpoint is empty if git could not make one. The run goes ahead without.
	Checkpoint string
	// Repository is what its agent is told.
	Repository sessions.Repository
	// Needless, if set, says why a command need not run.
	Needless string
}

const (
	setUpBefore  = "The set-up was skipped for %s: its folder has been set up before, and nothing on which that depends has changed."
	passedBefore = "This command was skipped for %s: it has passed on the same files before."
)

// Ready makes the folder of a queued run. It can be repeated.
func (fm *Manager) Ready(ctx context.Context, run model.Run, a model.Assignment) (start Start, err error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	switch {
	case run.Checkout != "":
		start.Needless, err = fm.readyThrowaway(ctx, run, a)
	case a.Worktree != nil && run.Step != model.StepReply:
		start, err = fm.readyWorktree(ctx, run, a)
	case a.Workspace == nil && (run.Step == model.StepWork || run.Step == model.StepReply):
		err = os.MkdirAll(run.Folder, 0o700)
	case a.Workspace != nil && run.Step == model.StepWork && run.Origin != "":
		start, err = fm.readyShared(ctx, run, a)
	}
	if err != nil {
		return start, err
	}
	return start, ctx.Err()
}

func (fm *Manager) readyThrowaway(ctx context.Context, run model.Run, a model.Assignment) (needless string, err error) {
	op, err := fm.Store.Operation(ctx, run.OperationID)
	if err != nil {
		return "", err
	}
	w, err := fm.Store.WorktreeOf(ctx, run.TaskID)
	if err != nil {
		return "", err
	}
	git, root := fm.git(run.ID, run.Store), fm.throwawayRoot(run.Throwaway)
	git.Wary = a.ConfinedAuthor
	loan := workspace.Loan{
		Workspace: run.Origin, Root: root, Commit: run.Checkout, Holder: fmt.Sprint(run.OperationID, ".", run.Epoch),
		Recipe: recipeFor(a, cmp.Or(model.OrZero(w).Target, "HEAD")), ForSetUp: run.Step == model.StepSetup,
	}
	// While the blame for a failure is being found, nothing from earlier may be its cause.
	loan.Recipe.Anew = op.FailedStage != ""
	lent, err := git.Lend(ctx, loan)
	if err != nil {
		return "", err
	}
	switch run.Step {
	case model.StepSetup:
		if lent.SetUp {
			return fmt.Sprintf(setUpBefore, run.TaskKey), nil
		}
	case model.StepCriterion, model.StepCheck:
		passed, err := fm.Store.HasPassed(ctx, run, lent.FilesKey)
		if err != nil {
			return "", err
		}
		if passed {
			return fmt.Sprintf(passedBefore, run.TaskKey), nil
		}
	case model.StepHooks:
		err = fm.stageForHooks(ctx, run, op, *w, root)
	case model.StepPushHook:
		err = fm.stageForPushHook(ctx, run, op, root)
	default:
	}
	if err != nil {
		return "", err
	}
	return "", os.MkdirAll(run.Folder, 0o700)
}

func (fm *Manager) stageForHooks(ctx context.Context, run model.Run, op model.Operation, w model.Worktree, root string) (err error) {
	git := fm.git(run.ID, run.Store)
	var further []string
	if w.MergeMethod != model.MergeSquash && op.Kind == model.KindMerge && w.Tip != "" && w.Fetched == "" {
		further, err = git.OwnMessages(ctx, run.Origin, workspace.Span{From: w.Base, To: w.Tip})
		if err != nil {
			return err
		}
	}
	return git.StageForHooks(ctx, run.Origin, root, w.Branch, model.HooksAlias, draftOf(op), further)
}

func (fm *Manager) stageForPushHook(ctx context.Context, run model.Run, op model.Operation, root string) error {
	pr, err := fm.Store.PullRequestOf(ctx, run.TaskID)
	if err != nil {
		return err
	}
	return fm.git(run.ID, run.Store).StageForPushHook(ctx, run.Origin, root, model.PushHookAlias, pushOf(op, pr))
}

func (fm *Manager) readyWorktree(ctx context.Context, run model.Run, a model.Assignment) (start Start, err error) {
	w := *a.Worktree
	git := fm.git(run.ID, w.WorkspaceID)
	if err := checkCanMerge(ctx, git, w); err != nil {
		return start, err
	}
	tree, err := fm.gitWorktree(ctx, w)
	if err != nil {
		return start, err
	}
	if w.Pushes() {
		if w, err = fm.fetchForRun(ctx, git, w); err != nil {
			return start, err
		}
		if tree, err = fm.gitWorktree(ctx, w); err != nil {
			return start, err
		}
	}
	if run.Step == model.StepSetup {
		tree.Recipe = recipeFor(a, tree.Target)
	}
	result, err := git.Ensure(ctx, tree)
	if err == nil && w.Pushes() && w.Fetched != "" {
		result, err = git.TakeIn(ctx, tree)
	}
	if err != nil {
		return start, err
	}
	if len(result.Unfinished) == 0 {
		if err := fm.Store.NoteSaved(ctx, w, changeOf(result), false); err != nil {
			return start, err
		}
	}
	if run.Step == model.StepSetup {
		start.Needless, err = readyForSetUp(ctx, git, tree, w, result)
		return start, err
	}
	start.Repository.Unfinished, start.Repository.Target = result.Unfinished, w.TargetName()
	var reading sync.WaitGroup
	reading.Go(func() {
		start.Repository.Subjects, _ = git.RecentSubjects(ctx, w.Origin, tree.Target)
		if w.Pushes() {
			start.Repository.Template, _ = git.PullRequestTemplate(ctx, w.Origin, tree.Target)
		}
	})
	// The checkpoint comes before the target's changes, so that a rewind takes back the run's files and its base together.
	start.Checkpoint, err = git.StartRun(ctx, tree, run.ID)
	fm.noteNoCheckpoint(ctx, run, err)
	reading.Wait()
	if !w.Behind {
		return start, nil
	}
	if updated, err := git.Update(ctx, tree); !updated || err != nil {
		return start, err
	}
	result, err = git.Inspect(ctx, tree)
	if err != nil {
		return start, err
	}
	start.Repository.Unfinished = result.Unfinished
	return start, fm.Store.NoteUpdated(ctx, w)
}

func readyForSetUp(ctx context.Context, git workspace.Git, tree workspace.Worktree, w model.Worktree, result workspace.Result) (needless string, err error) {
	// An earlier set-up may have failed on a target that has been mended since.
	if w.Behind && result.From == result.To {
		if _, err := git.Update(ctx, tree); err != nil {
			return "", err
		}
		return "", git.StartSetUp(ctx, tree, false)
	}
	if result.SetUp {
		return fmt.Sprintf(setUpBefore, w.TaskKey), nil
	}
	return "", git.StartSetUp(ctx, tree, result.Made)
}

func (fm *Manager) readyShared(ctx context.Context, run model.Run, a model.Assignment) (start Start, err error) {
	git := fm.git(run.ID, run.Store)
	if branch := cmp.Or(a.Task.BaseBranch, a.Workspace.BaseBranch); branch != "" && (a.Previous == nil || a.Previous.StartedAt == nil) {
		if err := git.RequireBranch(ctx, run.Folder, branch); err != nil {
			return start, err
		}
	}
	if git.Underway(ctx, run.Folder) != "" {
		if err := fm.Store.NoteFoundUnderway(ctx, run.ID); err != nil {
			return start, err
		}
	}
	bounded, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	start.Checkpoint, err = git.Checkpoint(bounded, run.Folder, run.ID+"/start")
	fm.noteNoCheckpoint(ctx, run, err)
	return start, nil
}

func (fm *Manager) noteNoCheckpoint(ctx context.Context, run model.Run, err error) {
	if err != nil && ctx.Err() == nil {
		fm.Log.Warn("cannot make a checkpoint", "task", run.TaskKey, "folder", run.Folder, "error", err)
	}
}

func draftOf(op model.Operation) workspace.Merge {
	return workspace.Merge{Onto: op.MergeOnto, Commit: op.MergeCommit}
}
