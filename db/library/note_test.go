package library_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func saying(text string) model.Edit[model.NoteFields] {
	return dbtest.Set[model.NoteFields](dbtest.Fields{"text": text})
}

func TestANoteIsOneShortParagraphThatNoOtherRepeats(t *testing.T) {
	f := dbtest.New(t)
	person, workspace := db.WithActor(t.Context(), model.User), f.NewWorkspace()
	first := dbtest.Must(f.Library.CreateNote(person, workspace.ID, saying(" Start\n\nthe \x1b[1mdatabase. ")))
	require.Equal(t, "Start the database.", first.Text)
	longest := dbtest.Must(f.Library.CreateNote(person, workspace.ID, saying(strings.Repeat("é", model.MaxNoteLength))))

	for text, want := range map[string]string{
		" \n":                  "text is required",
		"START  the database.": "Note " + first.ShortID() + " says that already",
		strings.Repeat("é", model.MaxNoteLength+1): "text has 501 characters",
	} {
		_, err := f.Library.CreateNote(person, workspace.ID, saying(text))
		require.ErrorContains(t, err, want)
		_, err = f.Library.UpdateNote(person, longest.ID, saying(text))
		require.ErrorContains(t, err, want)
	}
	_, err := f.Library.CreateNote(person, f.NewWorkspace().ID, saying(first.Text))
	require.NoError(t, err, "another workspace can say the same")
}

func TestAFullWorkspaceTakesOnlyReplacements(t *testing.T) {
	f := dbtest.New(t)
	workspace := f.NewWorkspace()
	run := f.StartRun(f.NewTask(workspace))
	own := dbtest.Must(f.Library.SaveNoteOfRun(t.Context(), run.ID, model.NoteChange{Text: "Old."}))
	for number := 1; number < model.MaxNotes; number++ {
		dbtest.Must(f.Library.CreateNote(db.WithActor(t.Context(), model.User), workspace.ID, saying(fmt.Sprint(number))))
	}
	_, err := f.Library.SaveNoteOfRun(t.Context(), run.ID, model.NoteChange{Text: "New."})
	require.ErrorContains(t, err, "has 100 notes")
	assert.Equal(t, own.ID, dbtest.Must(f.Library.SaveNoteOfRun(t.Context(), run.ID, model.NoteChange{Text: "New.", Replaces: own.ID})).ID)

	told := dbtest.Must(f.Assignment(t.Context(), run)).Notes
	assert.Equal(t, []string{"99", "New."}, []string{told[0].Text, told[model.MaxNotes-1].Text}, "the person's come first, and the newest of those")
}

func TestARunChangesAFewNotesOfItsOwnWorkspaceWhileItIsLive(t *testing.T) {
	f := dbtest.New(t)
	run, other := f.StartRun(f.NewTask(f.NewWorkspace())), f.StartRun(f.NewTask(f.NewWorkspace()))
	save := func(run model.Run, change model.NoteChange) error {
		_, err := f.Library.SaveNoteOfRun(t.Context(), run.ID, change)
		return err
	}
	note := dbtest.Must(f.Library.SaveNoteOfRun(t.Context(), run.ID, model.NoteChange{Text: "First."}))
	for number := 1; number < model.MaxNotesOfRun; number++ {
		require.NoError(t, save(run, model.NoteChange{Text: fmt.Sprint(number), Replaces: note.ShortID()}))
	}
	require.ErrorContains(t, save(run, model.NoteChange{Text: "One more."}), "has changed 5 notes")
	require.ErrorContains(t, save(other, model.NoteChange{Replaces: note.ID}), "has no note")
	require.NoError(t, save(other, model.NoteChange{Text: "Elsewhere."}))
	f.End(other, dbtest.Lost)
	assert.Equal(t, model.Stale, model.CodeOf(save(other, model.NoteChange{Text: "Too late."})))
}

func TestNotesGoWithTheirWorkspaceAndCompany(t *testing.T) {
	f := dbtest.New(t)
	first := dbtest.Must(f.Library.CreateNote(t.Context(), f.NewWorkspace().ID, saying("One.")))
	second := dbtest.Must(f.Library.CreateNote(t.Context(), f.NewWorkspace().ID, saying("Two.")))
	require.NoError(t, f.RemoveWorkspace(t.Context(), second.WorkspaceID))
	_, err := f.Library.Note(t.Context(), second.ID)
	assert.Equal(t, model.NotFound, model.CodeOf(err))
	assert.Equal(t, first, dbtest.Must(f.Library.Note(t.Context(), first.ID)))

	require.NoError(t, f.RemoveCompany(t.Context(), f.Acme.ID))
	_, err = f.Library.Note(t.Context(), first.ID)
	assert.Equal(t, model.NotFound, model.CodeOf(err))
}
