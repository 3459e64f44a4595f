package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// This file keeps track of the person's attachments that a session has been shown.

// ShownImages returns the images that are in the conversation of a run, or on their way there. Those of
// earlier runs count only if it has resumed their session.
func (s *Store) ShownImages(ctx context.Context, run model.Run) ([]model.ShownAttachment, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.ShownAttachment, error) {
		return sqlite.All[model.ShownAttachment](t, `SELECT a.attachment_id, a.image_bytes FROM runs r JOIN shown_attachments a ON a.run_id = r.id
			WHERE r.task_id = ?1 AND a.image_bytes > 0 AND (r.id = ?2 OR a.delivered AND r.session_id = (SELECT id FROM sessions WHERE id = ?3 AND cli_session_id <> ''))`,
			run.TaskID, run.ID, run.SessionID)
	})
}

// ForgetShown takes back all that NoteShown has recorded for a run.
func (s *Store) ForgetShown(ctx context.Context, runID string) error {
	return s.Write(ctx, func(t *Tx) error { return t.Exec("DELETE FROM shown_attachments WHERE run_id = ?", runID) })
}

// NoteShown records attachments that a run is told of, in its prompt or with a later comment.
func (s *Store) NoteShown(ctx context.Context, runID string, inPrompt bool, shown ...model.ShownAttachment) error {
	return s.Write(ctx, func(t *Tx) error {
		for _, a := range shown {
			err := t.Exec("INSERT OR IGNORE INTO shown_attachments (run_id, attachment_id, image_bytes, in_prompt) VALUES (?, ?, ?, ?)", runID, a.AttachmentID, a.ImageBytes, inPrompt)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// NewAttachments returns the ids of the person's attachments that a live run has yet to be told of, oldest first.
func (s *Store) NewAttachments(ctx context.Context, run model.Run) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, `SELECT id FROM attachments WHERE task_id = ? AND author = ?
			AND id NOT IN (SELECT attachment_id FROM shown_attachments WHERE run_id = ? AND (in_prompt OR delivered)) ORDER BY seq`, run.TaskID, model.User, run.ID)
	})
}

func (t *Tx) deliverAttachments(run model.Run, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return t.Exec("UPDATE shown_attachments SET delivered = 1 WHERE run_id = ? AND attachment_id IN (SELECT value FROM json_each(?))", run.ID, model.Strings(ids))
}
