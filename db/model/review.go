package model

import (
	"fmt"
	"slices"
	"strings"
)

// ReviewStatus is a review's result.
//
//agentco:enum
type ReviewStatus string

// The statuses of a review.
const (
	ReviewRunning    ReviewStatus = "running"
	ReviewPassed     ReviewStatus = "passed"
	ReviewFailed     ReviewStatus = "failed"
	ReviewUndecided  ReviewStatus = "undecided"
	ReviewIncomplete ReviewStatus = "incomplete"
	// ReviewOutdated is never stored. A concluded review shows it once it is Outdated.
	ReviewOutdated ReviewStatus = "outdated"
)

var reviewSentences = map[ReviewStatus]string{
	ReviewPassed:     "Its review passed.",
	ReviewFailed:     "Its review failed.",
	ReviewUndecided:  "Its review leaves the verdict to you.",
	ReviewIncomplete: "Its review is incomplete.",
	ReviewOutdated:   "Its criteria have changed since its review.",
}

// InWords says how a task's review came out. It is empty for one that is running.
func (s ReviewStatus) InWords() string { return reviewSentences[s] }

// Verdict is a criterion with what came of it.
type Verdict struct {
	Number int `json:"number" doc:"Counts from 1."`
	Criterion
	Passed   *bool  `json:"passed" doc:"Null until it has been judged."`
	Evidence string `json:"evidence"`
	Judge    string `json:"judge,omitempty" doc:"The reviewer's name, for a sentence."`
	RunID    string `json:"runId,omitempty"`
}

// Review judges one submission by its task's criteria.
type Review struct {
	Record
	CompanyID    string            `json:"companyId"`
	TaskID       string            `json:"taskId"`
	SubmissionID string            `json:"submissionId"`
	OperationID  string            `json:"operationId"`
	Status       ReviewStatus      `json:"status" doc:"undecided: nothing failed, but there was no reviewer for the sentences. incomplete: it was cut short. outdated: the task's criteria have changed since."`
	Verdicts     JSONList[Verdict] `json:"verdicts"`
	Outdated     bool              `json:"-"`
}

// Pending returns the commands, or else the sentences, that have no verdict yet.
func (r Review) Pending(commands bool) []Verdict {
	return slices.DeleteFunc(slices.Clone(r.Verdicts), func(v Verdict) bool { return v.Passed != nil || (v.Command != "") != commands })
}

// FailuresHeading begins the text of Failures.
const FailuresHeading = "The review found that the work does not meet these criteria:"

// Failures lists the criteria that failed and that its task still has, for the agent that did the work.
func (r Review) Failures(task Task) string {
	var text strings.Builder
	for _, v := range r.Verdicts {
		if v.Passed != nil && !*v.Passed && (!r.Outdated || slices.Contains(task.CriteriaToJudge(), v.Criterion)) {
			fmt.Fprintf(&text, "\n\n%d. %s%s\n\n%s", v.Number, v.Text, v.Command, Indented(v.Evidence))
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return FailuresHeading + text.String()
}

// Finding is a reviewer's verdict on one criterion.
type Finding struct {
	Number   int    `json:"number" doc:"The criterion's number."`
	Passed   bool   `json:"passed"`
	Evidence string `json:"evidence" text:"prose" doc:"What shows it: files, lines, behaviour."`
}

func (r *Review) Apply(findings []Finding, run Run) error {
	seen := map[int]bool{}
	for _, f := range findings {
		switch {
		case f.Number < 1 || f.Number > len(r.Verdicts):
			return Errorf(Invalid, "There is no criterion %d. They are numbered 1 to %d.", f.Number, len(r.Verdicts))
		case r.Verdicts[f.Number-1].Command != "":
			return Errorf(Invalid, "Criterion %d is a command, and has its verdict already. Leave it out.", f.Number)
		case seen[f.Number]:
			return Errorf(Invalid, "Criterion %d has two verdicts. Give one for each.", f.Number)
		case strings.TrimSpace(f.Evidence) == "":
			return Errorf(Invalid, "The verdict on criterion %d has no evidence.", f.Number)
		}
		seen[f.Number] = true
		v := &r.Verdicts[f.Number-1]
		v.Passed, v.Evidence, v.Judge, v.RunID = &f.Passed, f.Evidence, run.AgentName, run.ID
	}
	for _, v := range r.Verdicts {
		if v.Command == "" && !seen[v.Number] {
			return Errorf(Invalid, "Criterion %d has no verdict: %q. Report all of them in one call.", v.Number, v.Text)
		}
	}
	return nil
}

// Result returns the status of a review that has nothing left to run.
func (r Review) Result(task Task) ReviewStatus {
	switch {
	case r.Failures(task) != "":
		return ReviewFailed
	case len(r.Pending(false)) > 0:
		return ReviewUndecided
	default:
		return ReviewPassed
	}
}
