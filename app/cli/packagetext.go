package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
)

const skipped = string(model.CollisionSkip)

func changesAnything(r pack.Imported) bool {
	return r.Company.Action != skipped || slices.ContainsFunc(r.Items, func(item model.Arrived) bool { return item.Action != skipped })
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// tally counts the items with some actions by their kinds, such as "5 agents, 1 team".
func tally(items []model.Arrived, actions ...string) string {
	var kinds []string
	counts := map[string]int{}
	for _, item := range items {
		if slices.Contains(actions, item.Action) {
			counts[item.Kind]++
			if counts[item.Kind] == 1 {
				kinds = append(kinds, item.Kind)
			}
		}
	}
	for i, kind := range kinds {
		kinds[i] = count(counts[kind], kind)
	}
	return strings.Join(kinds, ", ")
}

// packageTotals takes the words for adding, replacing and skipping.
func packageTotals(r pack.Imported, add, replace, skip string) string {
	var lines []string
	if added := tally(r.Items, "add", "rename"); added != "" {
		lines = append(lines, add+" "+added+".")
	}
	if replaced := tally(r.Items, "replace"); replaced != "" {
		lines = append(lines, replace+" "+replaced+".")
	}
	if kept := tally(r.Items, skipped); kept != "" {
		lines = append(lines, skip+" "+kept+" that the company has already. --on-collision takes rename or replace.")
	}
	return strings.Join(lines, "\n")
}

func destinationOf(r pack.Imported) string {
	if r.Company.Action == "add" || r.Company.As != "" {
		return "the new company " + cmp.Or(r.Company.As, r.Company.Name)
	}
	return "the company " + r.Company.Name
}

// packagePreview lists every collision, and the first few of what is simply added.
func packagePreview(r pack.Imported) string {
	const most = 12
	rows, listed := [][]string{{"ACTION", "KIND", "NAME", "DETAIL"}}, map[string]int{}
	for i, item := range r.Items {
		if item.As != "" {
			item.Detail = strings.TrimSuffix("as "+item.As+", "+item.Detail, ", ")
		}
		if item.Action == "add" {
			listed[item.Kind]++
		}
		if item.Action != "add" || listed[item.Kind] <= most {
			rows = append(rows, []string{item.Action, item.Kind, item.Name, terminal.Line(item.Detail, 100)})
		}
		if more := listed[item.Kind] - most; more > 0 && (i+1 == len(r.Items) || r.Items[i+1].Kind != item.Kind) {
			rows = append(rows, []string{"add", item.Kind, fmt.Sprintf("… and %d more", more), ""})
		}
	}
	about := strings.TrimSpace(terminal.Line(r.Description, 300) + "\n" + terminal.Line(r.Credit, 300))
	totals := "Into " + destinationOf(r) + ":\n" + cmp.Or(packageTotals(r, "Adds", "Replaces", "Skips"), "Adds nothing else.")
	if r.Folder != "" {
		totals += "\nThe new agents work in " + r.Folder + "."
	}
	return paragraphs(about, strings.TrimSpace(terminal.Table(rows)), packageNotes(r), totals)
}

// packageNotes are the warnings, and the variables that are asked for.
func packageNotes(r pack.Imported) string {
	const most = 20
	var warnings, variables []string
	for _, warning := range r.Warnings[:min(len(r.Warnings), most)] {
		warnings = append(warnings, "Note: "+terminal.Line(warning, 600))
	}
	if len(r.Warnings) > most {
		warnings = append(warnings, fmt.Sprintf("There are %d more notes, which --dry-run --json lists.", len(r.Warnings)-most))
	}
	for _, v := range r.Variables {
		need := map[bool]string{true: "required", false: "optional"}[v.Required]
		variables = append(variables, terminal.Line(fmt.Sprintf("%s, %s, for %s", v.Name, need, cmp.Or(strings.Join(v.Agents, ", "), "the company")), 200))
	}
	if len(variables) > 0 {
		variables = slices.Insert(variables, 0, `It asks for secrets and brings none. "agentco secret set" and "agentco secret bind" give them:`)
	}
	return paragraphs(strings.Join(warnings, "\n"), strings.Join(variables, "\n  "))
}

// packageOutcome ends with the commands that start the work.
func packageOutcome(r pack.Imported) string {
	totals := packageTotals(r, "Added", "Replaced", "Skipped")
	if !changesAnything(r) {
		return "Nothing is new for " + destinationOf(r) + ".\n" + totals
	}
	within := " --company " + argument(cmp.Or(r.Company.As, r.Company.Name), r.Company.ID)
	var rows [][]string
	hint := func(kind, what string, command func(item model.Arrived, name string) string) {
		if at := slices.IndexFunc(r.Items, func(item model.Arrived) bool {
			return item.Kind == kind && item.Action != skipped && (kind != "task" || strings.HasSuffix(item.Detail, string(model.TaskBacklog)))
		}); at >= 0 {
			item := r.Items[at]
			rows = append(rows, []string{what, "agentco " + command(item, argument(cmp.Or(item.As, item.Name), item.ID))})
		}
	}
	if r.Folder == "" && r.Company.Action != skipped {
		rows = append(rows, []string{"give the agents a folder", "agentco workspace add . --primary" + within})
	}
	hint("task", "start a task", func(task model.Arrived, _ string) string {
		key, _, _ := strings.Cut(task.Detail, ",")
		return "task edit " + key + " --status todo"
	})
	hint("goal", "launch a goal", func(_ model.Arrived, name string) string { return "goal launch " + name + within })
	hint("routine", "switch a routine on", func(_ model.Arrived, name string) string {
		return "routine edit " + name + " --status active" + within
	})
	hint("agent", "give an agent work", func(_ model.Arrived, name string) string { return `task add "TITLE" --assignee ` + name + within })
	rows = append(rows, []string{"look around", "agentco open"})
	steps := "  " + strings.ReplaceAll(strings.TrimSpace(terminal.Table(rows)), "\n", "\n  ")
	return paragraphs(strings.TrimSpace("Imported into "+destinationOf(r)+". "+terminal.Line(r.Credit, 300))+"\n"+totals, "Nothing has started. To go on:\n"+steps)
}
