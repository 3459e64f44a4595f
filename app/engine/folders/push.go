package folders

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// This file has what a merge does otherwise if it ends with a push.

// fetch begins it. It reports false if it has ended the job.
func (m *merging) fetch(ctx context.Context) (goOn bool, err error) {
	if goOn, err := m.stillOpen(ctx); !goOn {
		return false, err
	}
	if m.w, err = m.withUpstream(ctx, m.git, m.w); err != nil {
		return false, m.waitOrFail(ctx, err)
	}
	if err := fetchUpstream(ctx, m.git, m.w); err != nil {
		return false, m.waitOrFail(ctx, err)
	}
	if err := m.fetchPullRequest(ctx, m.git, m.w); err != nil {
		return false, m.waitOrFail(ctx, err)
	}
	if m.w, err = m.reread(ctx, m.w); err != nil {
		return false, err
	}
	if m.tree, err = m.gitWorktree(ctx, m.w); err != nil {
		return false, m.fail(ctx, err)
	}
	return true, nil
}

// stillOpen ends the job if the task's pull request has been merged or closed meanwhile, so that nothing is pushed after that.
func (m merging) stillOpen(ctx context.Context) (goOn bool, err error) {
	item, isGitHubs := forge.ParsePull(model.OrZero(m.task.PullRequestURL))
	if !m.task.PullRequest.IsOpen() || !isGitHubs || !m.Forge.Installed() {
		return true, nil
	}
	pull, err := m.Forge.Pull(ctx, item)
	if err != nil {
		return false, m.waitOrFail(ctx, err)
	}
	if pull.State == "open" {
		return true, nil
	}
	if err := m.NoteEnded(ctx, m.task.ID, m.task.PullRequest.URL, pull); err != nil {
		return false, m.waitOrFail(ctx, err)
	}
	return false, m.fail(ctx, errors.New("its pull request is no longer open"))
}

// waitOrFail lets the merge wait if its cause can pass, and tells the person of one that needs them.
func (m merging) waitOrFail(ctx context.Context, cause error) error {
	ctx = context.WithoutCancel(ctx)
	repo, onGitHub := m.GitHubOf(ctx, m.w.Origin, m.w.OwnTarget)
	// Git often has its login from gh, whose expiry is one item for all tasks.
	if onGitHub && errors.Is(cause, workspace.ErrNotSignedIn) {
		if failed := forge.Passing(m.Forge.Reach(ctx, repo)); failed != nil {
			cause = failed
		} else if m.op.RemoteTries > 0 && !strings.Contains(m.op.RemoteTrouble, workspace.ErrNotSignedIn.Error()) {
			// It may have been renewed just between the two.
			return m.Store.AwaitRemote(ctx, m.op.ID, m.WithoutSecrets(ctx, m.task.ID, Sentence("Its pull request waits", cause)), "")
		}
	}
	failed := forge.Passing(cause)
	if failed == nil && !errors.Is(cause, workspace.ErrUnreachable) {
		return m.fail(ctx, cause)
	}
	failed = cmp.Or(failed, &forge.Error{Failure: forge.Unavailable, Host: m.remoteName()})
	cause = errors.New(m.WithoutSecrets(ctx, m.task.ID, cause.Error()))
	var err error
	if failed.Failure == forge.SignedOut {
		err = m.Store.NoteGitHubTrouble(ctx, m.task.CompanyID, model.SignedOutOf(failed.Host))
	} else if m.op.RemoteTries >= model.TriesBeforeTelling {
		err = m.Store.NoteGitHubTrouble(ctx, m.task.CompanyID, model.LongOutageOf(failed.Host, cause))
	}
	if err != nil {
		return err
	}
	return m.Store.AwaitRemote(ctx, m.op.ID, Sentence("Its pull request waits", cause), model.At(failed.Until))
}

// remoteName is the subject of git's own trouble, which an answer of GitHub's API does not end.
func (m merging) remoteName() string { return "The remote of " + m.w.Origin }

// takeIn brings the pull request's branch into work that is about to be pushed, and returns the work with that. It returns none if it has ended the job.
func (m merging) takeIn(ctx context.Context, work workspace.Result) (*workspace.Result, error) {
	if m.w.Fetched == "" {
		return &work, nil
	}
	result, err := m.git.TakeIn(ctx, m.tree)
	if err != nil {
		return nil, m.fail(ctx, err)
	}
	if len(result.Unfinished) > 0 {
		return nil, m.Store.PullRequestDiverged(ctx, m.op.ID, m.WithoutSecrets(ctx, m.task.ID, strings.Join(result.Unfinished, " ")))
	}
	// What is in the pull request already needs no review here.
	return &result, m.Store.NoteSaved(ctx, m.w, changeOf(result), true)
}

// commitForPush makes the first commits of a pull request, or one more.
func (m merging) commitForPush(ctx context.Context, history workspace.History) (commit string, err error) {
	if m.w.Fetched != "" {
		return m.git.CommitOnto(ctx, m.w.Origin, m.w.Fetched, draftOf(m.op), history)
	}
	// The merge is GitHub's to make.
	if history.Method == workspace.MergeCommit {
		history.Method = workspace.Rebase
	}
	merge, err := m.git.Commit(ctx, m.w.Origin, draftOf(m.op), history)
	return merge.Commit, err
}

func pushOf(op model.Operation, pr model.PullRequest) workspace.Push {
	return workspace.Push{To: branchOf(pr), Head: pr.Fetched, Commit: op.MergeCommit, Upstream: op.MergeOnto}
}

func (m merging) push(ctx context.Context) error {
	if m.op.MergeCommit == m.op.MergeOnto {
		if m.task.PullRequest.IsOpen() {
			return m.fail(ctx, fmt.Errorf("nothing is left of its change that %s lacks. Close its pull request, or send it back", m.w.TargetName()))
		}
		return m.Store.MergeLanded(ctx, m.op.ID)
	}
	pr, err := m.Store.PullRequestOf(ctx, m.task.ID)
	if err != nil {
		return err
	}
	if pr.Pushed != m.op.MergeCommit || pr.PushedFrom != m.w.Tip {
		// After a crash, a job that was stopped must not go on to publish.
		if m.op.Status == model.OperationStopping {
			return m.fail(ctx, errors.New("it was stopped"))
		}
		if goOn, err := m.stillOpen(ctx); !goOn {
			return err
		}
		if err := m.Store.NotePushing(ctx, m.task.ID, m.op.MergeCommit, m.w.Tip); err != nil {
			return err
		}
		err := m.git.Push(ctx, m.w.Origin, pushOf(m.op, pr))
		if errors.Is(err, workspace.ErrMoved) {
			return m.Store.TargetMoved(ctx, m.op.ID)
		}
		if err != nil {
			return m.waitOrFail(ctx, err)
		}
		if err := m.Store.NotePushed(ctx, m.task.ID); err != nil {
			return err
		}
	}
	if err := m.Store.NoteGitHubWorks(ctx, m.remoteName()); err != nil {
		return err
	}
	delivered, err := m.propose(ctx, pr)
	if err != nil {
		return m.waitOrFail(ctx, err)
	}
	return m.Store.PullRequestDelivered(ctx, m.op.ID, delivered)
}

// propose gives a branch that has been pushed its pull request, or says what the person has to do for that.
func (m merging) propose(ctx context.Context, pr model.PullRequest) (model.Delivered, error) {
	remotes, err := m.git.Remotes(ctx, m.w.Origin, m.w.OwnTarget)
	if err != nil {
		return model.Delivered{}, err
	}
	byHand := fmt.Sprintf("The branch %s is pushed to %s. Open a pull request for it into %s, and mark %s as done when that is merged.", pr.Branch, pr.Remote, m.w.UpstreamBranch, m.task.Key)
	// In a workspace that merges, another accept would do that.
	again := fmt.Sprintf(`run "agentco task pr %s".`, m.task.Key)
	into, onGitHub := m.Forge.Identify(ctx, remotes.FetchURLs...)
	if !onGitHub {
		return model.Delivered{LeftToDo: byHand + ` If that remote is GitHub Enterprise, sign in to it with "gh auth login", and then ` + again}, nil
	}
	from, _ := m.Forge.Identify(ctx, remotes.PushURLs...)
	proposal := forge.Proposal{From: cmp.Or(from, into), Into: into, Branch: pr.Branch, Base: m.w.UpstreamBranch, Commit: m.op.MergeCommit}
	if !m.Forge.Installed() {
		return model.Delivered{LeftToDo: byHand + " Or install GitHub's gh, and " + again + " " + proposal.CompareURL()}, nil
	}
	if err := m.describePull(ctx, pr, &proposal); err != nil {
		return model.Delivered{}, err
	}
	pull, err := m.openOrUpdate(ctx, pr, proposal)
	if forge.IsRefusal(err) {
		return model.Delivered{LeftToDo: Sentence("No pull request was opened", err) + " " + byHand}, nil
	}
	if err != nil {
		return model.Delivered{}, err
	}
	delivered := model.Delivered{URL: pull.URL, Draft: pull.Draft, Description: pr.Description}
	if digestOf(pull.Title, pull.Body) == digestOf(proposal.Title, proposal.Body) {
		delivered.Description = digestOf(pull.Title, pull.Body)
	}
	return delivered, m.Store.NoteGitHubWorks(ctx, into.Host)
}

// openOrUpdate leaves a description alone that someone has edited on GitHub.
func (m merging) openOrUpdate(ctx context.Context, pr model.PullRequest, proposal forge.Proposal) (forge.Pull, error) {
	item, known := forge.ParsePull(pr.URL)
	if !pr.IsOpen() || !known {
		return m.Forge.Open(ctx, proposal)
	}
	pull, err := m.Forge.Pull(ctx, item)
	if err != nil || digestOf(pull.Title, pull.Body) != pr.Description || digestOf(proposal.Title, proposal.Body) == pr.Description {
		return pull, err
	}
	described, err := m.Forge.Describe(ctx, item, proposal.Title, proposal.Body)
	if forge.IsRefusal(err) {
		return pull, nil
	}
	return described, err
}

func digestOf(title, body string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(title+"\n"+strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")))))
}

// describePull fills in what the pull request says.
func (m merging) describePull(ctx context.Context, pr model.PullRequest, proposal *forge.Proposal) error {
	submissions, err := m.Store.LastSubmissions(ctx, m.task.ID, 20)
	if err != nil {
		return err
	}
	reviews, err := m.Store.Reviews(ctx, m.task.ID, model.Page{Limit: 1})
	if err != nil {
		return err
	}
	settings, err := m.Store.Workspace(ctx, m.w.WorkspaceID)
	if err != nil {
		return err
	}
	redactor, err := m.redactorOf(ctx, m.task.ID)
	if err != nil {
		return err
	}
	d := model.Description{Task: m.task, Submissions: submissions}
	// Paths in the data folder's checkouts are made relative, since they name the person and mean nothing to others.
	checkouts := regexp.MustCompile(regexp.QuoteMeta(m.Store.Dir()) + `[/\\](worktrees|throwaways)[/\\][\w.-]+`)
	d.Clean = func(text string) string { return checkouts.ReplaceAllString(redactor.Replace(text), ".") }
	if len(reviews.Items) > 0 && reviews.Items[0].SubmissionID == model.OrZero(m.task.SubmissionID) {
		d.Review = &reviews.Items[0]
	}
	if issue, ok := forge.ParseIssue(model.OrZero(m.task.IssueURL)); ok && issue.Is(proposal.Into) {
		d.Closes = fmt.Sprintf("#%d", issue.Number)
	} else if ok && issue.Host == proposal.Into.Host {
		d.Closes = fmt.Sprintf("%s#%d", issue.FullName(), issue.Number)
	}
	proposal.Title, proposal.Body, proposal.Draft = d.Title(), d.Body(), *cmp.Or(pr.WantsDraft, &settings.DraftPullRequests)
	return nil
}
