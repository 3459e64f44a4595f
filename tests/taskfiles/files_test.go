//go:build unix

package taskfiles_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestImportPreviewsAsksAndStartsNothing(t *testing.T) {
	c := start(t)
	ada := c.Script("true", fields{"name": "Ada"})
	jira := sample(t, "jira.csv")
	preview := exits(c, 0, "task", "import", jira, "--dry-run", "--yes").Stdout
	require.Regexp(t, `Summary +title +Round the totals`, preview)
	require.Regexp(t, `status +Waiting for legal +1 +backlog \(unknown`, preview)
	require.Contains(t, exits(c, 2, "task", "import", jira).Stderr, "Add --yes")

	declined := onScreen(t, c.Command(c.Dir, "task", "import", jira))
	declined.shows("Import 4 tasks? [y/N]")
	declined.types("\n")
	declined.exits(1)
	require.Empty(t, harness.List[model.Task](c, c.Path("tasks")))

	agreed := onScreen(t, c.Command(c.Dir, "task", "import", jira, "--assignee", "Sam Lee=Ada", "--status", "Waiting for legal=todo"))
	agreed.shows("Import 4 tasks? [y/N]")
	agreed.types("y\n")
	require.Contains(t, agreed.exits(0), "Imported 4 tasks (ACME-1 to ACME-4), and 1 new project: Checkout.")
	require.Equal(t, &ada.ID, c.Task("ACME-2").AssigneeAgentID)

	// Whatever the import had queued for Ada, a mention included, would come before this.
	c.Settled(c.Assign(ada).ID, model.TaskDone)
	require.Len(t, harness.List[model.Run](c, "/agents/"+ada.ID+"/runs"), 1)
	harness.Patch[model.Task](c, "/tasks/ACME-2", fields{"status": "todo"})
	c.Settled("ACME-2", model.TaskDone)
	require.Contains(t, exits(c, 0, "search", "SHOP-3").Stdout, "ACME-2")
	c.RequireHealthy()
}

func TestTenThousandTasksGoInThroughAPipeAndOutAgain(t *testing.T) {
	c := start(t)
	var file strings.Builder
	file.WriteString("Key,Headline,Blocked by\nBIG-1,=First,\n")
	for i := 2; i <= 10_000; i++ {
		fmt.Fprintf(&file, "BIG-%d,Step %[1]d,BIG-%d\n", i, i-1)
	}
	cmd := c.Command(c.Dir, "task", "import", "-", "--yes", "--json", "--map", "Headline=title")
	cmd.Stdin = strings.NewReader(file.String())
	printed, err := cmd.Output()
	require.NoError(t, err, "%s", printed)
	var report taskfile.Report
	require.NoError(t, json.Unmarshal(printed, &report))
	require.Equal(t, "ACME-10000", report.LastKey)
	require.Equal(t, model.Strings{c.Task("ACME-9999").ID}, c.Task("ACME-10000").BlockerIDs)

	exits(c, 0, "task", "export", "all.csv")
	require.Contains(t, c.Read("all.csv"), "\nACME-1,'=First,backlog,")
	require.Contains(t, exits(c, 1, "task", "export", "all.csv").Stderr, "--force")
	require.Equal(t, "Imported 0 tasks. Already there, and left alone: 10000.\n", exits(c, 0, "task", "import", "all.csv", "-y").Stdout)
	require.Equal(t, "[]\n", exits(c, 0, "task", "export", "--json", "--status", "done,todo").Stdout)
	require.Equal(t, "ACME-1234\tStep 1234\n:4\n", exits(c, 0, "__complete", "task", "show", "ACME-1234").Stdout)

	reader := c.As(harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Reader", "scopes": []string{"read"}}).Secret)
	require.Equal(t, http.StatusForbidden, reader.Do(http.MethodPost, c.Path("task-file"), "- [ ] More").Status)
}

func TestYesNamesTheRowsThatItLeavesOutAndTheValuesThatItDoesNotKnow(t *testing.T) {
	c := start(t)
	harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Sand"})
	c.Write("room.csv", "Task,Done\nPaint,Nearly\nSand,No\n")
	for _, flag := range []string{"--dry-run", "--yes"} {
		result := exits(c, 0, "task", "import", "room.csv", flag)
		require.Regexp(t, `\n3 +ACME-1 +title +Sand\n`, result.Stdout+result.Stderr)
		require.Regexp(t, `resolution\W+Nearly.*unknown`, result.Stdout+result.Stderr)
	}
	require.Equal(t, model.TaskBacklog, c.Task("ACME-2").Status)
}
