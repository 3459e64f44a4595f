package sessions

import (
	"fmt"

	"github.com/agentco/agentco/db/model"
)

// ReviewPrompt returns what a reviewer is told. It has the diff, since a reviewer can run no command.
func ReviewPrompt(a model.Assignment, changes Changes) string {
	var p page
	p.introduce(a)
	p.add("# Review of %s: %s", a.Task.Key, a.Task.Title)
	p.add("Another agent has done this task, and the current folder holds exactly its work. Judge that work by what you find in the files, not by what its author says. Change nothing.")
	p.addIf("## The task\n\n", quote(a.Task.Description))
	p.comments("Comments", a.Comments)
	p.addIf("## What "+a.Submission.AgentName+" says of the work\n\n", quote(a.Submission.Summary))
	var artifacts, results, criteria []string
	for _, artifact := range a.Submission.Artifacts {
		artifacts = append(artifacts, code(artifact.Path+artifact.URL, 500)+" "+line(artifact.Description, 500))
	}
	p.list("Artifacts", artifacts)
	p.list("Files changed", filesOf(changes))
	for _, file := range changes.Files {
		p.addIf("", patchOf(file))
	}
	for _, v := range a.Review.Verdicts {
		if v.Command == "" {
			criteria = append(criteria, fmt.Sprintf("Criterion %d: %s", v.Number, line(v.Text, len(v.Text))))
		} else {
			results = append(results, code(v.Command, 500)+": "+line(v.Evidence, 1000))
		}
	}
	p.list("Commands that have been run, and need no verdict", results)
	p.list("Criteria to judge", criteria)
	p.add("Call the tool `report_review` once, with a verdict and its evidence for each criterion to judge, by its number. A review that is not reported that way does not count.")
	return p.String()
}

func patchOf(file ChangedFile) string {
	if file.Patch == "" {
		return ""
	}
	return "The change to " + code(file.Path, 500) + ":\n\n" + block(file.Patch)
}
