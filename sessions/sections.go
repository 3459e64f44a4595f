package sessions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// The most bytes that a prompt has of one text.
const (
	// maxDescription is for the task itself, of which as little as possible may be lost.
	maxDescription  = 1 << 20
	maxInstructions = 128 << 10
	// maxBackground is for what surrounds the task, such as a mission or a project's description.
	maxBackground = 16 << 10
	// maxCriterion has room for the longest command.
	maxCriterion = 8 << 10
	maxName      = 2000
)

func (p *page) introduce(a model.Assignment) {
	p.add("%s", line(introduction(a), maxName))
	p.addIf("The company's mission:\n", excerpt(a.Company.Mission, maxBackground))
	p.addIf("Your capabilities:\n", excerpt(a.Agent.Capabilities, maxBackground))
	p.addIf("# Your instructions\n\n", excerpt(a.Agent.Instructions, maxInstructions))
	var team []string
	for _, member := range a.Team {
		team = append(team, line(strings.Join(slices.DeleteFunc([]string{member.Name, member.Job, member.Capabilities}, func(s string) bool { return s == "" }), ": "), 300))
	}
	p.list("Who reports to you", team)
}

// speaker names an author so that no agent's name can pass for the person or for Agentco.
func speaker(author model.Actor, name string) string {
	switch author {
	case model.User:
		return "the person"
	case model.System:
		return "Agentco"
	}
	if strings.HasPrefix(string(author), model.GitHubActorPrefix) {
		return "GitHub user " + line(name, 100)
	}
	return "agent " + line(name, 100)
}

// placeOf says which lines of the diff a comment is on, if any.
func placeOf(comment model.Comment) (place string) {
	if comment.Path != "" {
		place = ", on " + code(comment.Path, 300)
	}
	if comment.EndLine > 0 {
		place += fmt.Sprintf(" lines %d to %d", comment.Line, comment.EndLine)
	} else if comment.Line > 0 {
		place += fmt.Sprintf(" line %d", comment.Line)
	}
	if strings.TrimSpace(comment.Quote) != "" {
		place += " (" + code(comment.Quote, 200) + ")"
	}
	return place
}

func criteriaOf(criteria []model.Criterion, limit int) (items []string) {
	for _, criterion := range criteria {
		switch {
		case strings.Contains(criterion.Command, "\n"):
			// On one line it would be another command.
			items = append(items, "This script exits 0:\n\n"+block(block(clip(criterion.Command, limit))))
		case criterion.Command != "":
			items = append(items, "This command exits 0: "+code(criterion.Command, limit))
		default:
			items = append(items, line(criterion.Text, limit))
		}
	}
	return items
}

func introduction(a model.Assignment) string {
	parts := []string{"You are " + a.Agent.Name}
	if a.Agent.Title != "" {
		parts = append(parts, a.Agent.Title)
	}
	text := strings.Join(parts, ", ") + " at " + a.Company.Name + "."
	if a.Agent.Role != "" {
		text += " Your role: " + a.Agent.Role + "."
	}
	if a.Manager != nil {
		text += " You report to " + a.Manager.Name + "."
	}
	return text
}
