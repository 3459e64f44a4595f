//go:build unix

package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestSaveNoteReplacesAndDropsOnlyWhatAgentsWrote(t *testing.T) {
	c := company(t)
	path := "/workspaces/" + c.Workspace.ID + "/notes"
	persons := harness.Post[model.Note](c, path, fields{"text": "Never touch the ledger."})
	ada := held(c, c.Assign(c.Script(holds)), model.StepWork).connect()

	saved := ada.ok("save_note", fields{"text": "Use port 80."})
	own := harness.List[model.Note](c, path)[1]
	assert.JSONEq(t, `{"id":"`+own.ShortID()+`","stored":true}`, saved)
	assert.Equal(t, []any{ada.run.Actor(), "Ada", "ACME-1"}, []any{own.Author, own.AuthorName, own.TaskKey})
	assert.Regexp(t, `^error conflict: Note \w+ says that already`, ada.call("save_note", fields{"text": "use port 80."}))
	assert.Regexp(t, `^error `+model.Invalid+`: text is required`, ada.call("save_note", fields{}))
	assert.Regexp(t, `^error not_found: This workspace has no note "7"`, ada.call("save_note", fields{"replaces": "7"}))
	assert.Regexp(t, `^error forbidden: .*is the person's`, ada.call("save_note", fields{"replaces": persons.ShortID()}))
	assert.Regexp(t, `^error forbidden: .*is the person's`, ada.call("save_note", fields{"replaces": persons.ShortID(), "text": "Touch it."}))

	ada.ok("save_note", fields{"replaces": own.ShortID(), "text": "Use port 81."})
	assert.Equal(t, "Use port 81.", harness.Get[model.Note](c, "/notes/"+own.ID).Text)
	assert.Contains(t, ada.ok("save_note", fields{"replaces": own.ShortID()}), `"dropped":true`)
	require.Equal(t, []model.Note{persons}, harness.List[model.Note](c, path))

	ada.ok("save_note", fields{"text": "Use port 82."})
	adopted := harness.Patch[model.Note](c, "/notes/"+harness.List[model.Note](c, path)[1].ID, fields{"text": "Use port 83."})
	assert.Regexp(t, `^error forbidden: `, ada.call("save_note", fields{"replaces": adopted.ShortID()}), "the person's edit has made it theirs")

	var events []string
	for _, event := range harness.List[model.Event](c, c.Path("activity")) {
		if event.SubjectID == own.ID {
			events = append(events, event.Type)
		}
	}
	assert.Equal(t, []string{"note.removed", "note.updated", "note.created"}, events)
}
