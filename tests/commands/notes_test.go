//go:build unix

package commands_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNotesAreAddedListedEditedAndRemoved(t *testing.T) {
	s, c := inCompany(t)
	require.Empty(t, s.json("note", "list")["items"])
	added := s.ok("note", "add", c.Workspace.Name, "Start", "the database.")
	id := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(added), "Added note "), ".")
	requireHas(t, s.ok("note", "list"), id, c.Workspace.Name, "Start the database.")
	requireHas(t, s.exits(1, "note", "add", c.Workspace.Name, "start the database.").Stderr, "Note "+id+" says that already.")

	s.ok("note", "edit", id, "Run make db.")
	requireHas(t, s.ok("note", "list", c.Workspace.Name), "Run make db.")
	s.ok("note", "remove", id)
	requireHas(t, s.exits(1, "note", "remove", id).Stderr, "There is no note")
}
