package sessions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

func (p *page) introduce(a model.Assignment) {
	p.add("%s", introduction(a))
	p.addIf("The company's mission: ", a.Company.Mission)
	p.addIf("Your capabilities: ", a.Agent.Capabilities)
	p.addIf("# Your instructions\n\n", a.Agent.Instructions)
	var team []string
	for _, member := range a.Team {
		team = append(team, line(strings.Join(slices.DeleteFunc([]string{member.Name, member.Job, member.Capabilities}, func(s string) bool { return s == "" }), ": "), 300))
	}
	p.list("Who reports to you", team)
}

func (p *page) comments(heading string, comments []model.Comment) {
	if len(comments) > 0 {
		p.add("## %s", heading)
	}
	for _, comment := range comments {
		p.add("From %s%s:\n%s", comment.AuthorName, placeOf(comment), quote(comment.Body))
	}
}

// placeOf says which line of the diff a comment is on, if any.
func placeOf(comment model.Comment) (place string) {
	if comment.Path != "" {
		place = ", on " + code(comment.Path, 300)
	}
	if comment.Line > 0 {
		place += fmt.Sprintf(" line %d", comment.Line)
	}
	if strings.TrimSpace(comment.Quote) != "" {
		place += " (" + code(comment.Quote, 200) + ")"
	}
	return place
}

func criteriaOf(criteria []model.Criterion, limit int) (items []string) {
	for _, criterion := range criteria {
		if criterion.Command != "" {
			items = append(items, "This command exits 0: "+code(criterion.Command, limit))
		} else {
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

func related(tasks []model.RelatedTask) (items []string) {
	for _, task := range tasks {
		item := fmt.Sprintf("%s %s (%s): %s", task.Relation, task.Key, task.Status, task.Title)
		if task.Result != "" {
			item += ". Result: " + line(task.Result, 2000)
		}
		items = append(items, item)
	}
	return items
}
