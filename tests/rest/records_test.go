//go:build unix

package rest_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestEveryRecordCanBeCreatedListedChangedAndRemoved(t *testing.T) {
	c := start(t)
	task := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Talk"})
	for _, kind := range []struct {
		list, item, label string
		more              fields
	}{
		{"/companies", "/companies/", "name", fields{"mission": "Build things"}},
		{c.Path("goals"), "/goals/", "title", fields{"status": "active"}},
		{c.Path("projects"), "/projects/", "name", fields{"targetDate": "2027-03-31"}},
		{c.Path("agents"), "/agents/", "name", fields{"connectorId": "gemini_local", "autonomy": "auto", "published": true}},
		{c.Path("workspaces"), "/workspaces/", "name", fields{"localPath": harness.TempDir(t), "isolation": "shared"}},
		{c.Path("tasks"), "/tasks/", "title", fields{"parentId": task.ID, "priority": "high"}},
		{"/tasks/" + task.ID + "/comments", "/comments/", "body", fields{}},
		{"/connectors", "/connectors/", "name", fields{"kind": "codex_local", "model": "m1"}},
	} {
		const text = `<b>Zoë's</b> "'); DROP TABLE tasks; --`
		kind.more[kind.label] = text
		created := harness.Post[fields](c, kind.list, kind.more)
		require.Subset(t, created, kind.more)
		require.Contains(t, harness.List[fields](c, kind.list), created)

		path := kind.item + created["id"].(string)
		changed := harness.Patch[fields](c, path, fields{kind.label: "Changed"})
		created[kind.label], created["updatedAt"] = "Changed", changed["updatedAt"]
		require.Equal(t, created, changed, "the other fields stay")
		require.Equal(t, changed, harness.Get[fields](c, path))

		require.Equal(t, http.StatusNoContent, c.Do(http.MethodDelete, path, nil).Status)
		requireProblem(t, c.Do(http.MethodGet, path, nil), http.StatusNotFound, model.NotFound, "There is no")
	}
	require.Nil(t, harness.Patch[model.Agent](c, "/agents/"+c.Hire(nil).ID, fields{"workspaceId": nil}).WorkspaceID)
}

func TestRemovingACompanyTakesAllOfItAndNoFolder(t *testing.T) {
	c := start(t)
	other := c.NewCompany()
	task := c.Assign(c.Script("echo working | tee kept; sleep 600"))
	run := c.Said(task.ID, "working")
	for _, path := range []string{"/companies/" + c.ID, "/tasks/" + task.ID, "/agents/" + *run.AgentID, "/workspaces/" + c.Workspace.ID} {
		requireProblem(t, c.Do(http.MethodDelete, path, nil), http.StatusConflict, model.Busy, "Stop")
	}
	harness.Post[model.Task](c, "/tasks/"+task.ID+"/stop", fields{})
	harness.Call[any](c, http.MethodDelete, "/companies/"+c.ID, nil)

	require.Equal(t, http.StatusNotFound, c.Do(http.MethodGet, "/runs/"+run.ID, nil).Status)
	require.Equal(t, "working\n", c.Read("kept"))
	require.Len(t, harness.List[model.Workspace](c, other.Path("workspaces")), 1)
	c.RequireHealthy()
}

func TestListsArePaged(t *testing.T) {
	c := start(t)
	for n := range 5 {
		harness.Post[model.Task](c, c.Path("tasks"), fields{"title": fmt.Sprint(n)})
	}
	for order, want := range map[string]string{"oldest": "01|23|4|", "newest": "43|21|0|"} {
		var got strings.Builder
		for after := new(""); after != nil; got.WriteString("|") {
			page := harness.Get[model.List[model.Task]](c, c.Path("tasks")+"?limit=2&order="+order+"&after="+*after)
			for _, task := range page.Items {
				got.WriteString(task.Title)
			}
			after = page.Next
		}
		require.Equal(t, want, got.String())
	}
	require.JSONEq(t, `{"items": [], "next": null}`, string(c.Do(http.MethodGet, c.Path("tasks")+"?status=done,blocked", nil).Body))
}

func TestBadInputNamesItsCauseAndChangesNothing(t *testing.T) {
	c := start(t)
	other := c.NewCompany()
	stranger := other.Hire(nil)
	boss := c.Hire(fields{"name": "Boss"})
	report := c.Hire(fields{"name": "Report", "reportsTo": boss.ID})
	add := func(company *harness.Company, more fields) model.Task {
		more["title"] = "A task"
		return harness.Post[model.Task](c, company.Path("tasks"), more)
	}
	first, foreign := add(c, fields{}), add(other, fields{})
	second := add(c, fields{"blockerIds": []string{first.ID}})
	child := add(c, fields{"parentId": first.ID})
	c.Write("file", "")
	cursor := func() int64 { return harness.Get[model.List[model.Event]](c, c.Path("activity")).Items[0].ID }
	before, records := cursor(), harness.List[fields](c, c.Path("tasks"))

	const post, patch = http.MethodPost, http.MethodPatch
	for _, bad := range []struct {
		method, path string
		body         any
		detail       string
	}{
		{post, c.Path("workspaces"), fields{"localPath": c.Dir + "/gone"}, "The folder " + c.Dir + "/gone does not exist"},
		{post, c.Path("workspaces"), fields{"localPath": c.Dir + "/file"}, "is a file"},
		{post, c.Path("workspaces"), fields{"localPath": "src"}, "absolute path"},
		{post, c.Path("workspaces"), fields{"localPath": filepath.Dir(string(c.Home))}, "contains Agentco's data folder"},
		{post, c.Path("workspaces"), fields{"localPath": c.Home.Path("runs")}, "fills and empties itself"},
		{post, c.Path("agents"), fields{"name": "A", "connectorId": "cursor"}, `no connector "cursor". Use one of claude_local,`},
		{post, c.Path("agents"), fields{"name": "A", "connectorId": "process"}, "command is required"},
		{post, c.Path("agents"), fields{"name": "A", "command": "sh work.sh"}, "command: expected array"},
		{post, c.Path("agents"), fields{"name": "A", "autonomy": "yolo"}, "read_only, ask, sandboxed, auto"},
		{post, c.Path("agents"), fields{"name": "A", "model": "--help"}, "not the name of a model"},
		{post, c.Path("agents"), fields{"name": "A", "workspaceId": other.Workspace.ID}, "belongs to another company"},
		{patch, "/agents/" + boss.ID, fields{"name": "New", "reportsTo": report.ID}, "cycle: Boss → Report → Boss"},
		{patch, "/agents/" + boss.ID, fields{"reportsTo": boss.ID}, "cycle"},
		{patch, "/agents/" + boss.ID, fields{"reportsTo": stranger.ID}, "belongs to another company"},
		{patch, "/agents/" + boss.ID, fields{"timeLimitSeconds": 0}, "between 1 and"},
		{patch, "/tasks/" + first.ID, fields{"title": "New", "blockerIds": []string{second.ID}}, "cycle: ACME-1 waits for ACME-2, which waits for ACME-1"},
		{patch, "/tasks/" + first.ID, fields{"blockerIds": []string{first.ID}}, "cycle"},
		{patch, "/tasks/" + first.ID, fields{"parentId": child.ID}, "cycle"},
		{patch, "/tasks/" + child.ID, fields{"blockerIds": []string{first.ID}}, "cycle"},
		{patch, "/tasks/" + first.ID, fields{"blockerIds": []string{foreign.ID}}, "belongs to another company"},
		{patch, "/tasks/" + first.ID, fields{"status": "in_progress"}, "starts by itself"},
		{post, "/tasks/" + first.ID + "/resume", fields{"assigneeAgentId": stranger.ID}, "belongs to another company"},
		{post, "/tasks/" + first.ID + "/comments", fields{"body": " "}, "body is required"},
		{post, c.Path("tasks"), fields{"title": "A", "assigneeAgentId": stranger.ID}, "belongs to another company"},
		{post, c.Path("tasks"), fields{"title": "A", "parentId": "nothing"}, `parentId: there is no task "nothing"`},
		{post, c.Path("tasks"), fields{}, "title is required"},
		{post, c.Path("tasks"), fields{"title": "two\nlines"}, "one line"},
		{post, c.Path("tasks"), fields{"title": "A", "asignee": "x"}, "asignee: unexpected property"},
		{post, c.Path("projects"), fields{"name": "A", "targetDate": "31/03/2027"}, "such as 2027-03-31"},
		{patch, "/connectors/codex_local", fields{"command": "codex"}, "absolute path"},
		{patch, "/connectors/codex_local", fields{"model": "new", "env": fields{"A=b": "c"}}, "variable's name"},
		{post, "/connectors", fields{"name": "A", "kind": "cursor"}, "must be one of claude_local"},
		{patch, "/settings", fields{"leaseTtl": "30"}, "with its unit"},
		{http.MethodGet, c.Path("tasks") + "?limit=501", nil, "limit: expected number <= 500"},
		{http.MethodGet, c.Path("tasks") + "?after=x", nil, "not a cursor"},
	} {
		requireProblem(t, c.Do(bad.method, bad.path, bad.body), http.StatusUnprocessableEntity, model.Invalid, bad.detail)
	}
	requireProblem(t, c.Do(post, c.Path("tasks"), `{"title": `), http.StatusBadRequest, model.Invalid, "JSON")
	requireProblem(t, c.Do(post, c.Path("tasks"), fields{"description": strings.Repeat("x", api.MaxBody)}), http.StatusRequestEntityTooLarge, "too_large", "8 MB")
	requireProblem(t, c.Do(post, "/companies/nothing/tasks", fields{"title": "A"}), http.StatusNotFound, model.NotFound, `no company "nothing"`)
	requireProblem(t, c.Do(patch, "/connectors/cursor", fields{}), http.StatusNotFound, model.NotFound, `no connector "cursor"`)
	requireProblem(t, c.Do(http.MethodGet, "/nothing", nil), http.StatusNotFound, model.NotFound, "no route")

	require.Equal(t, before, cursor())
	require.Equal(t, records, harness.List[fields](c, c.Path("tasks")))
	require.Empty(t, harness.Get[fields](c, "/connectors/codex_local")["model"])
	require.Equal(t, "ACME-4", add(c, fields{}).Key, "a refusal uses up no key")
}

func TestSettingsAreKeptAndTheEnvironmentOverridesThem(t *testing.T) {
	c := start(t, "AGENTCO_MAX_RUNS=3")
	harness.Patch[api.Settings](c, "/settings", fields{"stopGrace": "90s"})
	requireProblem(t, c.Do(http.MethodPatch, "/settings", fields{"maxRuns": 4}), http.StatusConflict, model.Conflict, "AGENTCO_MAX_RUNS")
	c.Kill()
	c.Start()
	require.Equal(t, api.SettingsFields{MaxRuns: 3, LeaseTTL: "30s", StopGrace: "1m30s", OrphanGrace: "15m0s", ApprovalWait: "30m0s", OutagePause: "5s", BackupsKept: 7, WarmFoldersMB: 10000, PreviewIdle: "30m0s"}, harness.Get[api.Settings](c, "/settings").SettingsFields)

	c.Kill()
	c.Env = append(c.Env, "AGENTCO_LEASE_TTL=soon")
	result := c.Exec(c.Dir, "serve")
	require.NotZero(t, result.Code)
	require.Contains(t, result.Stderr, `AGENTCO_LEASE_TTL is "soon"`)
}
