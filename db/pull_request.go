package db

import (
	"context"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A task that is delivered by pull request is accepted like any other. Its merge is made on the upstream, and ends with a
// push instead of moving a branch. The task then stays in review, and pull_request_news.go has what GitHub does to it.

var pullRequests = NewTable[model.PullRequest]("pull_requests", "pull_request", "SELECT r.* FROM pull_requests r")

// PullRequestOf returns what is known of a task's pull request, which may be nothing.
func (s *Store) PullRequestOf(ctx context.Context, taskID string) (model.PullRequest, error) {
	return Reading(ctx, s, func(t *Tx) (model.PullRequest, error) { return t.pullRequestOf(taskID) })
}

func (t *Tx) pullRequestOf(taskID string) (model.PullRequest, error) {
	pr, err := pullRequests.Optional(t, &taskID)
	return model.OrZero(pr), err
}

func fillPullRequest(t *Tx, task *model.Task) error {
	if !task.HasPullRequest {
		return nil
	}
	pr, err := pullRequests.Get(t, task.ID)
	pr.Judge(*task)
	task.PullRequest = &pr
	return err
}

func (t *Tx) changePullRequest(taskID string, values sqlite.Columns) error {
	if err := t.Exec("INSERT OR IGNORE INTO pull_requests (id, created_at, updated_at) VALUES (?1, ?2, ?2)", taskID, t.Now); err != nil {
		return err
	}
	return pullRequests.Update(t, taskID, values)
}

// announcePullRequest tells of a change. The event's status is needs_you if the change has put the task into the inbox.
func (t *Tx) announcePullRequest(before model.Task, text string) error {
	task, err := Tasks.Get(t, before.ID)
	if err != nil {
		return err
	}
	about := task.About()
	if before.AwaitsGitHub() && model.OrZero(task.PullRequest).NeedsYou {
		about.Data = model.PayloadOf(model.Transition{Status: string(model.NoticeNeedsYou)})
	}
	return t.Announce("pull_request", task.ID, "updated", text, about)
}

// AcceptAsPullRequest is Accept with a pull request, whatever the task's workspace says. draft, if set, overrules that too.
func (s *Store) AcceptAsPullRequest(ctx context.Context, taskID string, draft *bool) (model.Operation, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Operation, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return model.Operation{}, err
		}
		if task.Branch == nil || task.SubmissionID == nil || task.Status == model.TaskInProgress {
			return model.Operation{}, model.Errorf(model.Conflict, "%s has no submitted work on a branch. Only a task with a working copy of its own has one.", task.Key)
		}
		w, err := worktrees.Get(t, taskID)
		if err != nil {
			return model.Operation{}, err
		}
		if w.IntoParent {
			return model.Operation{}, model.Errorf(model.Conflict, "%s goes into its parent's branch. Open a pull request for the parent.", task.Key)
		}
		running, err := Operations.Find(t, "r.task_id = ? AND r.kind = 'merge' AND r.status = 'running'", taskID)
		switch {
		case err != nil:
			return model.Operation{}, err
		case running != nil && !w.Pushes():
			return *running, busyWith(*running)
		case running != nil:
			return *running, nil
		}
		if err := worktrees.Update(t, taskID, sqlite.Columns{"wants_pull_request": true}); err != nil {
			return model.Operation{}, err
		}
		if err := t.changePullRequest(taskID, sqlite.Columns{"wants_draft": draft}); err != nil {
			return model.Operation{}, err
		}
		return t.accept(taskID, "")
	})
}

// NoteUpstream stores the branch of a remote that a worktree starts from and goes into.
func (s *Store) NoteUpstream(ctx context.Context, w model.Worktree, remote, branch string) error {
	return s.changeWorktree(ctx, w, fmt.Sprintf("%s goes into %s/%s", w.TaskKey, remote, branch), sqlite.Columns{"upstream_remote": remote, "upstream_branch": branch})
}

// NoteOffline says in a comment, once for each commit, that a task goes by the last fetch of its upstream.
func (s *Store) NoteOffline(ctx context.Context, w model.Worktree, commit, cause string) error {
	return s.Write(ctx, func(t *Tx) error {
		task, err := Tasks.Get(t, w.ID)
		if err != nil {
			return err
		}
		if isNew, err := t.takeFeedback(task, "offline at "+commit); !isNew || err != nil {
			return err
		}
		return t.addComment(task, model.System, fmt.Sprintf("%s could not be fetched, so %s starts from its last fetch, %.12s, and may lack what has been pushed since.\n\n%s",
			w.TargetName(), task.Key, commit, model.Indented(cause)))
	})
}

// NoteFetched stores the branch of a task's pull request, and where that is now. With "" it is not there, and begins anew.
func (s *Store) NoteFetched(ctx context.Context, taskID, remote, branch, head string) error {
	return s.Write(ctx, func(t *Tx) error {
		values := sqlite.Columns{"remote": remote, "branch": branch, "fetched": head, "pushing": ""}
		if head == "" {
			values.With("pushed", "").With("pushed_from", "")
		}
		return t.changePullRequest(taskID, values)
	})
}

// NotePushing comes before the push of a commit that was made from a task's result, so that a push which nothing could record is known again.
func (s *Store) NotePushing(ctx context.Context, taskID, commit, from string) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.changePullRequest(taskID, sqlite.Columns{"pushing": commit, "pushing_from": from})
	})
}

// NotePushed records that the push of NotePushing has arrived. What was found in the commit before it no longer holds.
func (s *Store) NotePushed(ctx context.Context, taskID string) error {
	return s.Write(ctx, func(t *Tx) error {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return err
		}
		pr, err := t.pullRequestOf(taskID)
		if err != nil || pr.Pushing == "" {
			return err
		}
		lastRun, err := sqlite.Scalar[int64](t, "SELECT coalesce(max(seq), 0) FROM runs WHERE task_id = ?", taskID)
		if err != nil {
			return err
		}
		values := sqlite.Columns{"pushing": "", "pushed": pr.Pushing, "pushed_from": pr.PushingFrom, "pushed_run": lastRun, "fetched": pr.Pushing}
		if pr.Pushing != pr.Fetched {
			values.With("replaced", pr.Fetched).With("checks", "[]").With("conflict", false)
		}
		if !pr.IsOpen() {
			values.With("state", model.PullRequestPushed).With("url", "").With("reviews", "[]").With("description", "")
		}
		if err := pullRequests.Update(t, taskID, values); err != nil {
			return err
		}
		return t.announcePullRequest(task, fmt.Sprintf("%s was pushed to %s/%s", task.Key, pr.Remote, pr.Branch))
	})
}

// PushCommitted ends StageCommit of a merge that pushes. With nothing new to push, no hook is asked.
func (s *Store) PushCommitted(ctx context.Context, operationID, commit string, isNew bool) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		op.HasPushHook = op.HasPushHook && isNew
		return t.nextStage(op, task, sqlite.Columns{"merge_commit": commit, "brings_nothing": !isNew})
	})
}

// PullRequestDelivered ends StagePush. It is stored even if a stop came too late to prevent it.
func (s *Store) PullRequestDelivered(ctx context.Context, operationID string, d model.Delivered) error {
	return s.withOpenJob(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		// It can be merged just as the push arrives.
		if pr := model.OrZero(task.PullRequest); pr.State == model.PullRequestMerged && pr.URL == d.URL {
			return t.CloseOperation(op, model.OperationCompleted, "")
		}
		wasOpen, text := task.PullRequest.IsOpen(), "The pull request of "+task.Key+" has its last work"
		if wasOpen && op.BringsNothing && op.RequestedBy == model.System {
			d.LeftToDo = "Its agent has changed nothing in answer to what was found there. Read what it said, and answer on GitHub or send it back."
		}
		values := sqlite.Columns{"left_to_do": d.LeftToDo, "problem": "", "mending": false}
		if task.Status.IsOpen() {
			values["submission_id"] = model.OrZero(task.SubmissionID)
		}
		if d.URL != "" {
			values.With("state", model.PullRequestOpen).With("url", d.URL).With("draft", d.Draft).With("description", d.Description)
		}
		if !wasOpen {
			text = task.Key + " has a pull request: " + d.URL
		}
		if d.URL == "" {
			text = task.Key + " waits for you to open its pull request"
		}
		if err := t.changePullRequest(task.ID, values); err != nil {
			return err
		}
		if err := worktrees.Update(t, task.ID, sqlite.Columns{"wants_pull_request": true}); err != nil {
			return err
		}
		// Fixes that go out unasked are bounded together.
		if err := t.Exec("UPDATE tasks SET auto_resumes = 0, rounds = iif(?, rounds, 0) WHERE id = ?", wasOpen && op.RequestedBy == model.System, task.ID); err != nil {
			return err
		}
		if err := t.noteTargetWorks(task); err != nil {
			return err
		}
		if err := t.CloseOperation(op, model.OperationCompleted, ""); err != nil {
			return err
		}
		return t.announcePullRequest(task, text)
	})
}

// PullRequestDiverged ends StageMerge by returning the task to its agent, since what others have pushed conflicts with its work.
func (s *Store) PullRequestDiverged(ctx context.Context, operationID, details string) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		why := op.Refusal() + ": commits that others have pushed to its pull request conflict with it."
		if err := t.CloseOperation(op, model.OperationFailed, why); err != nil {
			return err
		}
		return t.returnOrBlock(op, task, why+" They have been brought into your folder: keep what they do. "+details, "branch")
	})
}

// AwaitRemote lets a merge wait, without its repository, and then do its job again. A rate limit gives until, and otherwise the pause grows.
func (s *Store) AwaitRemote(ctx context.Context, operationID, trouble string, until model.Time) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, _ model.Task) error {
		if err := t.release(op.ID); err != nil {
			return err
		}
		retryAt := max(until, model.At(t.Now.Time().Add(t.outagePause().After(op.RemoteTries))))
		return t.moveOperation(op, sqlite.Columns{"remote_trouble": trouble, "remote_tries": op.RemoteTries + 1, "retry_at": retryAt})
	})
}
