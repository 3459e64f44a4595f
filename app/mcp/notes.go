package mcp

import (
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *server) addNoteTools() {
	add(s, tool{"save_note", work + " " + review, adds, "Save a short, lasting fact about this workspace for later runs, such as how to run its tests. Not progress, and no secret."},
		(*callContext).saveNote)
}

func (cc *callContext) saveNote(in struct {
	Text     string `json:"text,omitempty" jsonschema:"At most 500 characters."`
	Replaces string `json:"replaces,omitempty" jsonschema:"The id of an agent's outdated note. Without text, that note is dropped."`
}) (any, error) {
	note, err := client.PostRepeatable[model.Note](cc.ctx, cc.api, "/runs/"+cc.run.ID+"/notes", in)
	if err != nil {
		return nil, err
	}
	if model.IsBlank(in.Text) {
		return object{"id": note.ShortID(), "dropped": true}, nil
	}
	return object{"id": note.ShortID(), "stored": true}, nil
}
