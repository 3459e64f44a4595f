package folders

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// A merging is one job of a merge or a revert.
type merging struct {
	*Manager
	git  workspace.Git
	op   model.Operation
	task model.Task
	w    model.Worktree
	tree workspace.Worktree
}

func (m merging) fail(ctx context.Context, cause error) error {
	if model.CodeOf(cause) == model.Unavailable {
		return cause
	}
	return m.Store.FailJob(context.WithoutCancel(ctx), m.op.ID, m.WithoutSecrets(context.WithoutCancel(ctx), m.op.TaskID, Sentence(m.op.Refusal(), cause)))
}

// prepare drafts the merge of the worktree as it is now, with what the person has edited there.
func (m merging) prepare(ctx context.Context) error {
	if m.op.Kind == model.KindRevert {
		return m.prepareRevert(ctx)
	}
	if m.op.RequestedBy == model.System && m.w.ParentID != nil && !m.w.IntoParent {
		return m.fail(ctx, errors.New("its parent has been closed. Accept it to merge it by itself"))
	}
	if m.op.Pushes {
		if goOn, err := m.fetch(ctx); !goOn {
			return err
		}
	}
	result, err := m.git.Sync(ctx, m.tree)
	if err != nil {
		return m.fail(ctx, err)
	}
	if len(result.Unfinished) > 0 {
		return m.Store.FailJob(ctx, m.op.ID, m.op.Refusal()+". "+m.unfinishedByOthers(ctx, m.w, result))
	}
	if err := m.Store.NoteSaved(ctx, m.w, changeOf(result), false); err != nil {
		return err
	}
	if m.op.RequestedBy == model.System && result.MayHavePruned {
		return m.fail(ctx, errors.New("it may have lines of a commit that you have dropped and pruned. Look through the diff, and then accept it yourself"))
	}
	if m.op.RequestedBy == model.System && m.w.Reviewed != "" {
		unseen, err := m.git.Changes(ctx, db.RepositoryOf(m.w.Origin), []workspace.Span{{From: m.w.Reviewed, To: result.To}})
		if err != nil {
			return m.fail(ctx, err)
		}
		if len(unseen) > 0 {
			return m.fail(ctx, fmt.Errorf("%s has been changed since it was submitted. Review it again, or accept it as it is", unseen[0].Path))
		}
	}
	if err := m.attachAgain(ctx); err != nil {
		return m.fail(ctx, err)
	}
	if m.op.Pushes {
		whole, err := m.takeIn(ctx, result)
		if whole == nil || err != nil {
			return err
		}
		result = *whole
	}
	message, err := m.commitMessage(ctx, m.task.ID, branchWork(m.w, result.Span))
	if err != nil {
		return m.fail(ctx, err)
	}
	if m.op.Message != "" {
		message = cmp.Or(m.WithoutSecrets(ctx, m.task.ID, m.op.Message), message)
	}
	return m.draft(ctx, result.Span, message)
}

// attachAgain keeps what the person has edited in the submitted artifacts, which may be files that do not land.
func (m merging) attachAgain(ctx context.Context) error {
	runs, err := m.Store.WorkRuns(ctx, m.task.ID)
	if len(runs) == 0 {
		return err
	}
	run := runs[len(runs)-1]
	submission, err := m.Store.SubmissionOf(ctx, run.ID)
	if submission == nil {
		return err
	}
	return m.attachArtifacts(ctx, run, &m.w, submission.Artifacts, &model.Ending{})
}

func (m merging) prepareRevert(ctx context.Context) error {
	merged, err := m.git.Message(ctx, m.w.Origin, m.w.MergeCommit)
	if err != nil {
		return m.fail(ctx, fmt.Errorf("the repository no longer has its commit, %.12s", m.w.MergeCommit))
	}
	subject, _, _ := strings.Cut(merged, "\n")
	message := `Revert "` + subject + "\"\n\nThis reverts commit " + m.w.MergeCommit + "."
	if m.w.MergeMethod == model.MergeRebase {
		message = fmt.Sprintf("Revert \"%s\"\n\nThis reverts the commits up to %s.", m.task.Title, m.w.MergeCommit)
	}
	return m.draft(ctx, workspace.Span{From: m.w.MergeCommit, To: m.w.MergeOnto}, cmp.Or(m.op.Message, message))
}

func (m merging) draft(ctx context.Context, change workspace.Span, message string) error {
	trailers, err := m.trailers(ctx)
	if err != nil {
		return err
	}
	onto := ""
	if m.op.RestsOnOthers() {
		onto = m.op.MergeOnto
	}
	draft, err := m.git.PrepareMerge(ctx, m.tree, onto, change, workspace.WithTrailers(message, trailers))
	if err != nil {
		return m.fail(ctx, err)
	}
	if len(draft.Conflicts) > 0 {
		paths := m.WithoutSecrets(ctx, m.task.ID, strings.Join(draft.Conflicts, "\x00"))
		return m.Store.MergeConflicted(ctx, m.op.ID, strings.Split(paths, "\x00"))
	}
	// A revert brings back only what the target had.
	if m.op.Kind == model.KindMerge {
		if err := m.guardMerge(ctx, m.task, m.w, draft); err != nil {
			return m.Store.FailJob(context.WithoutCancel(ctx), m.op.ID, err.Error())
		}
	}
	// A subtask's change meets the hooks, and the signer, as a part of its parent's.
	hasHooks := false
	if !m.w.IntoParent {
		hasHooks, err = m.git.HasCommitHooks(ctx, m.w.Origin)
		if err != nil {
			return m.fail(ctx, err)
		}
	}
	hasPushHook := false
	if m.op.Pushes {
		hasPushHook, err = m.git.HasPushHook(ctx, m.w.Origin)
		if err != nil {
			return m.fail(ctx, err)
		}
	}
	return m.Store.MergePrepared(ctx, m.op.ID, draft.Onto, draft.Commit, hasHooks, hasPushHook)
}

// trailers name the task, and for a merge the agents that worked on it.
func (m merging) trailers(ctx context.Context) ([]string, error) {
	names, err := m.Store.Authors(ctx, m.task.ID)
	if len(names) == 0 || m.op.Kind == model.KindRevert {
		return []string{workspace.TaskTrailer + m.task.Key}, err
	}
	return []string{workspace.AgentTrailer + strings.Join(names, ", "), workspace.TaskTrailer + m.task.Key}, err
}

// commitMessage is that of the submission, else that of the agent's only commit, else the task's title.
func (fm *Manager) commitMessage(ctx context.Context, taskID string, w work) (message string, err error) {
	task, err := fm.Store.Task(ctx, taskID)
	if err != nil {
		return "", err
	}
	submissions, err := fm.Store.LastSubmissions(ctx, taskID, 20)
	if err != nil {
		return "", err
	}
	pr := model.OrZero(task.PullRequest)
	// A run that only resolved a conflict need not say it again. What has been pushed has been said.
	for _, submission := range submissions {
		if pr.Pushed != "" && submission.ID == pr.SubmissionID {
			message = cmp.Or(message, "Follow up on the pull request")
		}
		message = cmp.Or(message, submission.CommitMessage)
	}
	if message == "" && w.spans[0].To != "" {
		message, err = fm.reader(w.store).OwnMessage(ctx, w.dir, w.spans[0])
		if err != nil {
			return "", err
		}
	}
	redactor, err := fm.redactorOf(ctx, taskID)
	if err != nil {
		return "", err
	}
	return redactor.Replace(cmp.Or(message, task.Title)), nil
}

func (m merging) commit(ctx context.Context) (err error) {
	history := workspace.History{Method: workspace.Method(m.w.MergeMethod), Change: m.tree.Saved, Chosen: m.op.Message != "", Unsigned: m.w.IntoParent}
	history.Trailers, err = m.trailers(ctx)
	if err != nil {
		return err
	}
	if m.w.IntoParent || m.op.Kind == model.KindRevert {
		history.Method = workspace.Squash
	}
	if history.Method != workspace.Squash && history.Change.To != "" {
		secret, err := m.hasSecretHistory(ctx, m.w, history.Change)
		if err != nil {
			return m.fail(ctx, err)
		}
		if secret {
			history.Method = workspace.Squash
		}
	}
	var merge workspace.Merge
	if m.op.Pushes {
		merge.Commit, err = m.commitForPush(ctx, history)
	} else {
		merge, err = m.git.Commit(ctx, m.w.Origin, draftOf(m.op), history)
	}
	if errors.Is(err, workspace.ErrSigning) {
		err = fmt.Errorf("%w. It waits for you: unlock your signing key, then try again", err)
	}
	if err != nil {
		return m.fail(ctx, err)
	}
	if m.op.Pushes {
		return m.Store.PushCommitted(ctx, m.op.ID, merge.Commit, merge.Commit != m.w.Fetched)
	}
	return m.Store.FinishJob(ctx, m.op.ID, merge.Commit)
}

func (m merging) land(ctx context.Context) error {
	merge := draftOf(m.op)
	var err error
	merge.Onto, err = m.Store.LandsOnto(ctx, m.op)
	if err != nil {
		return err
	}
	err = m.git.Land(ctx, m.tree, merge)
	if errors.Is(err, workspace.ErrMoved) {
		return m.Store.TargetMoved(ctx, m.op.ID)
	}
	if err != nil {
		return m.fail(ctx, err)
	}
	return m.Store.MergeLanded(ctx, m.op.ID)
}

// RetryMovedTargets ends the wait of each merge whose broken target has moved, and reports whether any has waited.
func (fm *Manager) RetryMovedTargets(ctx context.Context) (waiting bool, err error) {
	held, err := fm.Store.HeldMerges(ctx)
	for _, op := range held {
		w, err := fm.Store.WorktreeOf(ctx, op.TaskID)
		if err != nil {
			return true, err
		}
		if w != nil && fm.reader("").CommitOf(ctx, w.Origin, w.Target) == op.MergeOnto {
			continue
		}
		if err := fm.Store.RetryMerge(ctx, op.ID); err != nil {
			return true, err
		}
	}
	return len(held) > 0, err
}
