//go:build unix

package packages_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestExportKeepsWhatAPackageSaid(t *testing.T) {
	a := start(t)
	id := a.imports(bakery(t).folder(t)).Company.ID
	dir := harness.TempDir(t)
	requireHas(t, a.exits(0, dir, "export"), "Exported Bakery to "+dir+"/bakery")
	a.exits(0, dir, "export", "first.zip")
	exported := filesIn(t, dir+"/bakery")
	require.Equal(t, bakery(t)["LICENSE"], exported["LICENSE"])
	requireHas(t, exported["COMPANY.md"], "schema: agentcompanies/v1", "license: CC0-1.0", "name: Agentco", `version: "1.10"`, "TILL_KEY", "Orders close at six.")
	require.Equal(t, "---\nname: Taster\ntitle: Tester\nreportsTo: builder\n---\n\nOrder a loaf as a customer would.\n", exported["agents/taster/AGENTS.md"])
	requireHas(t, exported["teams/shop/TEAM.md"], "manager: ../../agents/builder/AGENTS.md", "../../agents/taster/AGENTS.md", "../../skills/costing/SKILL.md")
	requireHas(t, exported[".paperclip.yaml"], "type: gemini_local", "model: large", "SHOP_TOKEN", "timezone: Europe/Lisbon")
	script, err := os.Stat(dir + "/bakery/skills/costing/scripts/sum.sh")
	require.NoError(t, err)
	require.NotZero(t, script.Mode()&0o100)

	for _, taken := range []string{"bakery", "first.zip"} {
		requireHas(t, a.exits(1, dir, "export", taken, "--tasks", "none"), "replaces nothing")
	}
	require.Equal(t, exported, filesIn(t, dir+"/bakery"))

	a.remove(id)
	a.exits(0, dir, "import", "first.zip", "--yes")
	a.exits(0, dir, "export", "second.zip")
	zips := filesIn(t, dir)
	require.Equal(t, zips["first.zip"], zips["second.zip"])
}

func TestCompanyThatWasMadeHereIsEqualAfterAnExport(t *testing.T) {
	a := start(t)
	c := a.NewCompany()
	add := func(list string, body fields) string { return harness.Post[model.Record](a, c.Path(list), body).ID }
	const text = "---\nname: not front matter\n---\n\n\tA: b # c"
	names := []string{"null", "No", "1.10", "a: b # c", `"Quoted"`, "- [x]", "../up", "日本語", "中文", "CON", "Ada", "ada!", "*star"}
	var agents []string
	for i, name := range names {
		body := fields{"name": name, "title": name, "role": name, "capabilities": text, "instructions": text, "connectorId": "codex_local", "model": "1.10", "autonomy": "read_only", "budgetMonthlyUsd": 12.5}
		if i > 0 {
			body["reportsTo"] = agents[i/2]
		}
		agents = append(agents, add("agents", body))
	}
	add("teams", fields{"name": "Core: all", "description": text, "managerAgentId": agents[0], "agentIds": agents[7:9]})
	add("skills", fields{"name": "notes", "description": "Use when: asked # always", "instructions": text, "agentIds": agents[:2]})
	goal := add("goals", fields{"title": "Grow: fast", "description": text, "ownerAgentId": agents[0]})
	add("goals", fields{"title": "yes", "parentId": goal})
	project := add("projects", fields{"name": "Site", "description": text, "goalId": goal, "leadAgentId": agents[1], "targetDate": "2031-02-03"})
	parent := add("tasks", fields{"title": "Zebra #1", "description": text, "status": "backlog", "projectId": project, "assigneeAgentId": agents[0], "reviewerAgentId": agents[1], "criteria": []fields{{"text": "It: works"}}})
	done := add("tasks", fields{"title": "Done", "status": "done", "priority": "urgent"})
	add("tasks", fields{"title": "Apple", "status": "backlog", "parentId": parent, "blockerIds": []string{done}})
	add("routines", fields{"title": "Weekly", "schedule": "@weekly", "timeZone": "Asia/Tokyo", "status": "paused", "catchUp": false, "assigneeAgentId": agents[2]})
	exported := a.export(c.ID)
	a.remove(c.ID)

	result := a.imports(exported.folder(t))
	require.Empty(t, result.Warnings)
	require.Equal(t, exported, a.export(result.Company.ID))
	again := a.agents(result.Company.ID)
	for i, name := range names {
		got := again[name]
		require.Equal(t, []any{name, name, "1.10", text, text, "codex_local", connectors.ReadOnly, new(12.5)},
			[]any{got.Title, got.Role, got.Model, got.Capabilities, got.Instructions, got.ConnectorID, got.Autonomy, got.BudgetMonthlyUSD})
		if i > 0 {
			require.Equal(t, again[names[i/2]].ID, *got.ReportsTo)
		}
	}
	tasks := a.tasks(result.Company.ID)
	require.Equal(t, []any{"ACME-1", text, model.TaskDone}, []any{tasks["Zebra #1"].Key, tasks["Zebra #1"].Description, tasks["Done"].Status})
	require.Equal(t, tasks["Zebra #1"].ID, *tasks["Apple"].ParentID)
	require.Equal(t, model.Strings{tasks["Done"].ID}, tasks["Apple"].BlockerIDs)

	dir := harness.TempDir(t)
	for which, want := range map[string]int{"all": 4, "open": 3, "none": 1} {
		a.exits(0, dir, "export", which, "--tasks", which)
		found, err := filepath.Glob(filepath.Join(dir, which, "tasks/*/TASK.md"))
		require.NoError(t, err)
		require.Len(t, found, want, "the routine is always there")
		require.Empty(t, a.imports(filepath.Join(dir, which), fields{"dryRun": true}).Warnings)
	}
}

func TestExportHasNoSecretIDCommandOrPath(t *testing.T) {
	a := start(t)
	c := a.NewCompany()
	const secret = "sample-value-4471"
	agent := c.Script("echo private-command", fields{"name": "Ada", "instructions": "Use " + secret + " in " + c.Workspace.LocalPath + "/src."})
	harness.Post[any](a, "/secrets", fields{"name": "till", "value": secret})
	harness.Call[any](a, http.MethodPatch, "/agents/"+agent.ID+"/secrets", fields{"variables": fields{"TILL_KEY": "till"}})
	task := c.Assign(agent, fields{"status": "backlog", "description": "The key is " + secret, "criteria": []fields{{"command": "private-command"}}})

	exported := a.export(c.ID)
	for _, private := range []string{secret, "private-command", c.Workspace.LocalPath, c.ID, agent.ID, task.ID} {
		require.NotContains(t, fmt.Sprint(exported), private)
	}
	require.Contains(t, exported["agents/ada/AGENTS.md"], " in ./src.")
	require.Contains(t, exported[".paperclip.yaml"], "TILL_KEY")
}
