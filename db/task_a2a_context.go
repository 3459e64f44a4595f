package db

import (
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	// IsEarlierInContext is the SQL for "task o came before task r in its conversation".
	IsEarlierInContext = "o.context_id = r.context_id AND o.context_agent_id = r.context_agent_id AND o.seq < r.seq"
	// isAheadInContext adds that it must end before r starts.
	isAheadInContext = IsEarlierInContext + " AND +o.status IN ('todo', 'in_progress')"
)

// inheritSession adds to the values of a task's first session those of its conversation's last, if the CLI can go on with that.
func (t *Tx) inheritSession(task model.Task, agent model.Agent, connector model.Connector, folder string, rotation rotationCheck, values sqlite.Columns) error {
	if task.ContextID == nil {
		return nil
	}
	last, err := sessions.Find(t, "r.task_id IN (SELECT id FROM tasks WHERE context_id = ? AND context_agent_id = ?) ORDER BY r.task_id = ? DESC, r.seq DESC",
		task.ContextID, task.ContextAgentID, task.ID)
	if err != nil || last == nil || last.Status != model.SessionActive || last.CLISessionID == "" ||
		model.OrZero(last.AgentID) != agent.ID || last.ConnectorID != connector.ID || last.Folder != folder {
		return err
	}
	reason, err := rotation(*last)
	if err != nil {
		return err
	}
	if reason == "" {
		reason = "continued"
		values.With("cli_session_id", last.CLISessionID).With("cli_state", last.CLIState).
			With("run_count", last.RunCount).With("token_count", last.TokenCount).With("created_at", last.CreatedAt)
	}
	before, err := Tasks.Get(t, last.TaskID)
	if err != nil {
		return err
	}
	return t.rotateSession(last.ID, reason, before)
}

const shownExchanges = 20

// exchangesBefore returns the last tasks before one in its conversation, oldest first.
func (t *Tx) exchangesBefore(task model.Task) ([]model.Exchange, error) {
	if task.ContextID == nil {
		return nil, nil
	}
	exchanges, err := sqlite.All[model.Exchange](t, `SELECT o.key, o.status, substr(o.description, 1, 100000) AS message,
			substr(coalesce((SELECT summary FROM submissions WHERE run_id = run.id), run.result, ''), 1, 100000) AS result,
			coalesce(iif(run.status = 'succeeded', NULL, run.handoff), '') AS handoff
		FROM tasks r JOIN tasks o ON `+IsEarlierInContext+`
		JOIN runs run ON run.seq = (SELECT max(seq) FROM runs WHERE task_id = o.id AND kind = 'work' AND rewind_id IS NULL)
		WHERE r.id = ? ORDER BY o.seq DESC LIMIT ?`, task.ID, shownExchanges)
	slices.Reverse(exchanges)
	return exchanges, err
}
