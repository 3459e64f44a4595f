package taskfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

func (c company) titles() string {
	var titles []string
	for _, task := range c.tasks() {
		titles = append(titles, task.Title)
	}
	return strings.Join(titles, " ")
}

func TestRenumberedListLosesNothingAndRepeatsNothing(t *testing.T) {
	// numbered turns "1 Paint,2 Sand" into a file whose ids have a prefix and a suffix.
	numbered := func(rows, prefix, suffix string) string {
		return "ID,Title\n" + prefix + strings.NewReplacer(",", "\n"+prefix, " ", suffix+",").Replace(rows)
	}
	const first = "1 Paint,2 Sand,3 Buy,4 Sweep"
	for _, second := range []string{
		"1 Paint,2 Sand,3 Tape,4 Buy,5 Sweep",
		"1 Tape,2 Paint,3 Sand,4 Buy,5 Sweep",
		"1 Sweep,2 Buy,3 Tape,4 Sand,5 Paint",
		"1 Buy,2 Sweep,3 Tape",
		"1 Paint,2 Sand,3 Buy,4 Tape",
	} {
		for _, id := range [][2]string{{"", ""}, {"T00", ""}, {"task-", ""}, {"", "0"}} {
			if id[1] == "0" && strings.HasSuffix(second, "4 Tape") {
				// Numbers with gaps are no places, so that is a new title for number 40.
				continue
			}
			c := newCompany(t)
			for _, rows := range []string{first, second, second, first} {
				c.imports(numbered(rows, id[0], id[1]))
			}
			assert.Equal(t, "Paint Sand Buy Sweep Tape", c.titles(), "%s %q", second, id)
		}
	}
}

func TestRenumberedSubtasksStayUnderTheirOwnParents(t *testing.T) {
	c := newCompany(t)
	c.imports("ID,Title,Parent\n1,Door,\n1.1,Test,1\n2,Wall,\n2.1,Test,2")
	c.imports("ID,Title,Parent,Blocked by\n1,Door,\n1.1,Test,1\n2,Roof,,3\n2.1,Test,2\n3,Wall,\n3.1,Test,3")
	require.Equal(t, []string{"Roof|backlog|medium||||Wall", "Test|backlog|medium|||Roof"}, c.outline()[4:])
}

func TestTitleNamesATaskOnlyWithinItsProject(t *testing.T) {
	for _, files := range [][2]string{
		{"Title,Project\nWrite tests,Shop", "Title,Project\nWrite tests,Blog"},
		{"Title,Project\nWrite tests,Shop", "Title\nWrite tests"},
		{"Title\nWrite tests", "Title,Project\nWrite tests,Blog"},
		{"ID,Title,Project\n1,Write tests,Shop", "ID,Title,Project\n1,Write tests,Blog"},
	} {
		c := newCompany(t)
		for _, file := range []string{files[0], files[1], files[0], files[1]} {
			c.imports(file)
		}
		assert.Equal(t, "Write tests Write tests", c.titles(), files)
	}
}

func TestTaskThatWasMovedToAnotherProjectIsRecognisedAndNamed(t *testing.T) {
	c := newCompany(t)
	const file = "Key,Title,Project\nW-1,Sand,Shop\n,Paint,Shop\n,Sweep,"
	c.imports(file)
	blog := must(store.Task(t.Context(), c.imports("Title,Project\nWrite,Blog").FirstKey)).ProjectID
	for _, number := range []string{"-1", "-2", "-3"} {
		task := must(store.Task(t.Context(), c.prefix+number))
		must(store.UpdateTask(t.Context(), task.ID, func(f *model.TaskFields) error { f.ProjectID = blog; return nil }))
	}
	require.Equal(t, []taskfile.SkippedRow{
		{Line: 3, Title: "Paint", Key: c.prefix + "-2", MatchedBy: "title"},
		{Line: 4, Title: "Sweep", Key: c.prefix + "-3", MatchedBy: "title"},
		{Line: 2, Title: "Sand", Key: c.prefix + "-1", MatchedBy: "id"},
	}, c.imports(file).Skipped)
}
