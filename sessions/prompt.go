package sessions

import (
	"fmt"
	"strings"

	"github.com/agentco/agentco/db"
)

// Prompt returns what a run's agent is told. It is whole on a resumed session
// too, because CLIs ignore new system text there and the task may have changed.
func Prompt(a db.Assignment, handoff string) string {
	var p page
	p.add("%s", introduction(a))
	p.addIf("The company's mission: ", a.Company.Mission)
	p.addIf("Your capabilities: ", a.Agent.Capabilities)
	p.addIf("# Your instructions\n\n", a.Agent.Instructions)

	p.add("# Task %s: %s", a.Task.Key, a.Task.Title)
	p.addIf("", a.Task.Description)
	if a.Parent != nil {
		p.add("This is a subtask of %s: %s", a.Parent.Key, a.Parent.Title)
	}
	if a.Project != nil {
		p.add("## Project: %s", a.Project.Name)
		p.addIf("", a.Project.Description)
	}
	if a.Goal != nil {
		p.add("## Goal: %s", a.Goal.Title)
		p.addIf("", a.Goal.Description)
	}
	p.list("Related tasks", related(a.Related))
	if len(a.Comments) > 0 {
		p.add("## New comments")
	}
	for _, comment := range a.Comments {
		p.add("From %s:\n%s", comment.AuthorName, quote(comment.Body))
	}
	if handoff != "" {
		p.add("This task has been worked on before. Carry on from the handoff below, and do not redo what is done.")
		p.addIf("", handoff)
	}
	p.add("Work in the current folder. Nobody can answer a question during this run. When you have finished, end with a short summary of what you did.")
	return p.String()
}

func introduction(a db.Assignment) string {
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

func related(tasks []db.RelatedTask) (items []string) {
	for _, task := range tasks {
		item := fmt.Sprintf("%s %s (%s): %s", task.Relation, task.Key, task.Status, task.Title)
		if task.Result != "" {
			item += ". Result: " + line(task.Result, 2000)
		}
		items = append(items, item)
	}
	return items
}
