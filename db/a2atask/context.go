package a2atask

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var conversations = db.NewTable[model.Conversation]("tasks", "context", `
	SELECT r.seq, r.id, r.company_id, r.agent_id, r.task_count, r.updated_at, opening.title, opening.created_at, latest.key AS last_task_key
	FROM (SELECT context_id AS id, context_agent_id AS agent_id, company_id, min(seq) AS first_seq, max(seq) AS seq,
			max(updated_at) AS updated_at, count(*) AS task_count
		FROM tasks WHERE context_id IS NOT NULL GROUP BY context_id, context_agent_id, company_id) r
	JOIN tasks opening ON opening.seq = r.first_seq JOIN tasks latest ON latest.seq = r.seq`)

// Conversations lists the contexts, of one company or agent or of all, the one with the newest task first.
func (s *Store) Conversations(ctx context.Context, companyID, agentID string, page model.Page) (model.List[model.Conversation], error) {
	return conversations.Page(ctx, s.core, sqlite.Filter{NewestFirst: true}.And("r.company_id = ?", companyID).And("r.agent_id = ?", agentID), page)
}

// ContextTasks returns the tasks of a context, oldest first.
func (s *Store) ContextTasks(ctx context.Context, contextID string) ([]model.Task, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Task, error) { return contextTasks(t, contextID) })
}

func contextTasks(t *db.Tx, contextID string) ([]model.Task, error) {
	return db.Tasks.Where(t, "r.context_id = ? ORDER BY r.seq", contextID)
}

// StopContext cancels all that is under way or waits in a context.
func (s *Store) StopContext(ctx context.Context, contextID string) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		found, err := contextTasks(t, contextID)
		if err != nil {
			return err
		}
		for _, task := range found {
			if err := stopTask(t, task); err != nil {
				return err
			}
		}
		return nil
	})
}

// stopTask cancels a task that waits or is being worked on. Of any other it stops only the reply runs.
func stopTask(t *db.Tx, task model.Task) error {
	if task.Status == model.TaskTodo || task.OperationID != nil {
		return cancel(t, task)
	}
	return t.StopReplies(task.ID)
}

// RemoveContext deletes all tasks of a context, or none if one is being worked on.
func (s *Store) RemoveContext(ctx context.Context, contextID string) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		found, err := contextTasks(t, contextID)
		if err != nil {
			return err
		}
		for _, task := range found {
			if err := t.RemoveTask(task); err != nil {
				return err
			}
		}
		return nil
	})
}
