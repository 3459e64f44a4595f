package sessions

import (
	"fmt"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// MaxHandoff is the size that a handoff stays under, in bytes.
const MaxHandoff = 8000

// Changes are the files that the work on a task has changed.
type Changes struct {
	// Files each read as a status and a path, such as "modified" and "a.go".
	Files []ChangedFile
	// Unknown says why there is no list, if there is none.
	Unknown string
}

// ChangedFile is one of Changes.
type ChangedFile struct {
	Status, Path string
	// From is the former path of a renamed file.
	From string
	// Patch is only for a reviewer.
	Patch string
}

// section is a list of details that gives up its oldest when space runs out.
type section struct {
	heading string
	items   []string
	// keep is how many items outlast the details of every other section.
	keep, dropped int
}

// Handoff returns the markdown from which any agent can carry a task on.
func Handoff(past model.HandoffFacts, changes Changes) string {
	work, faults := stepsOf(past.Steps)
	sections := []*section{
		{heading: "Acceptance criteria", items: criteriaOf(past.Task.Criteria, 300), keep: model.MaxCriteria},
		{heading: "What was done", items: work, keep: 8},
		{heading: "Errors", items: faults, keep: 3},
		{heading: "Decisions and comments", items: commentsOf(past.Comments), keep: 5},
		{heading: "Files changed", items: filesOf(changes), keep: 30},
		{heading: "Tool calls whose effect is unknown", items: callsOf(past.UnknownCalls), keep: 20},
	}
	for {
		markdown := render(past, sections)
		if len(markdown) < MaxHandoff || !dropOldest(sections) {
			return clip(markdown, MaxHandoff-1)
		}
	}
}

// dropOldest drops one detail: from the first section that is over what it
// keeps, or else from the one that takes the most room.
func dropOldest(sections []*section) bool {
	var victim *section
	for _, s := range sections {
		if len(s.items) > s.keep {
			victim = s
			break
		}
		if victim == nil || s.size() > victim.size() {
			victim = s
		}
	}
	if len(victim.items) == 0 {
		return false
	}
	victim.items, victim.dropped = victim.items[1:], victim.dropped+1
	return true
}

func (s *section) size() int { return len(strings.Join(s.items, "")) }

func render(past model.HandoffFacts, sections []*section) string {
	var p page
	p.add("# Session Handoff")
	if past.Task.Key == "" {
		p.add("This was a reply, with no task. Its conversation has all that another needs.")
	} else {
		p.add("## Task\n\n%s: %s", past.Task.Key, line(past.Task.Title, 300))
	}
	p.addIf("", clip(quote(clip(past.Task.Description, 1500)), 1500))
	if past.Project != nil {
		p.add("Project: %s", line(past.Project.Name, 150))
	}
	if past.Goal != nil {
		p.add("Goal: %s", line(past.Goal.Title, 200))
	}
	p.add("Folder: %s", code(past.Run.Folder, 300))
	p.add("## Why the last run ended\n\n%s", ending(past.Run))
	if stderr := past.Run.Stderr; stderr != "" {
		p.add("The end of its standard error: %s", code(strings.ToValidUTF8(stderr[max(0, len(stderr)-400):], ""), 400))
	}
	for _, s := range sections {
		items := s.items
		if s.dropped > 0 {
			items = append([]string{fmt.Sprintf("(%d more are left out)", s.dropped)}, items...)
		}
		p.list(s.heading, items)
	}
	p.add("%s", stats(past))
	return p.String()
}

func ending(run model.Run) string {
	who := fmt.Sprintf("The run of %s (%s)", line(run.AgentName, 100), run.ConnectorID)
	if run.Reason == nil && run.Obstacle != "" {
		return who + " reported that it cannot go on: " + line(run.Obstacle, 1000)
	}
	if run.Reason == nil {
		return who + " succeeded. Its conversation is not being resumed."
	}
	return fmt.Sprintf("%s ended as %s (`%s`). %s", who, run.Status, *run.Reason, line(run.Detail, 600))
}

func stepsOf(events []model.Event) (work, faults []string) {
	for _, event := range events {
		switch {
		case strings.TrimSpace(event.Text) == "":
		case event.Type == model.EventText:
			work = append(work, "Said: "+line(event.Text, 500))
		case event.Type == model.EventToolCall:
			work = append(work, "Called "+call(event))
		default:
			faults = append(faults, line(event.Text, 300))
		}
	}
	if len(work) == 0 {
		work = []string{"Nothing was recorded."}
	}
	return work, faults
}

func call(event model.Event) string {
	tool := "a tool"
	if event.Tool != nil {
		tool = line(*event.Tool, 60)
	}
	if event.Text == "" {
		return tool
	}
	return tool + ": " + code(event.Text, 240)
}

func callsOf(events []model.Event) (items []string) {
	for _, event := range events {
		items = append(items, call(event)+" was cut off. Check what it did before you repeat it.")
	}
	return items
}

func commentsOf(comments []model.Comment) (items []string) {
	for _, comment := range comments {
		items = append(items, line(comment.AuthorName, 60)+placeOf(comment)+": "+line(comment.Body, 400))
	}
	return items
}

// maxFiles is more than a handoff has room for.
const maxFiles = 200

func filesOf(changes Changes) (items []string) {
	switch {
	case changes.Unknown != "":
		return []string{"Unknown: " + line(changes.Unknown, 200) + "."}
	case len(changes.Files) == 0:
		return []string{"None."}
	}
	for _, file := range changes.Files[:min(len(changes.Files), maxFiles)] {
		status := file.Status
		if file.From != "" {
			status += " from " + code(file.From, 200)
		}
		items = append(items, code(file.Path, 200)+" ("+status+")")
	}
	if more := len(changes.Files) - maxFiles; more > 0 {
		items = append(items, fmt.Sprintf("And %d further files: see `git status`.", more))
	}
	return items
}

func stats(past model.HandoffFacts) string {
	tokens := fmt.Sprintf("%d tokens reported", past.Session.TokenCount)
	if past.Session.TokenCount == 0 {
		tokens = "tokens unknown"
	}
	runs := "runs"
	if past.Session.RunCount == 1 {
		runs = "run"
	}
	return fmt.Sprintf("Session stats: %d %s, %s, started %s.", past.Session.RunCount, runs, tokens,
		past.Session.CreatedAt.Time().Format("2006-01-02 15:04 MST"))
}
