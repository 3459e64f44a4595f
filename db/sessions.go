package db

import "context"

// SessionStatus says whether a session can be resumed.
type SessionStatus string

// The statuses of a session.
const (
	SessionActive  SessionStatus = "active"
	SessionRotated SessionStatus = "rotated"
)

// Two of the reasons for which a session is rotated.
const (
	rotatedRefused = "refused"
	rotatedFresh   = "fresh"
)

// Session is an agent's conversation on a task.
type Session struct {
	Record
	CompanyID      string        `json:"companyId"`
	TaskID         string        `json:"taskId"`
	AgentID        *string       `json:"agentId"`
	ConnectorID    string        `json:"connectorId"`
	Folder         string        `json:"folder"`
	Status         SessionStatus `json:"status" enum:"active,rotated"`
	RotationReason *string       `json:"rotationReason" doc:"max_runs, max_tokens, max_age_hours, moved (to another agent, connector or folder), session_lost, refused (twice by the provider), fresh (asked for), rewound or continued (by the next task of its A2A context)."`
	CLISessionID   string        `json:"cliSessionId" db:"cli_session_id" doc:"The CLI's own id for it; empty until the CLI has named one."`
	CLIState       string        `json:"-" db:"cli_state"`
	RunCount       int64         `json:"runCount"`
	TokenCount     int64         `json:"tokenCount" doc:"The input and output tokens that its ended runs reported."`
	CommentsSeen   int64         `json:"-"`
	Refusals       int64         `json:"-"`
}

var sessions = table[Session]{name: "sessions", noun: "session", query: "SELECT r.* FROM sessions r"}

// Sessions lists a task's sessions, newest first.
func (s *Store) Sessions(ctx context.Context, taskID string, page Page) (List[Session], error) {
	return sessions.page(ctx, s, filter{newestFirst: true}.and("r.task_id = ?", taskID), page)
}

func (t *tx) rotateSession(id, reason string, task Task) error {
	if err := sessions.update(t, id, columns{"status": SessionRotated, "rotation_reason": reason}); err != nil {
		return err
	}
	about := task.about()
	about.Data = PayloadOf(transition{Status: string(SessionRotated), Reason: reason})
	return t.announce("session", id, "rotated", rotationInWords(reason, task.Key), about)
}

// countRefusal counts how often the provider has refused a session since it last ended well, and
// tells in the ending what follows. One refusal may pass. After two, the cause is taken to be in the conversation.
func (t *tx) countRefusal(run Run, ending *Ending) (again bool, err error) {
	if run.SessionID == nil {
		return false, nil
	}
	if ending.Reason == "" {
		return false, t.exec("UPDATE sessions SET refusals = 0 WHERE id = ? AND refusals > 0", run.SessionID)
	}
	if !ending.Refused || ending.Reason != ReasonAgentError {
		return false, nil
	}
	again, err = scalar[bool](t, "UPDATE sessions SET refusals = refusals + 1 WHERE id = ? RETURNING refusals > 1", run.SessionID)
	if again {
		ending.Detail += " That is the second time, so " + run.TaskKey + " starts a fresh conversation from the handoff."
	} else {
		ending.Detail += " Resume " + run.TaskKey + " to try again, or resume it fresh to leave this conversation behind."
	}
	return again, err
}

// dropSession has a task's next run start a fresh conversation, from the handoff.
func (t *tx) dropSession(task Task) error {
	if task.Status == TaskInProgress {
		return Errorf(Busy, "%s is being worked on. Stop it before you resume it fresh.", task.Key)
	}
	active, err := sessions.find(t, "r.task_id = ? AND r.status = 'active'", task.ID)
	if err != nil || active == nil {
		return err
	}
	return t.rotateSession(active.ID, rotatedFresh, task)
}

// sessionFor returns the id of the session in which agent goes on with task:
// the active one unless it must rotate, else a new one.
func (t *tx) sessionFor(task Task, agent Agent, connector Connector, folder string, rotation Rotation) (string, error) {
	active, err := sessions.find(t, "r.task_id = ? AND r.status = 'active'", task.ID)
	if err != nil {
		return "", err
	}
	if active != nil {
		reason := "moved"
		if orZero(active.AgentID) == agent.ID && active.ConnectorID == connector.ID && active.Folder == folder {
			reason = rotation(*active, agent, connector)
		}
		if reason == "" {
			return active.ID, nil
		}
		if err := t.rotateSession(active.ID, reason, task); err != nil {
			return "", err
		}
	}
	values := columns{
		"company_id": task.CompanyID, "task_id": task.ID, "agent_id": agent.ID,
		"connector_id": connector.ID, "folder": folder, "status": SessionActive,
	}
	if err := t.inheritSession(task, agent, connector, folder, rotation, values); err != nil {
		return "", err
	}
	return sessions.insert(t, values)
}
