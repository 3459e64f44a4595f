package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

const (
	// An agent gets the last maxLog characters of the logs of maxLogs checks, and the names of the others.
	maxLog  = 6000
	maxLogs = 5
)

// Refresh looks at a task's pull request now.
func (f *Follower) Refresh(ctx context.Context, taskID string) (model.Task, error) {
	task, err := f.Store.Task(ctx, taskID)
	if err != nil {
		return task, err
	}
	if task.PullRequest == nil {
		return task, model.Errorf(model.Conflict, "%s has no pull request.", task.Key)
	}
	if _, _, err := f.lookAtPullRequest(ctx, taskID); forge.Passing(err) != nil {
		return task, model.Errorf(model.Conflict, "%s", folders.Sentence("The pull request of "+task.Key+" cannot be read now", err))
	} else if err != nil {
		return task, err
	}
	return f.Store.Task(ctx, taskID)
}

// lookAtPullRequest returns the errors of its host and of the database. Any other is the pull request's problem.
func (f *Follower) lookAtPullRequest(ctx context.Context, taskID string) (host string, changed bool, err error) {
	task, err := f.Store.Task(ctx, taskID)
	if err != nil || !task.PullRequest.IsOpen() {
		return "", false, err
	}
	url := task.PullRequest.URL
	item, ok := forge.ParsePull(url)
	if !ok {
		return "", false, f.Store.NotePullRequestProblem(ctx, taskID, url, "Its address is not that of a pull request on GitHub.")
	}
	pull, err := f.Forge.Pull(ctx, item)
	if err == nil && pull.State != "open" {
		err = f.Folders.NoteEnded(ctx, taskID, url, pull)
	} else if err == nil {
		changed, err = f.noteOpen(ctx, looking{f, task, item, pull})
	}
	if errors.Is(err, workspace.ErrUnreachable) {
		err = &forge.Error{Failure: forge.Unavailable, Host: item.Host, Message: f.Folders.WithoutSecrets(ctx, taskID, err.Error())}
	}
	if err == nil || forge.Passing(err) != nil || model.CodeOf(err) == model.Unavailable || ctx.Err() != nil {
		return item.Host, changed, err
	}
	return "", false, f.noteProblem(ctx, taskID, url, err)
}

func (f *Follower) noteProblem(ctx context.Context, taskID, url string, cause error) error {
	return f.Store.NotePullRequestProblem(ctx, taskID, url, f.Folders.WithoutSecrets(ctx, taskID, folders.Sentence("It cannot be followed", cause)))
}

// looking is one look at an open pull request.
type looking struct {
	*Follower
	task model.Task
	item forge.Item
	pull forge.Pull
}

func (f *Follower) noteOpen(ctx context.Context, l looking) (changed bool, err error) {
	news := model.PullRequestNews{URL: l.task.PullRequest.URL, Head: l.pull.Head.SHA, Base: l.pull.Base.Ref, Draft: l.pull.Draft}
	if news.Head == l.task.PullRequest.Replaced {
		head, err := f.Folders.HeadOf(ctx, *l.task.PullRequest)
		if err != nil {
			return false, err
		}
		news.Reset = head == news.Head
	}
	// While GitHub works it out again, the last answer holds.
	if news.Conflict = l.task.PullRequest.Conflict; l.pull.Mergeable != nil {
		news.Conflict = !*l.pull.Mergeable
	}
	var failed []forge.Check
	if news.Checks, failed, err = l.checks(ctx); err != nil {
		return false, err
	}
	remarks, err := f.Forge.Remarks(ctx, l.item)
	if err != nil {
		return false, err
	}
	news.Reviews = stancesIn(remarks, l.pull.User)
	if l.task.TakesFeedback() {
		if news.Feedback, err = l.feedback(ctx, failed, remarks); err != nil {
			return false, err
		}
	}
	return f.Store.NotePullRequest(ctx, l.task.ID, news)
}

// checks returns all those of the last commit, and the failed ones that should go to the agent now. Those wait
// for the rest, so that one round mends them all, but not for one that never ends.
func (l looking) checks(ctx context.Context) (all model.JSONList[model.PullRequestCheck], failed []forge.Check, err error) {
	checks, err := l.Forge.Checks(ctx, l.item.Repository, l.pull.Head.SHA)
	if err != nil {
		return nil, nil, err
	}
	var onBase []forge.Check
	if slices.ContainsFunc(checks, forge.Check.Failed) {
		if onBase, err = l.Forge.Checks(ctx, l.item.Repository, cmp.Or(l.pull.Base.SHA, l.pull.Base.Ref)); err != nil {
			return nil, nil, err
		}
	}
	all = model.JSONList[model.PullRequestCheck]{}
	pending, overdue := false, false
	for _, check := range checks {
		shown := model.PullRequestCheck{Name: model.Headline(check.Name), Status: statusOf(check, onBase)}
		if strings.HasPrefix(check.URL, "https://") || strings.HasPrefix(check.URL, "http://") {
			shown.URL = check.URL
		}
		all, pending = append(all, shown), pending || shown.Status == model.CheckPending
		if shown.Status == model.CheckFailed {
			failed, overdue = append(failed, check), overdue || time.Since(check.Ended) > l.Pause().Recheck()
		}
	}
	if pending && !overdue {
		failed = nil
	}
	return all, failed, nil
}

func statusOf(check forge.Check, onBase []forge.Check) model.CheckStatus {
	switch {
	case check.Conclusion == "":
		return model.CheckPending
	case check.Passed():
		return model.CheckPassed
	case !check.Failed():
		return model.CheckStalled
	case slices.ContainsFunc(onBase, func(other forge.Check) bool { return other.Name == check.Name && other.Failed() }):
		return model.CheckFailedOnBase
	}
	return model.CheckFailed
}

// stancesIn returns what each reviewer has last decided. As on GitHub, a comment changes no decision.
func stancesIn(remarks []forge.Remark, author forge.User) model.JSONList[model.PullRequestReview] {
	stances := map[string]model.ReviewerStance{forge.Approved: model.StanceApproved, forge.ChangesRequested: model.StanceChangesRequested}
	reviews := model.JSONList[model.PullRequestReview]{}
	for _, remark := range remarks {
		if remark.State == "" || remark.Path != "" || remark.User == author {
			continue
		}
		review := model.PullRequestReview{Author: remark.User.Login, Stance: cmp.Or(stances[remark.State], model.StanceCommented)}
		if i := slices.IndexFunc(reviews, func(earlier model.PullRequestReview) bool { return earlier.Author == review.Author }); i < 0 {
			reviews = append(reviews, review)
		} else if remark.State != forge.Commented {
			reviews[i] = review
		}
	}
	return reviews
}

// feedback returns what the task has not had yet.
func (l looking) feedback(ctx context.Context, failed []forge.Check, remarks []forge.Remark) (all []model.Feedback, err error) {
	taken, err := l.Store.TakenFeedback(ctx, l.task.ID)
	if err != nil {
		return nil, err
	}
	if key := "conflict of " + l.pull.Head.SHA; l.pull.Mergeable != nil && !*l.pull.Mergeable && !slices.Contains(taken, key) {
		base := model.Headline(l.pull.Base.Ref)
		all = append(all, model.Feedback{Key: key, Trusted: true, Cause: "it conflicts with " + base, NeedsUpstream: true, Comment: model.CommentFields{
			Body: "The pull request conflicts with " + base + ", whose latest changes have been brought into your folder. Resolve the conflicts that are marked there.",
		}})
	}
	for i, check := range failed {
		if key := "check " + check.Name + " of " + l.pull.Head.SHA; !slices.Contains(taken, key) {
			told, err := l.failure(ctx, check, i < maxLogs)
			if err != nil {
				return nil, err
			}
			all = append(all, model.Feedback{Key: key, Trusted: true, Cause: "a check has failed", Comment: model.CommentFields{Body: told}})
		}
	}
	writers := l.writersOf(l.item.Repository)
	// It was opened with the person's login, so its author is the person, who need not have write access.
	writers.known[l.pull.User.Login] = l.pull.User.Login != ""
	for _, remark := range remarks {
		if slices.Contains(taken, remark.Key) || remark.State == forge.Dismissed || remark.Body == "" {
			continue
		}
		f := l.feedbackOf(ctx, remark)
		if f.Trusted, err = writers.has(ctx, remark.User); err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, nil
}

func (l looking) failure(ctx context.Context, check forge.Check, withLog bool) (string, error) {
	told := "A check of the pull request has failed. Make it pass, or say why that is not up to this change.\n\n" + model.Indented(model.Headline(check.Name)+"\n"+model.OneLine(check.URL, 500))
	if !withLog {
		return told, nil
	}
	log, err := l.Forge.Log(ctx, l.item.Repository, check)
	if log == "" || err != nil {
		return told, err
	}
	// The cut that counts comes after the secrets are gone, and leaves no part of one.
	log = l.Folders.WithoutSecrets(ctx, l.task.ID, model.Last(log, 100*maxLog))
	return told + "\n\nIt ended like this:\n\n" + model.Indented(model.Last(log, maxLog)), nil
}

// feedbackOf gives a cause to what asks for a change. A remark in the conversation, or with an approval, waits for the task's next run.
func (l looking) feedbackOf(ctx context.Context, remark forge.Remark) model.Feedback {
	f := model.Feedback{Key: remark.Key, Login: cmp.Or(remark.User.Login, "ghost"), Comment: model.CommentFields{
		Body: l.Folders.WithoutSecrets(ctx, l.task.ID, remark.Body), Path: remark.Path, Line: remark.Line, EndLine: remark.EndLine,
		Quote: l.Folders.WithoutSecrets(ctx, l.task.ID, remark.Quote),
	}}
	if remark.State == forge.ChangesRequested || remark.State == forge.Commented {
		f.Cause = fmt.Sprint(f.Login, " has reviewed it")
	}
	return f
}
