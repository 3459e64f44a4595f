package importer

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ImportTarget returns what ImportTasks would plan against.
func (s *Store) ImportTarget(ctx context.Context, companyID string) (model.ImportTarget, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.ImportTarget, error) { return readImportTarget(t, companyID) })
}

func readImportTarget(t *db.Tx, companyID string) (target model.ImportTarget, err error) {
	rows, err := sqlite.All[struct {
		model.KnownTask
		Source string
	}](t, `SELECT id, key, title, coalesce(parent_id, '') AS parent_id, coalesce(source, '{}') AS source,
		coalesce((SELECT name FROM projects WHERE id = r.project_id), '') AS project,
		(SELECT json_group_array(blocker_id) FROM blockers WHERE task_id = r.id) AS blocker_ids
		FROM tasks r LEFT JOIN task_sources ON task_id = r.id WHERE company_id = ? ORDER BY seq`, companyID)
	if err != nil {
		return target, err
	}
	for _, row := range rows {
		if err := json.Unmarshal([]byte(row.Source), &row.TaskSource); err != nil {
			return target, err
		}
		target.Tasks = append(target.Tasks, row.KnownTask)
	}
	target.Agents, err = sqlite.All[model.Named](t, "SELECT id, name FROM agents WHERE company_id = ? AND status NOT IN ('terminated', 'pending_approval') ORDER BY seq", companyID)
	if err != nil {
		return target, err
	}
	target.Projects, err = sqlite.All[model.Named](t, "SELECT id, name FROM projects WHERE company_id = ? ORDER BY seq", companyID)
	return target, err
}

// ImportTasks stores what plan makes of the company as it is, all or nothing, and returns the new
// tasks' keys. It wakes nobody, and writes one event for all the tasks.
func (s *Store) ImportTasks(ctx context.Context, companyID string, plan func(model.ImportTarget) (model.TaskImport, error)) ([]string, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) ([]string, error) {
		if _, err := db.Companies.Get(t, companyID); err != nil {
			return nil, err
		}
		target, err := readImportTarget(t, companyID)
		if err != nil {
			return nil, err
		}
		planned, err := plan(target)
		if err != nil {
			return nil, err
		}
		if err := addProjects(t, companyID, planned.Projects); err != nil {
			return nil, err
		}
		keys, err := addTasks(t, companyID, planned.Tasks)
		if err != nil {
			return nil, err
		}
		if err := t.FollowImport(planned.Tasks); err != nil {
			return nil, err
		}
		return keys, t.Exec("INSERT OR REPLACE INTO task_sources SELECT key, value FROM json_each(?) WHERE type = 'object'", model.PayloadOf(planned.Sources))
	})
}

func addProjects(t *db.Tx, companyID string, added []model.Named) error {
	for _, project := range added {
		values := sqlite.ColumnsOf(model.ProjectFields{Name: project.Name, Status: model.ProjectPlanned}).With("company_id", companyID).With("id", project.ID)
		if _, err := db.Projects.Save(t, "", values, "Project "+project.Name, model.OfCompany(companyID)); err != nil {
			return err
		}
	}
	return nil
}

// addTasks uses one statement for each table, since the search index is flushed after every statement.
func addTasks(t *db.Tx, companyID string, added []model.ImportedTask) ([]string, error) {
	if len(added) == 0 {
		return nil, nil
	}
	last, err := sqlite.Scalar[struct {
		Prefix string
		Number int
	}](t, "UPDATE companies SET last_task_number = last_task_number + ? WHERE id = ? RETURNING key_prefix AS prefix, last_task_number AS number", len(added), companyID)
	if err != nil {
		return nil, err
	}
	keys, rows, blockers, remarks := []string{}, [][]any{}, [][2]string{}, [][3]string{}
	for i, task := range added {
		keys = append(keys, fmt.Sprintf("%s-%d", last.Prefix, last.Number-len(added)+i+1))
		if task.WouldStart() {
			return nil, fmt.Errorf("imported task %q would start by itself", task.Title)
		}
		rows = append(rows, []any{
			task.ID, keys[i], task.Title, task.Description, task.Status, task.Priority, model.OrNil(task.ProjectID), model.OrNil(task.ParentID),
			model.OrNil(task.AssigneeID), model.OrNil(task.ReviewerID), append([]model.Criterion{}, task.Criteria...),
		})
		for _, id := range task.BlockerIDs {
			blockers = append(blockers, [2]string{task.ID, id})
		}
		for _, body := range task.Comments {
			remarks = append(remarks, [3]string{sqlite.NewID(), task.ID, body})
		}
	}
	text := keys[0] + " was imported"
	if len(keys) > 1 {
		text = fmt.Sprintf("%d tasks were imported: %s to %s", len(keys), keys[0], keys[len(keys)-1])
	}
	if err := t.Exec(`INSERT INTO tasks (id, key, title, description, status, priority, project_id, parent_id, assignee_agent_id, reviewer_agent_id,
					criteria, blocked_reason, company_id, created_by, created_at, updated_at, title_parts, description_parts)
				SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8, value ->> 9,
					value -> 10, iif(value ->> 4 = 'blocked', 'It was blocked in the file that it was imported from. Resume it to carry on.', NULL), ?2, ?3, ?4, ?4,
					name_parts(value ->> 2), name_parts(value ->> 3)
				FROM json_each(?1)`, model.PayloadOf(rows), companyID, t.Actor, t.Now); err != nil {
		return keys, err
	}
	if err := t.Exec("INSERT INTO blockers SELECT value ->> 0, value ->> 1 FROM json_each(?)", model.PayloadOf(blockers)); err != nil {
		return keys, err
	}
	if err := t.Exec(`INSERT INTO comments (id, task_id, body, body_parts, company_id, author, author_name, created_at, updated_at)
				SELECT value ->> 0, value ->> 1, value ->> 2, name_parts(value ->> 2), ?2, ?3, ?3, ?4, ?4 FROM json_each(?1)`, model.PayloadOf(remarks), companyID, model.System, t.Now); err != nil {
		return keys, err
	}
	return keys, t.Announce("tasks", companyID, "imported", text, model.OfCompany(companyID))
}
