package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/pack/taskfile"
)

// previewText shows the mapping, the first tasks, and the sums.
func previewText(r taskfile.Report, company string) string {
	const shownTasks = 10
	kind := map[taskfile.Format]string{taskfile.CSV: "CSV", taskfile.JSON: "JSON", taskfile.Markdown: "a markdown checklist"}[r.Format]
	switch r.Source {
	case "":
	case taskfile.FrontMatter:
		kind = "markdown with a task's fields in its front matter"
	default:
		kind += " from " + r.Source
	}
	columns, values, tasks := [][]string{{"COLUMN", "BECOMES", "FIRST VALUE"}}, [][]string{{"FIELD", "VALUE", "TASKS", "BECOMES"}}, [][]string{{"LINE", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE"}}
	var ignored []string
	for _, column := range r.Columns {
		switch {
		case column.Sample == "":
		case column.Field == taskfile.Ignore && r.Problem == "":
			ignored = append(ignored, column.Name)
		default:
			columns = append(columns, []string{column.Name, string(column.Field), column.Sample})
		}
	}
	for _, value := range r.Values {
		to := cmp.Or(value.To, "no agent")
		if !value.Known {
			to += " (unknown; " + flagFor(value) + " sets it)"
		}
		values = append(values, []string{string(value.Field), value.Text, strconv.Itoa(value.Count), to})
	}
	for _, row := range r.Rows[:min(r.New, shownTasks)] {
		if row.Parent != "" {
			row.Title += " (under " + row.Parent + ")"
		}
		tasks = append(tasks, []string{strconv.Itoa(row.Line), string(row.Status), string(row.Priority), row.Assignee, row.Title})
	}
	table := func(rows [][]string, after string) string {
		if len(rows) == 1 {
			return ""
		}
		return terminal.Table(rows) + after + "\n"
	}
	var leftOut, more string
	if len(ignored) > 0 {
		leftOut = "Left out: " + strings.Join(ignored, ", ") + ".\n"
	}
	if r.New > shownTasks {
		more = fmt.Sprintf("And %d more.\n", r.New-shownTasks)
	}
	text := "The file is " + kind + ".\n\n" + table(columns, leftOut) + table(values, "") + table(tasks, more)
	if r.Problem != "" {
		return text
	}
	if len(r.Notes) > 0 {
		text += strings.Join(r.Notes, "\n") + "\n\n"
	}
	if skipped := skippedText(r); skipped != "" {
		text += skipped + "\n\n"
	}
	return text + company + " would get " + count(r.New, "new task") + besides(r)
}

// skippedText names the rows that are not imported, each with the task that it is taken for.
func skippedText(r taskfile.Report) string {
	const most = 50
	if len(r.Skipped) == 0 {
		return ""
	}
	rows := [][]string{{"LINE", "ALREADY THERE AS", "BY ITS", "TITLE"}}
	for _, row := range r.Skipped[:min(len(r.Skipped), most)] {
		rows = append(rows, []string{strconv.Itoa(row.Line), row.Key, row.MatchedBy, row.Title})
	}
	text := strings.TrimSpace(terminal.Table(rows))
	if len(r.Skipped) > most {
		text += fmt.Sprintf("\nAnd %d more, which --json lists.", len(r.Skipped)-most)
	}
	return text
}

func flagFor(value taskfile.Value) string {
	switch value.Field {
	case taskfile.Reviewer:
		return "--assignee"
	case taskfile.Resolution:
		return "--status"
	default:
		return "--" + string(value.Field)
	}
}

// besides ends a sentence about the new tasks.
func besides(r taskfile.Report) (text string) {
	if len(r.Projects) > 0 {
		text = fmt.Sprintf(", and %s: %s", count(len(r.Projects), "new project"), terminal.Fit(strings.Join(r.Projects, ", "), previewWidth))
	}
	if r.Existing > 0 {
		text += fmt.Sprintf(". Already there, and left alone: %d", r.Existing)
	}
	return text + "."
}

func importedText(r taskfile.Report) string {
	text := "Imported " + count(r.New, "task")
	switch {
	case r.New == 1:
		text += " (" + r.FirstKey + ")"
	case r.New > 1:
		text += " (" + r.FirstKey + " to " + r.LastKey + ")"
	}
	return text + besides(r)
}

// unknownValues tells one who skipped the preview what it would have marked.
func unknownValues(r taskfile.Report) (lines []string) {
	for _, value := range r.Values {
		if !value.Known && r.New > 0 {
			lines = append(lines, fmt.Sprintf("The %s %q is unknown, and became %s for %s.", value.Field, value.Text, cmp.Or(value.To, "no agent"), count(value.Count, "task")))
		}
	}
	return lines
}
