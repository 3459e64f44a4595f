package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// hasReviewer reports whether a task has a reviewer that has had no hand in its work, or in that of the subtasks on its branch.
func (t *Tx) hasReviewer(task model.Task) (bool, error) {
	if task.ReviewerAgentID == nil {
		return false, nil
	}
	worked, err := sqlite.Scalar[bool](t, withParts+"SELECT 1 "+workOnParts+" AND r.agent_id = ?2", task.ID, task.ReviewerAgentID)
	return !worked, err
}

// withParts names task ?1 and the subtasks that have been merged into its branch, and workOnParts selects their work runs r.
const (
	withParts = `WITH RECURSIVE parts (id) AS (SELECT ?1 UNION SELECT k.id FROM parts JOIN tasks k ON k.parent_id = parts.id
		JOIN worktrees w ON w.id = k.id WHERE w.parent_id IS NOT NULL AND w.merge_commit <> w.merge_onto) `
	workOnParts = "FROM parts CROSS JOIN runs r INDEXED BY runs_task ON r.task_id = parts.id WHERE " + standingWork
)

// Authors returns the names of the agents whose work is on a task's branch, in the order in which they began.
func (s *Store) Authors(ctx context.Context, taskID string) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, withParts+"SELECT r.agent_name "+workOnParts+" AND NOT r.by_person GROUP BY r.agent_name ORDER BY min(r.seq)", taskID)
	})
}

// ReviewAgain starts a new review of a task's last submission, by the criteria
// and the reviewer that the task has now.
func (s *Store) ReviewAgain(ctx context.Context, taskID string) (model.Operation, error) {
	return WritingOnce(ctx, s, func(t *Tx) (op model.Operation, err error) {
		task, err := Tasks.Get(t, taskID)
		switch {
		case err != nil:
			return op, err
		case task.OperationID != nil:
			return op, model.Errorf(model.Busy, "%s has a job under way. Wait for it, or stop it.", task.Key)
		case task.SubmissionID == nil:
			return op, model.Errorf(model.Conflict, "The last work on %s was not submitted, so there is nothing to review.", task.Key)
		case !task.WantsReview():
			return op, model.Errorf(model.Conflict, "%s has no criteria and no reviewer. Give it either first.", task.Key)
		}
		if err := t.refuseIfReserved(task); err != nil {
			return op, err
		}
		op, err = t.insertOperation(task, model.KindReview, model.StageQueued, sqlite.Columns{})
		if err != nil {
			return op, err
		}
		return t.takeTurn(op)
	})
}

// openReview returns the review of an operation, and stores one if it has none.
func (t *Tx) openReview(op model.Operation, task model.Task, status model.ReviewStatus) (model.Review, error) {
	review, err := t.reviewOf(op.ID)
	if err != nil {
		return model.Review{}, err
	}
	if review == nil {
		review = &model.Review{SubmissionID: *task.SubmissionID, Verdicts: model.Unjudged(task.CriteriaToJudge())}
	}
	review.Status = status
	return t.saveReview(op, *review)
}

// beginReview takes an operation whose task has a submission into its review,
// or first to the check of its shared folder.
func (t *Tx) beginReview(op *model.Operation, task model.Task) error {
	if task.SubmissionID == nil {
		return t.CloseOperation(op, model.OperationFailed, "The last work on "+task.Key+" was not submitted, so there is nothing to review.")
	}
	if task.Status != model.TaskInReview {
		if err := t.MoveTask(task, model.TaskInReview, "", &op.ID, sqlite.Columns{}); err != nil {
			return err
		}
	}
	unchecked, err := t.needsCheck(task.ID)
	if err != nil {
		return err
	}
	if model.StageAfter(model.RouteReview, "", model.StageFacts{Unchecked: unchecked}) == model.StageCheck {
		return t.moveOperation(op, sqlite.Columns{"stage": model.StageCheck})
	}
	if op.Stage == model.StageCheck {
		// The command was removed while the operation was stopped.
		return t.checkPassed(op, task)
	}
	if !task.WantsReview() {
		if err := t.CloseOperation(op, model.OperationCompleted, ""); err != nil {
			return err
		}
		return t.decideUnasked(op, task, model.Review{Status: model.ReviewUndecided})
	}
	review, err := t.openReview(*op, task, model.ReviewRunning)
	if err != nil {
		return err
	}
	return t.advanceReview(op, task, review, "")
}

// advanceReview moves an operation to the stage of its stored review that follows done, or
// concludes the review. With an empty done it looks for the first stage that is needed.
func (t *Tx) advanceReview(op *model.Operation, task model.Task, review model.Review, done model.Stage) error {
	if review.Outdated {
		return t.restartReview(op, task, review)
	}
	facts, err := t.stageFacts(*op, task)
	if err != nil {
		return err
	}
	next := model.StageAfter(model.RouteReview, done, facts)
	if next == "" {
		return t.concludeReview(op, task, review)
	}
	return t.moveOperation(op, sqlite.Columns{"stage": next})
}

func (t *Tx) concludeReview(op *model.Operation, task model.Task, review model.Review) error {
	review.Status = review.Result(task)
	if review.Status == model.ReviewUndecided && task.ReviewerAgentID != nil {
		if err := t.addComment(task, model.System, "The reviewer of "+task.Key+" has worked on it, and no agent reviews its own work. So its sentences were not judged."); err != nil {
			return err
		}
	}
	if _, err := t.saveReview(*op, review); err != nil {
		return err
	}
	if err := Tasks.Update(t, task.ID, sqlite.Columns{"auto_resumes": 0}); err != nil {
		return err
	}
	if op.Stage == model.StageQueued || op.Stage == model.StageWork {
		if err := Operations.Update(t, op.ID, sqlite.Columns{"stage": model.StageReview}); err != nil {
			return err
		}
	}
	if err := t.CloseOperation(op, model.OperationCompleted, ""); err != nil {
		return err
	}
	return t.decideUnasked(op, task, review)
}
