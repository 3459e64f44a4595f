package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var sessions = NewTable[model.Session]("sessions", "session", "SELECT r.* FROM sessions r")

// Sessions lists a task's sessions, newest first.
func (s *Store) Sessions(ctx context.Context, taskID string, page model.Page) (model.List[model.Session], error) {
	return sessions.Page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.task_id = ?", taskID), page)
}

func (t *Tx) rotateSession(id, reason string, task model.Task) error {
	if err := sessions.Update(t, id, sqlite.Columns{"status": model.SessionRotated, "rotation_reason": reason}); err != nil {
		return err
	}
	about := task.About()
	about.Data = model.PayloadOf(model.Transition{Status: string(model.SessionRotated), Reason: reason})
	return t.Announce("session", id, "rotated", model.RotationInWords(reason, task.Key), about)
}

// countRefusal counts how often the provider has refused a session since it last ended well, and
// tells in the ending what follows. One refusal may pass. After two, the cause is taken to be in the conversation.
func (t *Tx) countRefusal(run model.Run, ending *model.Ending) (again bool, err error) {
	if run.SessionID == nil {
		return false, nil
	}
	if ending.Reason == "" {
		return false, t.Exec("UPDATE sessions SET refusals = 0 WHERE id = ? AND refusals > 0", run.SessionID)
	}
	if !ending.Refused || ending.Reason != model.ReasonAgentError {
		return false, nil
	}
	again, err = sqlite.Scalar[bool](t, "UPDATE sessions SET refusals = refusals + 1 WHERE id = ? RETURNING refusals > 1", run.SessionID)
	if again {
		ending.Detail += " That is the second time, so " + run.TaskKey + " starts a fresh conversation from its progress notes."
	} else {
		ending.Detail += " Resume " + run.TaskKey + " to try again, or resume it fresh to leave this conversation behind."
	}
	return again, err
}

// dropSession has a task's next run start a fresh conversation, from the handoff.
func (t *Tx) dropSession(task model.Task) error {
	if task.Status == model.TaskInProgress {
		return model.Errorf(model.Busy, "%s is being worked on. Stop it before you resume it fresh.", task.Key)
	}
	active, err := sessions.Find(t, "r.task_id = ? AND r.status = 'active'", task.ID)
	if err != nil || active == nil {
		return err
	}
	return t.rotateSession(active.ID, model.RotatedFresh, task)
}

// rotationCheck returns why a session must end before a run, or "".
type rotationCheck func(model.Session) (string, error)

// sessionFor returns the id of the session in which agent goes on with task:
// the active one unless it must rotate, else a new one.
func (t *Tx) sessionFor(task model.Task, agent model.Agent, connector model.Connector, folder string, rotation rotationCheck) (string, error) {
	active, err := sessions.Find(t, "r.task_id = ? AND r.status = 'active'", task.ID)
	if err != nil {
		return "", err
	}
	if active != nil {
		reason := "moved"
		if model.OrZero(active.AgentID) == agent.ID && active.ConnectorID == connector.ID && active.Folder == folder {
			reason, err = rotation(*active)
		}
		if err != nil {
			return "", err
		}
		if reason == "" {
			return active.ID, nil
		}
		if err := t.rotateSession(active.ID, reason, task); err != nil {
			return "", err
		}
	}
	values := sqlite.Columns{
		"company_id": task.CompanyID, "task_id": task.ID, "agent_id": agent.ID,
		"connector_id": connector.ID, "folder": folder, "status": model.SessionActive,
	}
	if err := t.inheritSession(task, agent, connector, folder, rotation, values); err != nil {
		return "", err
	}
	return sessions.Insert(t, values)
}
