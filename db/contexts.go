package db

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var conversations = newTable[model.Conversation]("tasks", "context", `
	SELECT r.seq, r.id, r.company_id, r.agent_id, r.task_count, r.updated_at, opening.title, opening.created_at, latest.key AS last_task_key
	FROM (SELECT context_id AS id, context_agent_id AS agent_id, company_id, min(seq) AS first_seq, max(seq) AS seq,
			max(updated_at) AS updated_at, count(*) AS task_count
		FROM tasks WHERE context_id IS NOT NULL GROUP BY context_id, context_agent_id, company_id) r
	JOIN tasks opening ON opening.seq = r.first_seq JOIN tasks latest ON latest.seq = r.seq`)

// Conversations lists the contexts, of one company or agent or of all, the one with the newest task first.
func (s *Store) Conversations(ctx context.Context, companyID, agentID string, page model.Page) (model.List[model.Conversation], error) {
	return conversations.page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.company_id = ?", companyID).And("r.agent_id = ?", agentID), page)
}

// ContextTasks returns the tasks of a context, oldest first.
func (s *Store) ContextTasks(ctx context.Context, contextID string) ([]model.Task, error) {
	return reading(ctx, s, func(t *tx) ([]model.Task, error) { return t.contextTasks(contextID) })
}

func (t *tx) contextTasks(contextID string) ([]model.Task, error) {
	return tasks.Where(t, "r.context_id = ? ORDER BY r.seq", contextID)
}

// StopContext cancels all that is under way or waits in a context.
func (s *Store) StopContext(ctx context.Context, contextID string) error {
	return s.write(ctx, func(t *tx) error {
		found, err := t.contextTasks(contextID)
		for i := 0; err == nil && i < len(found); i++ {
			if task := found[i]; task.Status == model.TaskTodo || task.OperationID != nil {
				err = t.cancel(task)
			} else {
				err = t.stopReplies(task.ID)
			}
		}
		return err
	})
}

// RemoveContext deletes all tasks of a context, or none if one is being worked on.
func (s *Store) RemoveContext(ctx context.Context, contextID string) error {
	return s.write(ctx, func(t *tx) error {
		found, err := t.contextTasks(contextID)
		for i := 0; err == nil && i < len(found); i++ {
			err = t.removeTask(found[i])
		}
		return err
	})
}

const (
	// isEarlierTurn is the SQL for "task o came before task r in its conversation".
	isEarlierTurn = "o.context_id = r.context_id AND o.context_agent_id = r.context_agent_id AND o.seq < r.seq"
	// isTurnAhead adds that it must end before r starts.
	isTurnAhead = isEarlierTurn + " AND +o.status IN ('todo', 'in_progress')"
)

// inheritSession adds to the values of a task's first session those of its conversation's last, if the CLI can go on with that.
func (t *tx) inheritSession(task model.Task, agent model.Agent, connector model.Connector, folder string, rotation Rotation, values sqlite.Columns) error {
	if task.ContextID == nil {
		return nil
	}
	last, err := sessions.Find(t, "r.task_id IN (SELECT id FROM tasks WHERE context_id = ? AND context_agent_id = ?) ORDER BY r.task_id = ? DESC, r.seq DESC",
		task.ContextID, task.ContextAgentID, task.ID)
	if last == nil || last.Status != model.SessionActive || last.CLISessionID == "" ||
		model.OrZero(last.AgentID) != agent.ID || last.ConnectorID != connector.ID || last.Folder != folder {
		return err
	}
	reason := rotation(*last, agent, connector)
	if reason == "" {
		reason = "continued"
		values.With("cli_session_id", last.CLISessionID).With("cli_state", last.CLIState).
			With("run_count", last.RunCount).With("token_count", last.TokenCount).With("created_at", last.CreatedAt)
	}
	before, err := tasks.Get(t, last.TaskID)
	if err != nil {
		return err
	}
	return t.rotateSession(last.ID, reason, before)
}

const shownExchanges = 20

// exchangesBefore returns the last tasks before one in its conversation, oldest first.
func (t *tx) exchangesBefore(task model.Task) ([]model.Exchange, error) {
	if task.ContextID == nil {
		return nil, nil
	}
	exchanges, err := sqlite.All[model.Exchange](t, `SELECT o.key, o.status, substr(o.description, 1, 100000) AS message,
			substr(coalesce((SELECT summary FROM submissions WHERE run_id = run.id), run.result, ''), 1, 100000) AS result,
			coalesce(iif(run.status = 'succeeded', NULL, run.handoff), '') AS handoff
		FROM tasks r JOIN tasks o ON `+isEarlierTurn+`
		JOIN runs run ON run.seq = (SELECT max(seq) FROM runs WHERE task_id = o.id AND kind = 'work' AND rewind_id IS NULL)
		WHERE r.id = ? ORDER BY o.seq DESC LIMIT ?`, task.ID, shownExchanges)
	slices.Reverse(exchanges)
	return exchanges, err
}

// withEarlierAttachments adds to a task's attachments the newest of its conversation, as far as one task could hold them.
func (t *tx) withEarlierAttachments(taskID string, given []model.InputFile) ([]model.InputFile, error) {
	earlier, err := attachments.Where(t, "r.task_id IN (SELECT o.id FROM tasks r JOIN tasks o ON "+isEarlierTurn+" WHERE r.id = ?) ORDER BY r.seq DESC LIMIT ?", taskID, model.MaxTaskAttachments)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, file := range given {
		total += int64(len(file.Content))
	}
	for _, a := range earlier {
		if len(given) >= model.MaxTaskAttachments || total+a.Size > model.MaxTaskAttachmentBytes ||
			slices.ContainsFunc(given, func(file model.InputFile) bool { return strings.EqualFold(file.Name, a.Name) }) {
			continue
		}
		content, err := sqlite.Scalar[[]byte](t, "SELECT content FROM attachments WHERE id = ?", a.ID)
		if err != nil {
			return nil, err
		}
		given, total = append(given, model.InputFile{Name: a.Name, Content: content}), total+a.Size
	}
	return given, nil
}
