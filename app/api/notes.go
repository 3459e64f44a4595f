package api

import (
	"github.com/agentco/agentco/db/model"
)

func (a *api) noteRoutes() {
	s := a.Library
	notes := kind[model.Note, model.NoteFields]{"note", "notes", s.Note, s.UpdateNote, s.RemoveNote, nil}
	listRoute(a, "/workspaces/{id}/notes", "List a workspace's notes, oldest first", s.Notes)
	notes.createRoute(a, "workspaces", writers, s.CreateNote)
	notes.itemRoutes(a)
	runRequest(a, "notes", "save-note", "Add, replace or drop a note in the workspace of a live work or review run", 0, s.SaveNoteOfRun)
}
