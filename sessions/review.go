package sessions

import (
	"fmt"

	"github.com/agentco/agentco/db/model"
)

// ReviewPrompt returns what a reviewer is told. It has the diff, since a reviewer can run no command.
func ReviewPrompt(a model.Assignment, changes Changes) string {
	var p page
	p.introduce(a)
	p.howToReview(a)
	p.notes(a.Notes)
	p.add("# Review of %s: %s", a.Task.Key, line(a.Task.Title, maxName))
	p.addIf("## The task\n\n", excerpt(a.Task.Description, maxDescription))
	p.earlierRounds(a)
	p.addIf("## What "+line(a.Submission.AgentName, 100)+" says of the work\n\n", excerpt(a.Submission.Summary, maxComment))
	var artifacts, results, criteria []string
	for _, artifact := range a.Submission.Artifacts {
		artifacts = append(artifacts, code(artifact.Path+artifact.URL, 500)+" "+line(artifact.Description, 500))
	}
	p.list("Artifacts", artifacts)
	p.list("Files changed", filesOf(changes))
	for _, file := range changes.Files {
		p.addIf("", patchOf(file))
	}
	p.add("A change that is large or binary is shown in part or not at all. Read its file.")
	for _, v := range a.Review.Verdicts {
		if v.Command == "" {
			criteria = append(criteria, fmt.Sprintf("Criterion %d: %s", v.Number, line(v.Text, maxCriterion)))
		} else {
			results = append(results, code(v.Command, 500)+outcomeOf(v)+": "+line(v.Evidence, 1000))
		}
	}
	p.add("# This run")
	p.limits(a)
	p.list("Commands that have been run, and need no verdict", results)
	p.list("Criteria to judge", criteria)
	return p.String()
}

// howToReview is the same for all of an agent's reviews in a workspace.
func (p *page) howToReview(a model.Assignment) {
	p.add("# How to review")
	p.add("Another agent has done the task below, and the current folder holds exactly its work. Judge that work by what you find in the files, not by what its author says. Change nothing.")
	p.add("Call the tool `report_review` once, with a verdict and its evidence for each criterion to judge, by its number. " +
		"The evidence of a failure is what the author is told, so name all that is wrong, and where. A review that is not reported that way does not count.")
	p.inviteNotes(a)
	p.sandbox(a)
}

func outcomeOf(v model.Verdict) string {
	switch {
	case v.Passed == nil:
		return ""
	case *v.Passed:
		return " passed"
	default:
		return " failed"
	}
}

func patchOf(file ChangedFile) string {
	if file.Patch == "" {
		return ""
	}
	return "The change to " + code(file.Path, 500) + ":\n\n" + block(file.Patch)
}
