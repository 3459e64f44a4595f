package model

import (
	"math"
	"unicode/utf8"
)

// The limits of notes.
const (
	// MaxNoteLength is in characters.
	MaxNoteLength = 500
	// MaxNotes is the most that a workspace has.
	MaxNotes = 100
	// MaxNotesOfRun is how many one run can add, replace or drop.
	MaxNotesOfRun = 5
)

// NoteFields are the fields of a note that can be set.
type NoteFields struct {
	Text string `json:"text" text:"own" doc:"One paragraph of at most 500 characters. Line breaks become spaces."`
}

// Note is a fact about a workspace that its later runs are told. Its author is whoever last changed it.
type Note struct {
	Record
	NoteFields
	Authorship
	CompanyID   string `json:"companyId"`
	WorkspaceID string `json:"workspaceId"`
	TaskKey     string `json:"taskKey" doc:"The task on which an agent wrote it; empty for the person's."`
}

// ShortID is the end of a note's id, by which prompts and commands name it.
func (n Note) ShortID() string { return n.ID[max(0, len(n.ID)-8):] }

// HasID reports whether id is the note's, whole or short.
func (n Note) HasID(id string) bool { return id == n.ID || id == n.ShortID() }

// NoteChange is what a run does to the notes of its workspace.
type NoteChange struct {
	Text     string `json:"text,omitempty" text:"own" doc:"One paragraph of at most 500 characters. Leave it out to drop the note that replaces names."`
	Replaces string `json:"replaces,omitempty" doc:"The id, whole or as the prompt shows it, of an outdated note that an agent wrote."`
}

// CheckNote makes one paragraph of a note's text, and refuses one that is blank or too long.
func CheckNote(text *string) error {
	*text = OneLine(*text, math.MaxInt)
	if length := utf8.RuneCountInString(*text); length > MaxNoteLength {
		return FieldErrorf("text", "has %d characters, and a note has at most %d. Shorten it, or write a document.", length, MaxNoteLength)
	}
	return CheckGiven("text", *text)
}
