package folders

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// This file keeps a task that is delivered by pull request up to date with its remotes.

// fetchPatience is how long a run waits for a fetch, before it goes by the last one.
const fetchPatience = 2 * time.Minute

func upstreamOf(w model.Worktree) workspace.RemoteBranch {
	return workspace.RemoteBranch{Remote: w.UpstreamRemote, Name: w.UpstreamBranch}
}

func branchOf(pr model.PullRequest) workspace.RemoteBranch {
	return workspace.RemoteBranch{Remote: pr.Remote, Name: pr.Branch}
}

// reread returns a worktree as it is stored now.
func (fm *Manager) reread(ctx context.Context, w model.Worktree) (model.Worktree, error) {
	stored, err := fm.Store.WorktreeOf(context.WithoutCancel(ctx), w.ID)
	if stored == nil {
		return w, err
	}
	return *stored, nil
}

// withUpstream chooses and stores the upstream of a worktree that has its branches, and lacks that.
func (fm *Manager) withUpstream(ctx context.Context, git workspace.Git, w model.Worktree) (model.Worktree, error) {
	w, err := fm.reread(ctx, w)
	if w.UpstreamRemote != "" || err != nil {
		return w, err
	}
	remotes, err := git.Remotes(ctx, w.Origin, w.OwnTarget)
	if err != nil {
		return w, err
	}
	upstream := remotes.Upstream
	// The person may be on a branch that they have never pushed, or that has been merged and deleted.
	if w.BaseBranch == "" {
		if upstream, err = git.OrDefault(ctx, w.Origin, upstream); err != nil {
			return w, err
		}
	}
	if err := fm.Store.NoteUpstream(context.WithoutCancel(ctx), w, upstream.Remote, upstream.Name); err != nil {
		return w, err
	}
	return fm.reread(ctx, w)
}

func fetchUpstream(ctx context.Context, git workspace.Git, w model.Worktree) error {
	tip, err := git.Fetch(ctx, w.Origin, upstreamOf(w))
	if tip == "" && err == nil {
		return fmt.Errorf("%s has %w %s to take a pull request: push it, or give the task another baseBranch", w.UpstreamRemote, errNoBranch, w.UpstreamBranch)
	}
	return err
}

var errNoBranch = errors.New("no branch")

// fetchForRun comes before a run in a worktree that pushes. A remote that fails holds it up only if nothing has ever been fetched.
func (fm *Manager) fetchForRun(ctx context.Context, git workspace.Git, w model.Worktree) (model.Worktree, error) {
	patient, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	w, err := fm.withUpstream(patient, git, w)
	if err != nil || w.Tip != "" && !w.Behind && w.Fetched == "" && w.PullRequestURL == nil {
		return w, err
	}
	last := git.CommitOf(ctx, w.Origin, w.Target)
	if last == "" {
		return w, fetchUpstream(ctx, git, w)
	}
	failure := fetchUpstream(patient, git, w)
	switch {
	case ctx.Err() != nil:
		return w, ctx.Err()
	case errors.Is(failure, errNoBranch) && w.Tip == "":
		return w, failure
	case failure != nil:
		return w, fm.Store.NoteOffline(ctx, w, last, fm.WithoutSecrets(ctx, w.ID, failure.Error()))
	}
	// The push fetches it again, and says why if it cannot.
	if w.Fetched != "" || w.PullRequestURL != nil {
		_ = fm.fetchPullRequest(patient, git, w)
	}
	return fm.reread(ctx, w)
}

// maxBranchNames bounds the names that are tried for a branch on the remote.
const maxBranchNames = 50

// fetchPullRequest stores where the branch of a task's pull request is. Before the first push it chooses a name that
// the remote does not have, since a colleague's task may have the same key.
func (fm *Manager) fetchPullRequest(ctx context.Context, git workspace.Git, w model.Worktree) error {
	pr, err := fm.Store.PullRequestOf(ctx, w.ID)
	if err != nil {
		return err
	}
	remotes, err := git.Remotes(ctx, w.Origin, w.OwnTarget)
	if err != nil {
		return err
	}
	if pr.Pushed != "" || pr.Pushing != "" || pr.IsOpen() {
		// An earlier version pushed where it fetched.
		pr.Remote = cmp.Or(pr.Remote, remotes.Upstream.Remote)
		head, err := git.FetchPushed(ctx, w.Origin, branchOf(pr))
		if err != nil {
			return err
		}
		arrived := pr.Pushing != "" && head != "" && git.Contains(ctx, w.Origin, head, pr.Pushing)
		if arrived {
			if err := fm.Store.NotePushed(ctx, w.ID); err != nil {
				return err
			}
		}
		if arrived || pr.Pushed != "" || pr.IsOpen() {
			return fm.Store.NoteFetched(ctx, w.ID, pr.Remote, pr.Branch, head)
		}
	}
	branch := workspace.RemoteBranch{Remote: remotes.Push, Name: w.Branch}
	for n := 2; n <= maxBranchNames; n++ {
		head, err := git.FetchPushed(ctx, w.Origin, branch)
		if err != nil {
			return err
		}
		if head == "" {
			return fm.Store.NoteFetched(ctx, w.ID, branch.Remote, branch.Name, "")
		}
		branch.Name = fmt.Sprintf("%s-%d", w.Branch, n)
	}
	return fmt.Errorf("%s has %s and many more branches like it: delete some", branch.Remote, w.Branch)
}

// CheckRemote refuses a pull request for a task whose repository has no remote. It comes before the
// request is stored, since from then on the task can no longer be merged here.
func (fm *Manager) CheckRemote(ctx context.Context, taskID string) error {
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if w == nil || w.Pushes() || w.IntoParent {
		return err
	}
	if _, err := fm.reader("").Remotes(ctx, w.Origin, w.OwnTarget); err != nil {
		return model.Errorf(model.Conflict, "%s", Sentence(w.TaskKey+" was not pushed", err))
	}
	return nil
}

// GitHubOf returns the repository into which the pull requests of a folder go, if that is on GitHub. branch may be empty.
func (fm *Manager) GitHubOf(ctx context.Context, dir, branch string) (forge.Repository, bool) {
	remotes, err := fm.reader("").Remotes(ctx, dir, branch)
	if err != nil {
		return forge.Repository{}, false
	}
	return fm.Forge.Identify(ctx, remotes.FetchURLs...)
}

// HeadOf asks git where the branch of a pull request is, which GitHub's API knows only a moment later.
func (fm *Manager) HeadOf(ctx context.Context, pr model.PullRequest) (string, error) {
	w, err := fm.Store.WorktreeOf(ctx, pr.ID)
	if w == nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	return fm.reader("").FetchPushed(ctx, w.Origin, branchOf(pr))
}

// NoteEnded records that a pull request has been merged or closed. A merge is fetched first, so that
// the tasks which waited for it start from it, whatever becomes of the network.
func (fm *Manager) NoteEnded(ctx context.Context, taskID, url string, pull forge.Pull) error {
	if pull.MergedAt == "" {
		return fm.Store.NotePullRequestClosed(ctx, taskID, url)
	}
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if w == nil {
		return err
	}
	fetching, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	git := fm.reader("")
	remotes, err := git.Remotes(fetching, w.Origin, w.OwnTarget)
	if err == nil {
		_, err = git.Fetch(fetching, w.Origin, workspace.RemoteBranch{Remote: cmp.Or(w.UpstreamRemote, remotes.Upstream.Remote), Name: pull.Base.Ref})
	}
	if err != nil {
		return fmt.Errorf("it is merged, and %s cannot be fetched: %w", pull.Base.Ref, err)
	}
	return fm.Store.NotePullRequestMerged(ctx, taskID, url, model.PullRequestMerge{
		Onto: git.CommitOf(ctx, w.Origin, pull.MergeCommit+"^"), Commit: pull.MergeCommit,
		LacksLastPush: pull.Head.SHA != w.Pushed && git.Contains(ctx, w.Origin, w.Pushed, pull.Head.SHA),
	})
}
