package db

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// maxPendingOutsiders bounds the approvals that one pull request puts into the inbox. Further comments wait on GitHub.
const maxPendingOutsiders = 5

// TakenFeedback returns the keys of what a task has had from GitHub.
func (s *Store) TakenFeedback(ctx context.Context, taskID string) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT key FROM taken_feedback WHERE task_id = ?", taskID)
	})
}

// takeFeedback reports whether a key is new to a task, which it then is no longer.
func (t *Tx) takeFeedback(task model.Task, key string) (bool, error) {
	return sqlite.Scalar[bool](t, "INSERT OR IGNORE INTO taken_feedback VALUES (?, ?) RETURNING 1", task.ID, key)
}

// withOpenPullRequest runs a change on a task if the pull request at url is still its open one.
func (s *Store) withOpenPullRequest(ctx context.Context, taskID, url string, change func(*Tx, model.Task) error) error {
	return s.Write(ctx, func(t *Tx) error {
		task, err := Tasks.Optional(t, &taskID)
		if task == nil || !task.PullRequest.IsOpen() || task.PullRequest.URL != url {
			return err
		}
		return change(t, *task)
	})
}

// NotePullRequest stores how an open pull request stands, and gives its task the feedback. It reports whether anything was new.
func (s *Store) NotePullRequest(ctx context.Context, taskID string, news model.PullRequestNews) (changed bool, err error) {
	err = s.withOpenPullRequest(ctx, taskID, news.URL, func(t *Tx, task model.Task) error {
		pr := task.PullRequest
		// For a moment after a push, GitHub still tells of the commit before it.
		if news.Head == pr.Replaced {
			if !news.Reset {
				return nil
			}
			if err := pullRequests.Update(t, taskID, sqlite.Columns{"replaced": ""}); err != nil {
				return err
			}
		}
		if err := t.Exec("UPDATE worktrees SET upstream_branch = ? WHERE id = ? AND upstream_branch <> ''", news.Base, taskID); err != nil {
			return err
		}
		changed = pr.Draft != news.Draft || pr.Conflict != news.Conflict || pr.Problem != "" || !slices.Equal(pr.Checks, news.Checks) || !slices.Equal(pr.Reviews, news.Reviews)
		if task.TakesFeedback() {
			taken, err := t.takeAllFeedback(task, news.Feedback)
			if err != nil {
				return err
			}
			changed = changed || taken
		}
		if !changed {
			return nil
		}
		if err := pullRequests.Update(t, taskID, sqlite.Columns{"draft": news.Draft, "conflict": news.Conflict, "checks": news.Checks, "reviews": news.Reviews, "problem": ""}); err != nil {
			return err
		}
		return t.announcePullRequest(task, "The pull request of "+task.Key+" has changed")
	})
	return changed, err
}

// takeAllFeedback makes comments of what is trusted, asks the person about the rest, and sends the work back if any of it has a cause.
func (t *Tx) takeAllFeedback(task model.Task, all []model.Feedback) (taken bool, err error) {
	var causes []string
	var outside []model.Feedback
	for _, f := range all {
		if !f.Trusted {
			outside = append(outside, f)
			continue
		}
		isNew, err := t.takeFeedback(task, f.Key)
		if err != nil {
			return false, err
		}
		if !isNew {
			continue
		}
		taken = true
		if err := t.addFeedback(task, f); err != nil {
			return false, err
		}
		if f.Cause != "" && !slices.Contains(causes, f.Cause) {
			causes = append(causes, f.Cause)
		}
	}
	asked, err := t.askAboutOutsiders(task, outside)
	if err != nil {
		return false, err
	}
	if mending, err := t.takeApproved(task); mending || err != nil {
		return true, err
	}
	if len(causes) == 0 {
		return taken || asked, nil
	}
	return true, t.returnForFeedback(task, model.OneLine(strings.Join(causes, "; "), 500))
}

func (t *Tx) addFeedback(task model.Task, f model.Feedback) error {
	if f.NeedsUpstream {
		if err := worktrees.Update(t, task.ID, sqlite.Columns{"behind": true}); err != nil {
			return err
		}
	}
	if model.IsBlank(f.Comment.Body) {
		return nil
	}
	_, err := t.comment(task, f.Author(), model.CommentNotSent, func(c *model.CommentFields) error { *c = f.Comment; return nil })
	return err
}

// returnForFeedback counts as a round.
func (t *Tx) returnForFeedback(task model.Task, causes string) error {
	canGoBack, err := t.hasRoundLeft(task)
	if err != nil {
		return err
	}
	if canGoBack {
		return t.beginMending(task, task.Rounds+1)
	}
	why := fmt.Sprintf("Its pull request needs more work: %s. It has gone back to its agent %d times. Resume it for a further try, or mend it yourself.", causes, task.Rounds)
	return t.MoveTask(task, model.TaskBlocked, why, nil, sqlite.Columns{})
}

// beginMending returns a task to its agent for a fix, which is pushed unasked once it has passed its review.
func (t *Tx) beginMending(task model.Task, round int) error {
	if err := pullRequests.Update(t, task.ID, sqlite.Columns{"mending": true, "left_to_do": ""}); err != nil {
		return err
	}
	return t.MoveTask(task, model.TaskTodo, "", nil, sqlite.Columns{"rounds": round})
}

// askAboutOutsiders makes one approval of what each has newly said.
func (t *Tx) askAboutOutsiders(task model.Task, all []model.Feedback) (asked bool, err error) {
	const mostComments = 50
	for len(all) > 0 {
		pending, err := sqlite.Scalar[int](t, "SELECT count(*) FROM approvals WHERE task_id = ? AND status = 'pending' AND kind = 'outsider'", task.ID)
		if err != nil || pending >= maxPendingOutsiders {
			return asked, err
		}
		var theirs, rest []model.Feedback
		for _, f := range all {
			if f.Login != all[0].Login || len(theirs) == mostComments {
				rest = append(rest, f)
			} else if isNew, err := t.takeFeedback(task, f.Key); err != nil {
				return asked, err
			} else if isNew {
				theirs = append(theirs, f)
			}
		}
		if all = rest; len(theirs) > 0 {
			asked = true
			if _, err := t.requestApproval(model.CommentsApproval(task, theirs)); err != nil {
				return asked, err
			}
		}
	}
	return asked, nil
}

// applyOutsiderAnswer lets the words that the person has read through, as they were then.
func (t *Tx) applyOutsiderAnswer(a model.Approval) error {
	var said model.Outsider
	if err := json.Unmarshal(a.Details, &said); err != nil {
		return err
	}
	task, err := Tasks.Get(t, *a.TaskID)
	if err != nil {
		return err
	}
	if said.Issue != nil {
		return t.applyIssueAnswer(a, task, *said.Issue)
	}
	// No run may follow the work that is under way, so they wait until that is pushed.
	if task.PullRequest.IsOpen() && !task.TakesFeedback() && (task.Status == model.TaskInProgress || task.Status == model.TaskInReview) {
		return nil
	}
	_, err = t.takeApproved(task)
	return err
}

// takeApproved gives a task the comments that the person has approved and it has not had. It reports whether they have sent the work back.
func (t *Tx) takeApproved(task model.Task) (mending bool, err error) {
	approved, err := Approvals.Where(t, `r.task_id = ? AND r.kind = 'outsider' AND r.status = 'approved' AND NOT r.holds_task
		AND NOT EXISTS (SELECT 1 FROM taken_feedback WHERE task_id = r.task_id AND key = 'approval ' || r.id) ORDER BY r.seq`, task.ID)
	if err != nil {
		return false, err
	}
	for _, a := range approved {
		if err := t.addApproved(task, a); err != nil {
			return false, err
		}
	}
	if len(approved) == 0 || !task.TakesFeedback() || task.AssigneeAgentID == nil {
		return false, nil
	}
	return true, t.beginMending(task, 1)
}

func (t *Tx) addApproved(task model.Task, a model.Approval) error {
	var said model.Outsider
	if err := json.Unmarshal(a.Details, &said); err != nil {
		return err
	}
	if _, err := t.takeFeedback(task, "approval "+a.ID); err != nil {
		return err
	}
	for _, f := range said.Comments {
		if err := t.addFeedback(task, f); err != nil {
			return err
		}
	}
	return t.addComment(task, model.User, a.Answer)
}

// NotePullRequestProblem stores why GitHub refuses to say how a pull request stands.
func (s *Store) NotePullRequestProblem(ctx context.Context, taskID, url, problem string) error {
	return s.withOpenPullRequest(ctx, taskID, url, func(t *Tx, task model.Task) error {
		if task.PullRequest.Problem == problem {
			return nil
		}
		if err := pullRequests.Update(t, taskID, sqlite.Columns{"problem": problem}); err != nil {
			return err
		}
		return t.announcePullRequest(task, "The pull request of "+task.Key+" cannot be read")
	})
}

// NotePullRequestMerged closes a task whose pull request GitHub has merged.
// What it has made since its last push is not lost, since a worktree with unmerged work is kept.
func (s *Store) NotePullRequestMerged(ctx context.Context, taskID, url string, merge model.PullRequestMerge) error {
	return s.withOpenPullRequest(ctx, taskID, url, func(t *Tx, task model.Task) error {
		pr := task.PullRequest
		// The person has yet to hand it back.
		if task.TakenOver {
			return nil
		}
		mergedTip, note := pr.PushedFrom, ""
		if merge.LacksLastPush {
			mergedTip, note = "", "The pull request was merged without its last push. What that had is kept on the task's branch."
		} else if !pr.UpToDate {
			note = "The pull request was merged without what was done here after its last push. If that has changed anything, it is kept on the task's branch."
		}
		if err := t.Exec(`UPDATE worktrees SET merge_onto = ?, merge_commit = ?, merged_tip = ?, revert_commit = NULL, kept = NULL,
			merged_run = iif(?4, (SELECT coalesce(max(seq), 0) FROM runs WHERE task_id = ?5), ?6) WHERE id = ?5`, merge.Onto, merge.Commit, mergedTip, task.TakesFeedback(), taskID, pr.PushedRun); err != nil {
			return err
		}
		// If the task is reopened, its work gets a new branch.
		values := sqlite.Columns{"state": model.PullRequestMerged, "conflict": false, "left_to_do": "", "problem": "", "fetched": "", "pushing": "", "pushed": "", "pushed_from": "", "pushed_run": 0}
		if err := pullRequests.Update(t, taskID, values); err != nil {
			return err
		}
		if err := t.announcePullRequest(model.Task{Record: task.Record}, "The pull request of "+task.Key+" was merged"); err != nil || pr.SubmissionID == "" {
			return err
		}
		if err := t.addComment(task, model.System, note); err != nil {
			return err
		}
		if err := t.stopOperations(taskID, "The pull request of "+task.Key+" was merged."); err != nil {
			return err
		}
		return t.MoveTask(task, model.TaskDone, "", nil, sqlite.Columns{"rounds": 0, "auto_resumes": 0, "awaits_subtasks": false})
	})
}

// NotePullRequestClosed blocks a task whose pull request was closed without a merge.
func (s *Store) NotePullRequestClosed(ctx context.Context, taskID, url string) error {
	return s.withOpenPullRequest(ctx, taskID, url, func(t *Tx, task model.Task) error {
		if err := pullRequests.Update(t, taskID, sqlite.Columns{"state": model.PullRequestClosed, "conflict": false, "left_to_do": "", "problem": ""}); err != nil {
			return err
		}
		if err := t.announcePullRequest(model.Task{Record: task.Record}, "The pull request of "+task.Key+" was closed"); err != nil || task.PullRequest.SubmissionID == "" || task.TakenOver {
			return err
		}
		why := "Its pull request was closed without a merge. Cancel " + task.Key + ", send it back with what should change, or open a new pull request."
		if err := t.stopOperations(taskID, why); err != nil {
			return err
		}
		return t.MoveTask(task, model.TaskBlocked, why, nil, sqlite.Columns{})
	})
}
