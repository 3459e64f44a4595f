package taskfile_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

func TestImportingTwiceMakesNoDuplicates(t *testing.T) {
	c := newCompany(t)
	for _, name := range []string{"jira.csv", "linear.csv", "github.json", "plan.md"} {
		var both sync.WaitGroup
		var reports [2]taskfile.Report
		for i := range reports {
			both.Go(func() { reports[i] = must(c.try(sample(name))) })
		}
		both.Wait()
		assert.Zero(t, min(reports[0].New, reports[1].New), name)
	}
	before := c.tasks()
	require.Len(t, before, 15)
	for _, format := range []taskfile.Format{taskfile.CSV, taskfile.JSON} {
		require.Equal(t, 15, c.imports(c.export(format)).Existing)
	}
	require.Equal(t, before, c.tasks())
}

func TestSecondFileAddsExactlyWhatIsNew(t *testing.T) {
	const issue = `{"number":1,"url":"https://git.example.com/acme/%s/issues/1","title":"Set up"}`
	for name, files := range map[string]struct {
		first, second string
		added         int
	}{
		"a key with a new title":           {"Key,Title\nWEB-1,Old", "Key,Title\nweb-1,New", 0},
		"a number with a new title":        {"ID,Title\n41,A\n57,Old", "ID,Title\n41,A\n57,New\n58,C", 1},
		"a row's number, reworded":         {"ID,Title\n1,A\n2,Paint door", "ID,Title\n1,A\n2,Paint the door\n3,C", 1},
		"an old title with a new number":   {"ID,Title\n41,A\n57,Typo", "ID,Title\n41,A\n90,Typo", 1},
		"an issue with a new title":        {`[{"number":1,"title":"A"},{"number":2,"title":"Old"}]`, `[{"number":1,"title":"A"},{"number":2,"title":"New"}]`, 0},
		"another list that counts from 1":  {"ID,Title\n1,Set up\n2,B\n3,C", "ID,Title\n1,Set up\n2,X\n3,Y", 2},
		"another key with the same title":  {"Key,Title\nWEB-1,Typo", "Key,Title\nWEB-2,Typo", 1},
		"another repository":               {fmt.Sprintf(issue, "web"), fmt.Sprintf(issue, "api"), 1},
		"more fields":                      {`[{"title":"Set up"}]`, fmt.Sprintf(issue, "web"), 0},
		"fewer fields":                     {fmt.Sprintf(issue, "web"), `[{"title":"Set up"}]`, 0},
		"two rows with one title":          {"Title,Notes\nTypo,a\nTypo,b", "Title,Notes\nTypo,a\nTypo,b\nTypo,c", 1},
		"a title under another parent":     {"- [ ] A\n  - [ ] Test", "- [x] a\n  - [ ] Test\n- [ ] B\n  - [ ] Test", 2},
		"another tracker's key like ours":  {"Title\nOurs", "Issue key,Summary\nOURS-1,Theirs", 1},
		"one key in two trackers, by UUID": {"ID,UUID,Title\nE-1,aaaaaaaa-0000-4000,A", "ID,UUID,Title\nE-1,bbbbbbbb-0000-4000,B", 1},
	} {
		other := newCompany(t)
		files.second = strings.ReplaceAll(files.second, "OURS", other.prefix)
		other.imports(files.first)
		assert.Equal(t, files.added, other.imports(files.second).New, name)
		assert.Zero(t, other.imports(files.second).New, name)
		assert.Zero(t, other.imports(files.first).New, name)
	}
}

func TestTaskThatWasEditedHereIsRecognisedAndLeftAlone(t *testing.T) {
	c := newCompany(t)
	task := must(store.Task(t.Context(), c.imports("- [ ] Draft").FirstKey))
	must(store.UpdateTask(t.Context(), task.ID, func(f *model.TaskFields) error { f.Title = "Write it"; return nil }))
	c.imports("- [x] Draft\n  - [ ] Outline")
	require.Equal(t, []string{"Write it|backlog|medium", "Outline|backlog|medium|||Write it"}, c.outline())
}

func TestLinksReachEarlierImportsAndMakeNoCycle(t *testing.T) {
	c := newCompany(t)
	const header = "Summary,Issue key,Issue id,Parent,Blocked by\n"
	c.imports(header + "Epic,W-1,101,,\nLater,W-2,102,,W-1\n")
	report := c.imports(header + "A,W-3,103,101,W-1\nB,W-4,104,101,W-3\nC,W-5,105,101,\"W-2, W-5\"\n")
	require.Equal(t, []string{"A|backlog|medium|||Epic", "B|backlog|medium|||Epic|A", "C|backlog|medium|||Epic"}, c.outline()[2:])
	require.Len(t, report.Notes, 3)
	require.Equal(t, `Line 2: its blocker "Epic" also waits for it, so that link is left out.`, report.Notes[0])
}

func TestExportKeepsFormulasTextAndComesBackUnchanged(t *testing.T) {
	c := newCompany(t)
	var last model.Task
	for _, text := range []string{"=1+1", "+SUM(A1)", "-2", "@Ada", "'=quoted", "'plain", `a,"b";c`, "Title"} {
		last = c.add(func(f *model.TaskFields) {
			f.Title, f.Description, f.Criteria = text, "\t"+text+"\n\n  more \n", []model.Criterion{{Text: text}, {Text: "Second"}}
			if f.Status, f.Priority = model.TaskBlocked, model.PriorityLow; last.ID != "" {
				f.BlockerIDs = []string{last.ID}
			}
		})
	}
	for _, row := range must(csv.NewReader(strings.NewReader(c.export(taskfile.CSV))).ReadAll()) {
		for _, cell := range row {
			require.NotRegexp(t, `^\s*[=+@-]`, cell)
		}
	}
	for _, format := range []taskfile.Format{taskfile.CSV, taskfile.JSON} {
		other := newCompany(t)
		other.imports(c.export(format))
		require.Equal(t, c.tasks(), other.tasks(), format)
	}
}

func TestCommandsInAFileAreNotTakenUnasked(t *testing.T) {
	c := newCompany(t)
	c.add(func(f *model.TaskFields) { f.Title, f.Criteria = "A", []model.Criterion{{Command: "make test"}} })
	other := newCompany(t)
	other.imports(c.export(taskfile.JSON), taskfile.Options{MayRunCommands: true})
	require.Empty(t, other.tasks()[0].CriterionCommands)
}
