package db

import (
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A CLI that resumes a conversation keeps its model and effort unless it is given others, and cannot be
// told to take its default. So a run that names none begins a fresh conversation, if the old one was given some.

// noteModelChange marks the active sessions of a task, an agent or a connector whose model is cleared.
// Their runs cannot show that, since a run that names no model records the one that its CLI reports.
func (t *Tx) noteModelChange(column, id, before, after string) error {
	if before == "" || after != "" {
		return nil
	}
	return t.Exec("UPDATE sessions SET rotation_reason = ? WHERE status = 'active' AND "+column+" = ?", model.RotatedCleared, id)
}

// whyRotate returns why a run of a task, whose columns are run, cannot go on in a session, or "".
func (t *Tx) whyRotate(session model.Session, task model.Task, run sqlite.Columns, limitReached string) (string, error) {
	if limitReached != "" {
		return limitReached, nil
	}
	// The session may be that of an earlier task in the same A2A context.
	stale, err := sqlite.Scalar[bool](t, `SELECT ?3 = '' AND (s.rotation_reason IS NOT NULL OR k.id <> ?2 AND k.model <> '')
			OR ?4 = '' AND EXISTS (SELECT 1 FROM runs WHERE task_id = k.id AND session_id = s.id AND effort <> '')
		FROM sessions s JOIN tasks k ON k.id = s.task_id WHERE s.id = ?1`, session.ID, task.ID, run["model"], run["effort"])
	if err != nil {
		return "", err
	}
	if stale {
		return model.RotatedCleared, nil
	}
	return "", t.Exec("UPDATE sessions SET rotation_reason = NULL WHERE id = ? AND rotation_reason IS NOT NULL", session.ID)
}
