package library

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// SaveNoteOfRun adds, replaces or drops a note in the workspace of a live work or review run, and returns that note.
func (s *Store) SaveNoteOfRun(ctx context.Context, runID string, change model.NoteChange) (model.Note, error) {
	return db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.Note, error) {
		run, err := db.Runs.Get(t, runID)
		if err != nil {
			return model.Note{}, err
		}
		if err := checkMaySaveNote(t, run); err != nil {
			return model.Note{}, err
		}
		about := run.About()
		about.RunID = &run.ID
		note := model.Note{CompanyID: run.CompanyID, WorkspaceID: *run.WorkspaceID}
		if change.Replaces != "" {
			note, err = replaceableNote(t, *run.WorkspaceID, change.Replaces)
			if err != nil {
				return note, err
			}
			if model.IsBlank(change.Text) {
				return note, removeNote(t, note, about)
			}
		}
		note.Text, note.TaskKey = change.Text, run.TaskKey
		note.Authorship = model.Authorship{Author: run.Actor(), AuthorName: run.AgentName}
		return saveNote(t, note, about)
	})
}

func checkMaySaveNote(t *db.Tx, run model.Run) error {
	switch {
	case !run.Live() || run.StopRequest != nil:
		return model.Errorf(model.Stale, "This run has been stopped or has ended, so it can no longer save a note.")
	case run.Step != model.StepWork && run.Step != model.StepReview:
		return model.Errorf(model.Conflict, "This is a %s run, and only a work or review run can save a note.", run.Step)
	case run.WorkspaceID == nil:
		return model.Errorf(model.Conflict, "This run has no workspace, and a note belongs to one. Write a document instead.")
	}
	// Events are counted, since a note that was replaced or dropped no longer says who did that.
	// The index is of changes of state alone, where that of the run's events has its whole transcript.
	changes, err := sqlite.Scalar[int](t, `SELECT count(*) FROM events INDEXED BY events_by_time
		WHERE transcript = 0 AND subject_type <> 'digest' AND company_id = ? AND at >= ? AND subject_type = 'note' AND run_id = ?`,
		run.CompanyID, run.CreatedAt, run.ID)
	if err != nil {
		return err
	}
	if changes >= model.MaxNotesOfRun {
		return model.Errorf(model.Conflict, "This run has changed %d notes, which is the limit. Put the rest in a comment or a document.", model.MaxNotesOfRun)
	}
	return nil
}

// replaceableNote returns the note of a workspace that has an id, if an agent wrote it.
func replaceableNote(t *db.Tx, workspaceID, id string) (model.Note, error) {
	all, err := notes.Where(t, "r.workspace_id = ?", workspaceID)
	if err != nil {
		return model.Note{}, err
	}
	at := slices.IndexFunc(all, func(note model.Note) bool { return note.HasID(id) })
	if at < 0 {
		return model.Note{}, model.Errorf(model.NotFound, "This workspace has no note %q. Give an id from your prompt, or leave replaces out to add a note.", model.OneLine(id, 50))
	}
	if !all[at].Author.IsAgent() {
		return model.Note{}, model.Errorf(model.Forbidden, "Note %s is the person's, and only they can change it. If it is wrong, say so in your result.", all[at].ShortID())
	}
	return all[at], nil
}
