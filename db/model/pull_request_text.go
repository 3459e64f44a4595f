package model

import (
	"cmp"
	"fmt"
	"strings"
)

// The most characters of a pull request's parts. GitHub takes a title of 256, and a body of 65,536.
const (
	maxPullRequestTitle = 250
	maxPullRequestBody  = 30_000
	maxCriteriaText     = 30_000
	maxEvidence         = 1500
)

// CheckPullRequest tidies what a submission says for its pull request, and refuses what is too long.
func (f *SubmissionFields) CheckPullRequest() error {
	f.PullRequestTitle, f.PullRequestBody = OneLine(f.PullRequestTitle, maxPullRequestTitle), strings.TrimSpace(f.PullRequestBody)
	if len([]rune(f.PullRequestBody)) > maxPullRequestBody {
		return ErrorAt("pullRequestBody", "", Errorf(TooLarge, "pullRequestBody is longer than the limit of %d characters.", maxPullRequestBody))
	}
	return nil
}

// Description is what a pull request is made from.
type Description struct {
	Task Task
	// Submissions are the task's, newest first, and Review is the last of the newest.
	Submissions []Submission
	Review      *Review
	// Closes names the task's issue as GitHub does, such as #12.
	Closes string
	// Clean removes from a text what must not be published. It comes before any cut, which would leave half a secret.
	Clean func(string) string
}

// Title is the agent's, or else the task's.
func (d Description) Title() (title string) {
	for _, submission := range d.Submissions {
		title = cmp.Or(title, submission.PullRequestTitle)
	}
	return OneLine(d.Clean(cmp.Or(title, d.Task.Title)), maxPullRequestTitle)
}

// Body is the agent's, or else its summary, and then the criteria and the issue.
func (d Description) Body() string {
	var body, summary string
	for _, submission := range d.Submissions {
		body, summary = cmp.Or(body, submission.PullRequestBody), cmp.Or(summary, submission.Summary)
	}
	parts := []string{first(d.Clean(cmp.Or(body, summary)), maxPullRequestBody)}
	if criteria := d.criteria(); criteria != "" {
		parts = append(parts, "## Criteria", first(criteria, maxCriteriaText))
	}
	if d.Closes != "" {
		parts = append(parts, "Closes "+d.Closes)
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

func (d Description) criteria() string {
	verdicts := Unjudged(d.Task.Criteria)
	if d.Review != nil && !d.Review.Outdated {
		verdicts = d.Review.Verdicts
	}
	var parts []string
	for _, v := range verdicts {
		result := "Not judged"
		if v.Passed != nil {
			result = map[bool]string{true: "Passed", false: "Failed"}[*v.Passed]
		}
		// In a code block, a name mentions nobody and a number closes nothing.
		evidence := strings.TrimSpace(d.Clean(v.Evidence))
		if v.Command == "" {
			parts = append(parts, fmt.Sprintf("**%s:** %s", result, OneLine(d.Clean(v.Text), 500)))
			evidence = first(evidence, maxEvidence)
		} else {
			parts = append(parts, fmt.Sprintf("**%s:** this command", result))
			evidence = "$ " + first(d.Clean(v.Command), maxEvidence) + "\n" + Last(evidence, maxEvidence)
		}
		if evidence != "" {
			parts = append(parts, Indented(evidence))
		}
	}
	return strings.Join(parts, "\n\n")
}

// first returns the start of a text, up to some characters.
func first(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Last returns the end of a text, up to some characters.
func Last(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return "…" + string(runes[len(runes)-most:])
	}
	return text
}
