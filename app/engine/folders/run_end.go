package folders

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// RecordRunEnd records what a run left in its folder, and adds that to its ending. It can be repeated.
func (fm *Manager) RecordRunEnd(ctx context.Context, run model.Run, ending *model.Ending) error {
	bounded, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	err := fm.endGuard(bounded, run, ending)
	switch {
	case err != nil:
	case run.StartedAt == nil && run.Step == model.StepWork && run.Store != "":
		_ = fm.git(run.ID, run.Store).Forget(bounded, []string{run.ID})
	case run.StartedAt == nil:
	case run.Step == model.StepWork:
		err = fm.recordWork(ctx, bounded, run, ending)
	case run.Step == model.StepSetup && run.Origin != "", run.Step == model.StepHooks && ending.Reason == "":
		err = fm.recordCommand(ctx, bounded, run, ending)
	case run.Checkout != "" && (run.Step == model.StepCriterion || run.Step == model.StepCheck):
		fm.recordJudgement(bounded, run, ending)
	}
	return cmp.Or(err, ctx.Err())
}

// worktreeOf returns the worktree in which a run works, or nil.
func (fm *Manager) worktreeOf(ctx context.Context, run model.Run) (*model.Worktree, error) {
	w, err := fm.Store.WorktreeOf(ctx, run.TaskID)
	if w != nil && (w.Removed || w.Folder != run.CurrentFolder) {
		w = nil
	}
	return w, err
}

// recordCommand notes what a set-up has made, or what the commit hooks have made of a draft. bounded is ctx with git's time limit.
func (fm *Manager) recordCommand(ctx, bounded context.Context, run model.Run, ending *model.Ending) error {
	w, err := fm.worktreeOf(ctx, run)
	if err != nil {
		return err
	}
	op, err := fm.Store.Operation(ctx, run.OperationID)
	if err != nil {
		return err
	}
	git, root := fm.git(run.ID, run.Store), fm.throwawayRoot(run.Throwaway)
	switch {
	case run.Step == model.StepHooks:
		ending.Draft, err = git.AfterHooks(bounded, run.Origin, root, draftOf(op))
	case run.Checkout != "":
		err = git.KeepSetUp(bounded, run.Origin, root, ending.Reason == "")
	case w != nil:
		err = git.EndSetUp(bounded, describe(*w), ending.Reason == "")
	}
	if err != nil && ending.Reason == "" {
		ending.Reason = model.ReasonGitFailed
		ending.Detail = fm.WithoutSecrets(ctx, run.TaskID, Sentence("Git cannot read what was left in "+run.CurrentFolder, err)) + " Fix that, then resume " + run.TaskKey + "."
	}
	return nil
}

// recordJudgement notes what a criterion or a check ran on. Without that, it only has to run again.
func (fm *Manager) recordJudgement(ctx context.Context, run model.Run, ending *model.Ending) {
	passed := ""
	if run.Step == model.StepCheck && ending.Reason == "" {
		passed = run.Checkout
	}
	ran, _ := fm.git(run.ID, run.Store).EndCommand(ctx, run.Origin, fm.throwawayRoot(run.Throwaway), passed)
	ending.FilesKey, ending.Inherited = ran.FilesKey, ran.Inherited
}

func (fm *Manager) recordWork(ctx, bounded context.Context, run model.Run, ending *model.Ending) error {
	w, err := fm.worktreeOf(ctx, run)
	if err != nil {
		return err
	}
	submission, err := fm.Store.SubmissionOf(ctx, run.ID)
	if err != nil {
		return err
	}
	switch {
	case w != nil && run.FromElsewhere && !hasFiles(w.Root):
		// Its files are in the data folder that the backup came from.
	case w != nil:
		err = fm.recordWorktree(ctx, bounded, run, *w, submission, ending)
	case run.Origin != "":
		err = fm.recordShared(ctx, bounded, run, ending)
	}
	if fm.reader(run.Store).Crowded() {
		fm.crowded.Store(run.Store, true)
	}
	if err != nil || submission == nil {
		return err
	}
	return fm.attachArtifacts(ctx, run, w, submission.Artifacts, ending)
}

func (fm *Manager) recordWorktree(ctx, bounded context.Context, run model.Run, w model.Worktree, submission *model.Submission, ending *model.Ending) error {
	uncommitted := func(cause error) {
		ending.Reason = cmp.Or(ending.Reason, model.ReasonGitFailed)
		wayOut := " Fix that, then resume " + run.TaskKey + "."
		if run.ByPerson {
			wayOut = " Fix that, and try again."
		}
		ending.Uncommitted = fm.WithoutSecrets(ctx, run.TaskID, Sentence("The work is in "+w.Folder+", and could not be committed", cause)) + wayOut
	}
	git := fm.git(run.ID, w.WorkspaceID)
	tree, err := fm.gitWorktree(ctx, w)
	if model.CodeOf(err) == model.Unavailable {
		return err
	}
	if err != nil {
		uncommitted(err)
		return nil
	}
	if !run.ByPerson {
		tree.Author = run.AgentName
	}
	if submission != nil && submission.CommitMessage != "" {
		tree.Message = fm.WithoutSecrets(ctx, run.TaskID, submission.CommitMessage)
	}
	result, saveErr := git.Save(bounded, tree)
	// The checkpoint is made even if the work could not be committed.
	ending.Checkpoint, err = git.EndRun(bounded, tree, run.ID, run.BaseCommit)
	fm.noteNoCheckpoint(ctx, run, err)
	if saveErr != nil {
		uncommitted(saveErr)
		return nil
	}
	// What others have put on the branch comes after the checkpoint, since it is not this run's to rewind.
	if len(result.Unfinished) == 0 && result.BranchMoved {
		result, err = git.Sync(bounded, tree)
		if err != nil {
			uncommitted(err)
			return nil
		}
	}
	ending.Change, ending.Unmerged = changeOf(result), result.Unmerged
	// Without these the task only waits for the person.
	ending.Sources, _ = git.Sources(bounded, w.Origin, result.Span)
	if len(result.Unfinished) > 0 {
		ending.Unfinished = fm.WithoutSecrets(ctx, run.TaskID, strings.Join(result.Unfinished, " "))
	}
	for _, note := range slices.Concat(result.LeftOut, result.Notes) {
		ending.Notes = append(ending.Notes, fm.WithoutSecrets(ctx, run.TaskID, note))
	}
	return nil
}

func (fm *Manager) recordShared(ctx, bounded context.Context, run model.Run, ending *model.Ending) error {
	git := fm.git(run.ID, run.Store)
	var err error
	ending.Checkpoint, err = endCheckpoint(bounded, git, run)
	fm.noteNoCheckpoint(ctx, run, err)
	underway := git.Underway(ctx, run.CurrentFolder)
	if underway == "" {
		return nil
	}
	// One that was under way before the task began is the person's.
	runs, err := fm.Store.WorkRuns(ctx, run.TaskID)
	if len(runs) > 0 && !runs[0].FoundUnderway {
		ending.Unfinished = underway + " If you did not begin it, leave it alone and report that you are blocked."
	}
	return err
}

// endCheckpoint makes the checkpoint of a shared folder after a run. If only keeping it fails, it is still returned.
func endCheckpoint(ctx context.Context, git workspace.Git, run model.Run) (string, error) {
	end, err := git.Checkpoint(ctx, run.CurrentFolder, run.ID+"/end")
	if err != nil {
		return end, err
	}
	return end, git.Keep(ctx, run.CurrentFolder, run.BaseCommit, end)
}

// Submit stores the result of a live work run, unless its worktree has something unfinished. The agent can then put that right in the same run.
func (fm *Manager) Submit(ctx context.Context, runID string, fields model.SubmissionFields) (model.Submission, error) {
	if submission, replayed, err := db.Replay[model.Submission](ctx, fm.Store); replayed || err != nil {
		return submission, err
	}
	run, err := fm.Store.Run(ctx, runID)
	if err != nil {
		return model.Submission{}, err
	}
	w, err := fm.worktreeOf(ctx, run)
	if err != nil {
		return model.Submission{}, err
	}
	if w != nil && run.Live() && run.Step == model.StepWork {
		tree := describe(*w)
		tree.InUse = true
		// If git fails here, the end of the run meets that too, and says why.
		if result, _ := fm.reader(w.WorkspaceID).Inspect(ctx, tree); len(result.Unfinished) > 0 {
			return model.Submission{}, model.Errorf(model.Conflict, "This work is not finished, so it was not submitted. %s Then submit again.",
				fm.WithoutSecrets(ctx, run.TaskID, strings.Join(result.Unfinished, " ")))
		}
	}
	return fm.Store.Submit(ctx, runID, fields)
}
