package model

import "slices"

// CriteriaToJudge returns what a review of a task judges.
func (task Task) CriteriaToJudge() []Criterion {
	if task.judgedAsAWhole() {
		return append(slices.Clone(task.Criteria), Criterion{Text: wholeTask})
	}
	return task.Criteria
}

func (task Task) judgedAsAWhole() bool {
	return task.ReviewerAgentID != nil && !slices.ContainsFunc(task.Criteria, func(c Criterion) bool { return c.Text != "" })
}

// AsksForSomethingElse reports whether an edit changed what the work on a task must meet.
func AsksForSomethingElse(before, after Task) bool {
	if !containsAll(before.Criteria, after.Criteria) || !containsAll(after.Criteria, before.Criteria) {
		return true
	}
	// With no sentence, the title and the description are what the reviewer judges by.
	return after.judgedAsAWhole() && (!before.judgedAsAWhole() || before.Title != after.Title || before.Description != after.Description)
}

func containsAll(list, wanted []Criterion) bool {
	return !slices.ContainsFunc(wanted, func(c Criterion) bool { return !slices.Contains(list, c) })
}

func Unjudged(criteria []Criterion) []Verdict {
	verdicts := make([]Verdict, len(criteria))
	for i, criterion := range criteria {
		verdicts[i] = Verdict{Number: i + 1, Criterion: criterion}
	}
	return verdicts
}

// wholeTask is what a reviewer judges where a task has no sentence of its own.
const wholeTask = "The work does what the task asks."

func (task Task) WantsReview() bool { return task.ReviewerAgentID != nil || len(task.Criteria) > 0 }
