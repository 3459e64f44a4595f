package importer

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ExportTasks returns a company's tasks as they are at one moment, oldest first. No statuses means all.
func (s *Store) ExportTasks(ctx context.Context, companyID string, statuses []model.TaskStatus, withComments bool) ([]model.ExportedTask, error) {
	f := sqlite.AndOneOf(db.InCompany(companyID), "r.status", statuses)
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.ExportedTask, error) {
		return sqlite.All[model.ExportedTask](t, `SELECT r.id, r.key, r.title, r.status, r.priority, r.description, r.created_at, r.updated_at,
			coalesce((SELECT name FROM agents WHERE id = r.assignee_agent_id), '') AS assignee,
			coalesce((SELECT name FROM agents WHERE id = r.reviewer_agent_id), '') AS reviewer,
			coalesce((SELECT name FROM projects WHERE id = r.project_id), '') AS project,
			coalesce((SELECT key FROM tasks WHERE id = r.parent_id), '') AS parent,
			(SELECT json_group_array(key ORDER BY seq) FROM blockers JOIN tasks ON id = blocker_id WHERE task_id = r.id) AS blocked_by,
			(SELECT json_group_array(value ->> 'text') FROM json_each(r.criteria) WHERE value ->> 'text' <> '') AS criteria,
			(SELECT json_group_array(value ->> 'command') FROM json_each(r.criteria) WHERE value ->> 'command' <> '') AS criterion_commands,
			(SELECT json_group_array(json_object('author', author_name, 'createdAt', created_at, 'body', body) ORDER BY seq)
				FROM comments WHERE ? AND task_id = r.id) AS comments
			FROM tasks r WHERE `+strings.Join(f.Conditions, " AND ")+" ORDER BY r.seq", append([]any{withComments}, f.Args...)...)
	})
}
