package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) noteCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list [WORKSPACE]", Aliases: []string{"ls"}, Short: "List the notes of one workspace, or of all", Args: takes(0, 1),
		Example: "  agentco note list\n  agentco note list shop", RunE: s.online(s.listNotes),
	}
	add := &cobra.Command{
		Use: "add WORKSPACE TEXT...", Aliases: []string{"create", "new"}, Short: "Add a note" + fromStdin, Args: takes(2, -1),
		Example: `  agentco note add shop "The tests need the database: make db"`, RunE: s.online(s.addNote),
	}
	edit := &cobra.Command{
		Use: "edit ID TEXT...", Aliases: []string{"update", "set"}, Short: "Replace a note's text, which makes the note yours", Args: takes(2, -1),
		Example: `  agentco note edit 5f3a9c1e "The tests need the database: make db-up"`, RunE: s.online(s.editNote),
	}
	remove := &cobra.Command{
		Use: "remove ID", Aliases: []string{"rm", "delete"}, Short: "Remove one note", Args: takes(1, 1),
		Example: "  agentco note remove 5f3a9c1e", RunE: s.online(s.removeNote),
	}
	cmd := group("note", "Notes: short facts about a workspace, which its runs are told", list, add, edit, remove)
	cmd.Aliases = []string{"notes"}
	return cmd
}

func (s *session) notesOf(workspace string) ([]model.Note, error) {
	id, err := s.idOf("workspace", workspace)
	if err != nil {
		return nil, err
	}
	return client.List[model.Note](s.ctx, s.api, "/workspaces/"+id+"/notes")
}

// allNotes returns those of the company that was named, or else of every company.
func (s *session) allNotes() ([]model.Note, error) {
	workspaces, err := s.list(workspaceNoun(), s.companyID, "")
	if err != nil {
		return nil, err
	}
	var all []model.Note
	for _, workspace := range workspaces {
		notes, err := client.List[model.Note](s.ctx, s.api, "/workspaces/"+workspace.text("id")+"/notes")
		if err != nil {
			return nil, err
		}
		all = append(all, notes...)
	}
	return all, nil
}

// findNote returns the note that has an id, whole or short.
func (s *session) findNote(id string) (model.Note, error) {
	notes, err := s.allNotes()
	if err != nil {
		return model.Note{}, err
	}
	for _, note := range notes {
		if note.HasID(id) {
			return note, nil
		}
	}
	return model.Note{}, model.Errorf(model.NotFound, `There is no note %q. "agentco note list" shows those there are.`, id)
}

func (s *session) listNotes(args []string) error {
	var notes []model.Note
	var err error
	if len(args) == 0 {
		notes, err = s.allNotes()
	} else {
		notes, err = s.notesOf(args[0])
	}
	if err != nil {
		return err
	}
	if len(notes) == 0 && !s.out.JSON {
		s.out.Remark(`There are no notes to list. "agentco note add" adds one.`)
		return nil
	}
	rows := [][]string{{"ID", "WORKSPACE", "AUTHOR", "TASK", "TEXT"}}
	for _, note := range notes {
		rows = append(rows, []string{note.ShortID(), s.label("workspace", note.WorkspaceID), note.AuthorName, note.TaskKey, terminal.Visible(note.Text)})
	}
	s.out.Result(model.List[model.Note]{Items: append([]model.Note{}, notes...)}, terminal.Table(rows))
	return nil
}

func (s *session) addNote(args []string) error {
	workspaceID, err := s.idOf("workspace", args[0])
	if err != nil {
		return err
	}
	text, err := orStdin(strings.Join(args[1:], " "))
	if err != nil {
		return err
	}
	note, err := client.Post[model.Note](s.ctx, s.api, "/workspaces/"+workspaceID+"/notes", model.NoteFields{Text: text})
	if err != nil {
		return err
	}
	s.out.Result(note, fmt.Sprintf("Added note %s.", note.ShortID()))
	return nil
}

func (s *session) editNote(args []string) error {
	note, err := s.findNote(args[0])
	if err != nil {
		return err
	}
	text, err := orStdin(strings.Join(args[1:], " "))
	if err != nil {
		return err
	}
	note, err = client.Patch[model.Note](s.ctx, s.api, "/notes/"+note.ID, model.NoteFields{Text: text})
	if err != nil {
		return err
	}
	s.out.Result(note, fmt.Sprintf("Changed note %s.", note.ShortID()))
	return nil
}

func (s *session) removeNote(args []string) error {
	note, err := s.findNote(args[0])
	if err != nil {
		return err
	}
	if err := client.Delete(s.ctx, s.api, "/notes/"+note.ID); err != nil {
		return err
	}
	s.out.Result(record{"id": note.ID, "removed": true}, fmt.Sprintf("Removed note %s.", note.ShortID()))
	return nil
}
