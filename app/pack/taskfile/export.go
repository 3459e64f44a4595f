package taskfile

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"strings"

	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/model"
)

// Export returns a company's tasks, or those with some statuses, as a file that Import reads. Only JSON has their comments.
func Export(ctx context.Context, store *importer.Store, companyID string, format Format, statuses []model.TaskStatus) ([]byte, error) {
	tasks, err := store.ExportTasks(ctx, companyID, statuses, format == JSON)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if format == JSON {
		encoder := json.NewEncoder(&file)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(tasks)
		return file.Bytes(), err
	}
	rows := [][]string{{
		"key", "title", "status", "priority", "assignee", "reviewer", "project", "parent", "blocked_by",
		"description", "criteria", "criterion_commands", "created_at", "updated_at", "id",
	}}
	for _, t := range tasks {
		cells := []string{
			t.Key, t.Title, string(t.Status), string(t.Priority), t.Assignee, t.Reviewer, t.Project, t.Parent, strings.Join(t.BlockedBy, ", "),
			t.Description, strings.Join(t.Criteria, "\n"), strings.Join(t.CriterionCommands, "\n"), string(t.CreatedAt), string(t.UpdatedAt), t.ID,
		}
		for i := range cells {
			cells[i] = TextCell(cells[i])
		}
		rows = append(rows, cells)
	}
	err = csv.NewWriter(&file).WriteAll(rows)
	return file.Bytes(), err
}
