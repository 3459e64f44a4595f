package db

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// returnOrBlock gives a task back to its agent with a comment, or blocks it if its rounds are
// used up. op has failed, and says why. place is what the person could fix themselves.
func (t *Tx) returnOrBlock(op *model.Operation, task model.Task, comment, place string) error {
	canGoBack, err := t.hasRoundLeft(task)
	if err != nil {
		return err
	}
	if canGoBack {
		return t.returnToAgent(task, op, comment)
	}
	if err := t.addComment(task, model.System, comment); err != nil {
		return err
	}
	why := fmt.Sprintf("%s It has gone back to its agent %d times. Resume it for a further try, or fix the %s yourself and accept it.", op.Detail, task.Rounds, place)
	if err := t.MoveTask(task, model.TaskBlocked, why, &op.ID, sqlite.Columns{}); err != nil {
		return err
	}
	return t.escalate(task)
}

// hasRoundLeft reports whether a task can go back to its agent unasked.
func (t *Tx) hasRoundLeft(task model.Task) (bool, error) {
	company, err := Companies.Get(t, task.CompanyID)
	return task.Rounds < company.MaxRounds && task.AssigneeAgentID != nil, err
}

// Accept takes a task's work: it merges the task's branch if there is one, and the task is then
// done. A message replaces that of the submission. Accepting again returns the same operation.
func (s *Store) Accept(ctx context.Context, taskID, message string) (model.Operation, error) {
	if err := model.CheckCommitMessage("message", &message); err != nil {
		return model.Operation{}, err
	}
	return WritingOnce(ctx, s, func(t *Tx) (model.Operation, error) {
		same, err := Operations.Find(t, `r.task_id = ?1 AND r.kind = 'merge' AND (r.status = 'running'
			OR r.status = 'completed' AND (SELECT status FROM tasks WHERE id = ?1) = 'done') ORDER BY r.seq DESC`, taskID)
		if same != nil || err != nil {
			return model.OrZero(same), err
		}
		// A pull request that was asked for and is not open leaves the choice to the workspace again.
		if err := t.Exec("UPDATE worktrees SET wants_pull_request = 0 WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM pull_requests WHERE id = ?1 AND state = 'open')", taskID); err != nil {
			return model.Operation{}, err
		}
		return t.accept(taskID, message)
	})
}

func (t *Tx) accept(taskID, message string) (model.Operation, error) {
	task, err := t.decidable(taskID, "accepted")
	if err != nil {
		return model.Operation{}, err
	}
	if err := t.refuseSecondWinner(task); err != nil {
		return model.Operation{}, err
	}
	if err := t.stopOperations(task.ID, task.Key+" was accepted."); err != nil {
		return model.Operation{}, err
	}
	if err := t.Exec("UPDATE submissions SET commit_message = ?1 WHERE id = ?2 AND ?1 <> ''", message, task.SubmissionID); err != nil {
		return model.Operation{}, err
	}
	op, err := t.insertOperation(task, model.KindMerge, model.StageQueued, sqlite.Columns{"message": message})
	if err != nil {
		return op, err
	}
	return t.takeTurn(op)
}

// acceptUnasked queues a merge that no person has asked for.
func (t *Tx) acceptUnasked(task model.Task, deadline *model.Time) error {
	why, err := t.whyUndelivered(task)
	if err != nil || why != "" {
		return err
	}
	op, err := t.insertOperation(task, model.KindMerge, model.StageQueued, sqlite.Columns{"deadline": deadline})
	if err != nil {
		return err
	}
	// The review may have concluded within a request of the person's, which is no acceptance.
	return Operations.Update(t, op.ID, sqlite.Columns{"requested_by": model.System})
}

// allPassedReview reports whether there are commits, and each is the merge of a subtask that passed its review.
func (t *Tx) allPassedReview(commits model.Strings, parent model.Task) (bool, error) {
	if len(commits) == 0 {
		return false, nil
	}
	parts, err := Tasks.Where(t, "r.parent_id = ? AND tree.merge_commit IN (SELECT value FROM json_each(?))", parent.ID, commits)
	parts = slices.DeleteFunc(parts, func(part model.Task) bool {
		return part.MergeCommit == nil || model.OrZero(part.ReviewStatus) != model.ReviewPassed
	})
	return len(parts) == len(commits), err
}

// decideUnasked applies model.DecideAfterReview. op has ended.
func (t *Tx) decideUnasked(op *model.Operation, task model.Task, review model.Review) error {
	queued, err := t.hasOpenOperation(task.ID)
	if err != nil {
		return err
	}
	company, err := Companies.Get(t, task.CompanyID)
	if err != nil {
		return err
	}
	lost, err := t.hasLost(task)
	if err != nil {
		return err
	}
	facts := model.ReviewFacts{Company: company, Result: review.Status, Rounds: task.Rounds, MoreQueued: queued, HasRivals: task.HasRivals || lost}
	facts.MendsPullRequest = task.PullRequest.IsOpen() && task.PullRequest.Mending
	if task.Branch != nil {
		worktree, err := worktrees.Get(t, task.ID)
		if err != nil {
			return err
		}
		facts.HasParentBranch, facts.ParentOpen = worktree.ParentID != nil, worktree.IntoParent
	}
	switch model.DecideAfterReview(facts) {
	case model.SendWorkBack:
		return t.returnToAgent(task, op, review.Failures(task))
	case model.AcceptWork:
		return t.acceptUnasked(task, op.Deadline)
	default:
		return nil
	}
}

// returnToAgent sends a task back with no person deciding so, which counts as a
// round. The deadline of op, which has ended, holds for that round too.
func (t *Tx) returnToAgent(task model.Task, op *model.Operation, why string) error {
	if err := t.addComment(task, model.System, why); err != nil {
		return err
	}
	queued, err := t.hasOpenOperation(task.ID)
	if err != nil {
		return err
	}
	if !queued && op.Deadline != nil {
		if _, err := t.insertOperation(task, model.KindWork, model.StageWork, sqlite.Columns{"deadline": op.Deadline}); err != nil {
			return err
		}
	}
	return t.MoveTask(task, model.TaskTodo, "", &op.ID, sqlite.Columns{"rounds": task.Rounds + 1})
}

// SendBack returns submitted work to its agent, with a comment and with what its review found.
// agentID, if set, is another agent to get it.
func (s *Store) SendBack(ctx context.Context, taskID, body, agentID string) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Task, error) {
		task, err := t.decidable(taskID, "sent back")
		if err != nil {
			return task, err
		}
		agentID, err := t.agentToGoBackTo(task, agentID)
		if err != nil {
			return task, err
		}
		review, err := reviews.Find(t, "r.submission_id = ? ORDER BY r.seq DESC", task.SubmissionID)
		if err != nil {
			return task, err
		}
		if err := t.stopOperations(task.ID, task.Key+" was sent back."); err != nil {
			return task, err
		}
		if err := t.addComment(task, model.System, model.OrZero(review).Failures(task)); err != nil {
			return task, err
		}
		if err := t.addComment(task, t.Actor, body); err != nil {
			return task, err
		}
		// What the person asks for comes back to them.
		if err := pullRequests.Update(t, task.ID, sqlite.Columns{"mending": false}); err != nil {
			return task, err
		}
		if err := t.requeueTask(task, agentID); err != nil {
			return task, err
		}
		return Tasks.Get(t, task.ID)
	})
}

// agentToGoBackTo returns the agent that was chosen, or else the task's own.
func (t *Tx) agentToGoBackTo(task model.Task, chosenID string) (string, error) {
	if chosenID != "" {
		return chosenID, t.checkAvailable("assigneeAgentId", chosenID, task.CompanyID)
	}
	if task.AssigneeAgentID == nil {
		return "", model.Errorf(model.Conflict, "%s has no assignee to go back to. Name the agent that should get it.", task.Key)
	}
	return *task.AssigneeAgentID, nil
}

// decidable returns a task on whose work a person can decide.
func (t *Tx) decidable(taskID, verb string) (model.Task, error) {
	task, err := Tasks.Get(t, taskID)
	if err != nil {
		return task, err
	}
	if task.Status != model.TaskInReview && (task.Status != model.TaskBlocked || task.SubmissionID == nil) {
		return task, model.Errorf(model.Conflict, "%s is %s, and only submitted work can be %s.", task.Key, task.Status, verb)
	}
	return task, t.refuseIfReserved(task)
}
