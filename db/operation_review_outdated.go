package db

import "github.com/agentco/agentco/db/model"

// shownReviewStatus is the SQL for the status of a row of reviews. One that has
// not concluded is never shown as outdated, since it starts over when it goes on.
const shownReviewStatus = "iif(outdated AND status NOT IN ('running', 'incomplete'), 'outdated', status)"

// outdateReviews marks the reviews of a task whose criteria have changed, and stops its merge.
// A review that is under way starts over: now, or else when its live run has ended.
func (t *Tx) outdateReviews(task model.Task) error {
	// A rewind can make an earlier submission the current one again, so no pass is left standing.
	if err := t.Exec("UPDATE reviews SET outdated = 1, updated_at = ? WHERE task_id = ? AND NOT outdated AND (submission_id = ? OR status <> 'failed')",
		t.Now, task.ID, task.SubmissionID); err != nil {
		return err
	}
	op, err := t.activeOperation(task.ID)
	if err != nil || op == nil || op.Status != model.OperationRunning {
		return err
	}
	if op.Kind == model.KindMerge {
		return t.stopAndBlock(op, model.ReasonStopRequested, criteriaChanged(task))
	}
	review, err := t.reviewOf(op.ID)
	if err != nil || review == nil || review.Status != model.ReviewRunning || op.RunID != nil {
		return err
	}
	if err := t.advanceReview(op, task, *review, ""); err != nil {
		return err
	}
	return t.AdvanceQueue(task.ID)
}

func criteriaChanged(task model.Task) string {
	return task.Key + " was not accepted, because its criteria have changed. Review it again, or accept it as it is."
}

// restartReview drops the verdicts of an outdated review that has not concluded, and begins again with the task's criteria.
func (t *Tx) restartReview(op *model.Operation, task model.Task, review model.Review) error {
	if !task.WantsReview() {
		// With nothing left to judge it must not pass, which could merge the work unasked.
		review.Status = model.ReviewUndecided
		if _, err := t.saveReview(*op, review); err != nil {
			return err
		}
		return t.CloseOperation(op, model.OperationCompleted, "")
	}
	review.Outdated, review.Verdicts = false, model.Unjudged(task.CriteriaToJudge())
	review, err := t.saveReview(*op, review)
	if err != nil {
		return err
	}
	return t.advanceReview(op, task, review, "")
}
