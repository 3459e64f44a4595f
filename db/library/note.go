package library

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var notes = db.NewTable[model.Note]("notes", "note", "SELECT r.* FROM notes r")

// Note returns one note.
func (s *Store) Note(ctx context.Context, id string) (model.Note, error) {
	return notes.Read(ctx, s.core, id)
}

// Notes lists a workspace's notes, oldest first.
func (s *Store) Notes(ctx context.Context, workspaceID string, page model.Page) (model.List[model.Note], error) {
	return notes.Page(ctx, s.core, sqlite.Filter{}.And("r.workspace_id = ?", workspaceID), page)
}

// CreateNote stores a new note of the person's.
func (s *Store) CreateNote(ctx context.Context, workspaceID string, edit model.Edit[model.NoteFields]) (model.Note, error) {
	return db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.Note, error) {
		workspace, err := db.Workspaces.Get(t, workspaceID)
		if err != nil {
			return model.Note{}, err
		}
		return editNote(t, model.Note{CompanyID: workspace.CompanyID, WorkspaceID: workspace.ID}, edit)
	})
}

// UpdateNote changes a note. That makes it the person's, which no agent can replace.
func (s *Store) UpdateNote(ctx context.Context, id string, edit model.Edit[model.NoteFields]) (model.Note, error) {
	return db.Updating(ctx, s.core, notes, id, edit, editNote)
}

// RemoveNote deletes a note.
func (s *Store) RemoveNote(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, notes, id, func(t *db.Tx, note model.Note) error {
		return removeNote(t, note, model.OfCompany(note.CompanyID))
	})
}

func editNote(t *db.Tx, note model.Note, edit model.Edit[model.NoteFields]) (model.Note, error) {
	if err := edit(&note.NoteFields); err != nil {
		return note, err
	}
	by, err := t.Authorship()
	if err != nil {
		return note, err
	}
	note.Authorship, note.TaskKey = by, ""
	return saveNote(t, note, model.OfCompany(note.CompanyID))
}

// saveNote stores a note, which is new if it has no id.
func saveNote(t *db.Tx, note model.Note, about model.Event) (model.Note, error) {
	if err := model.CheckNote(&note.Text); err != nil {
		return note, err
	}
	others, err := notes.Where(t, "r.workspace_id = ? AND r.id <> ?", note.WorkspaceID, note.ID)
	if err != nil {
		return note, err
	}
	for _, other := range others {
		if strings.EqualFold(other.Text, note.Text) {
			return note, model.ErrorAt("text", "", model.Errorf(model.Conflict, "Note %s says that already.", other.ShortID()))
		}
	}
	if len(others) >= model.MaxNotes {
		return note, model.Errorf(model.Conflict, "This workspace has %d notes, which is the limit. Replace or remove one that is outdated.", model.MaxNotes)
	}
	label, err := noteLabel(t, note)
	if err != nil {
		return note, err
	}
	return notes.Save(t, note.ID, sqlite.Columns{
		"company_id": note.CompanyID, "workspace_id": note.WorkspaceID, "text": note.Text,
		"author": note.Author, "author_name": note.AuthorName, "task_key": note.TaskKey,
	}, label, about)
}

func removeNote(t *db.Tx, note model.Note, about model.Event) error {
	label, err := noteLabel(t, note)
	if err != nil {
		return err
	}
	return notes.Remove(t, note.ID, label, about)
}

// noteLabel has none of the note's text, so that a note which is deleted does not live on in the activity log.
func noteLabel(t *db.Tx, note model.Note) (string, error) {
	return sqlite.Scalar[string](t, "SELECT 'A note on workspace ' || name FROM workspaces WHERE id = ?", note.WorkspaceID)
}
