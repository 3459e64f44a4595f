package db

import "slices"

// shownReviewStatus is the SQL for the status of a row of reviews. One that has
// not concluded is never shown as outdated, since it starts over when it goes on.
const shownReviewStatus = "iif(outdated AND status NOT IN ('running', 'incomplete'), 'outdated', status)"

// criteriaToJudge returns what a review of a task judges.
func (task Task) criteriaToJudge() []Criterion {
	if task.judgedAsAWhole() {
		return append(slices.Clone(task.Criteria), Criterion{Text: wholeTask})
	}
	return task.Criteria
}

func (task Task) judgedAsAWhole() bool {
	return task.ReviewerAgentID != nil && !slices.ContainsFunc(task.Criteria, func(c Criterion) bool { return c.Text != "" })
}

// asksForSomethingElse reports whether an edit changed what the work on a task must meet.
func asksForSomethingElse(before, after Task) bool {
	if !containsAll(before.Criteria, after.Criteria) || !containsAll(after.Criteria, before.Criteria) {
		return true
	}
	// With no sentence, the title and the description are what the reviewer judges by.
	return after.judgedAsAWhole() && (!before.judgedAsAWhole() || before.Title != after.Title || before.Description != after.Description)
}

func containsAll(list, wanted []Criterion) bool {
	return !slices.ContainsFunc(wanted, func(c Criterion) bool { return !slices.Contains(list, c) })
}

// outdateReviews marks the reviews of a task whose criteria have changed, and stops its merge.
// A review that is under way starts over: now, or else when its live run has ended.
func (t *tx) outdateReviews(task Task) error {
	// A rewind can make an earlier submission the current one again, so no pass is left standing.
	if err := t.exec("UPDATE reviews SET outdated = 1, updated_at = ? WHERE task_id = ? AND NOT outdated AND (submission_id = ? OR status <> 'failed')",
		t.now, task.ID, task.SubmissionID); err != nil {
		return err
	}
	op, err := t.activeOperation(task.ID)
	if err != nil || op == nil || op.Status != OperationRunning {
		return err
	}
	if op.Kind == KindMerge {
		return t.stopAndSettle(op, ReasonStopRequested, criteriaChanged(task))
	}
	review, err := t.reviewOf(op.ID)
	if err != nil || review == nil || review.Status != ReviewRunning || op.RunID != nil {
		return err
	}
	if err := t.advanceReview(op, task, *review); err != nil {
		return err
	}
	return t.advanceQueue(task.ID)
}

func criteriaChanged(task Task) string {
	return task.Key + " was not accepted, because its criteria have changed. Review it again, or accept it as it is."
}

// restartReview drops the verdicts of an outdated review that has not concluded, and begins again with the task's criteria.
func (t *tx) restartReview(op *Operation, task Task, review Review) error {
	if !task.wantsReview() {
		// With nothing left to judge it must not pass, which could merge the work unasked.
		review.Status = ReviewUndecided
		if _, err := t.saveReview(*op, review); err != nil {
			return err
		}
		return t.closeOperation(op, OperationCompleted, "")
	}
	review.Outdated, review.Verdicts = false, unjudged(task.criteriaToJudge())
	review, err := t.saveReview(*op, review)
	if err != nil {
		return err
	}
	return t.advanceReview(op, task, review)
}

func unjudged(criteria []Criterion) []Verdict {
	verdicts := make([]Verdict, len(criteria))
	for i, criterion := range criteria {
		verdicts[i] = Verdict{Number: i + 1, Criterion: criterion}
	}
	return verdicts
}
