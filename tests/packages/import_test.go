//go:build unix

package packages_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestEverythingArrivesAndNothingStarts(t *testing.T) {
	a := start(t)
	folder := harness.TempDir(t)
	ruled := files{"agents/head/NOTES.md": "---\n\nA rule is no front matter."}
	result := a.imports(bakery(t).with(ruled).folder(t), fields{"connectorId": "codex_local", "localPath": folder})
	id := result.Company.ID
	company := harness.Get[model.Company](a, "/companies/"+id)
	require.Equal(t, []string{"Bakery", "Builds the ordering site of a bakery."}, []string{company.Name, company.Description})

	agents := a.agents(id)
	head, builder, taster := agents["Head Baker"], agents["Builder"], agents["Taster"]
	require.Len(t, agents, 3)
	require.Equal(t, []*string{nil, &head.ID, &builder.ID}, []*string{head.ReportsTo, builder.ReportsTo, taster.ReportsTo})
	require.Equal(t, "Engineer for the café's site", builder.Title)
	require.Equal(t, "Keep each change small.\n\n## STYLE.md\n\nPrices are whole cents.", builder.Instructions)
	require.Contains(t, head.Instructions, "## NOTES.md\n\n---\n\nA rule is no front matter.")
	require.Equal(t, []string{"gemini_local", "large", "codex_local", "codex_local"}, []string{head.ConnectorID, head.Model, builder.ConnectorID, taster.ConnectorID})
	workspace := listed(a, id, "workspaces", func(r model.Workspace) string { return r.LocalPath })[folder]
	require.True(t, workspace.IsPrimary)
	for _, agent := range agents {
		require.Equal(t, &workspace.ID, agent.WorkspaceID)
		require.Equal(t, connectors.Sandboxed, agent.Autonomy, "a package gets no more than the default")
		require.Empty(t, agent.Command)
	}

	team := listed(a, id, "teams", func(r model.Team) string { return r.Name })["Shop"]
	require.Equal(t, model.TeamFields{Name: "Shop", Description: "Owns the site.", ManagerAgentID: &builder.ID, AgentIDs: model.Strings{taster.ID}}, team.TeamFields)
	skill := listed(a, id, "skills", func(r model.SkillHead) string { return r.Name })["costing"]
	require.ElementsMatch(t, []string{head.ID, builder.ID}, skill.AgentIDs)
	skillFiles := harness.Get[model.SkillFields](a, "/skills/"+skill.ID+"/folder").Folder
	require.Contains(t, string(skillFiles[0].Content), "Add up flour")
	require.NotContains(t, string(skillFiles[0].Content), "allowed-tools")
	require.Equal(t, model.SkillFile{Path: "scripts/sum.sh", Content: []byte(bakery(t)["skills/costing/scripts/sum.sh"]), Executable: true}, skillFiles[1])
	goals := listed(a, id, "goals", func(r model.Goal) string { return r.Title })
	require.ElementsMatch(t, []string{"Take orders online", "Waste less: bake what was ordered"}, slices.Collect(maps.Keys(goals)))
	project := listed(a, id, "projects", func(r model.Project) string { return r.Name })["Site"]
	require.Equal(t, &builder.ID, project.LeadAgentID)
	require.Contains(t, listed(a, id, "documents", func(r model.DocumentHead) string { return r.Title }), "Overview")

	task := a.tasks(id)["Add a basket"]
	require.Equal(t, []any{model.TaskBacklog, model.PriorityHigh, &builder.ID, &project.ID, "It keeps loaves between visits."},
		[]any{task.Status, task.Priority, task.AssigneeAgentID, task.ProjectID, task.Description})
	routine := listed(a, id, "routines", func(r model.Routine) string { return r.Title })["Count the stock"]
	require.Equal(t, []any{model.RoutinePaused, "* * * * *", "Europe/Lisbon", &taster.ID, &project.ID},
		[]any{routine.Status, routine.Schedule, routine.TimeZone, routine.AssigneeAgentID, routine.ProjectID})

	require.Equal(t, "Licence: CC0-1.0. By Agentco.", result.Credit)
	require.Equal(t, []pack.NeededVariable{{Name: "TILL_KEY", Required: true, Agents: []string{}}, {Name: "SHOP_TOKEN", Agents: []string{"Head Baker"}}}, result.Variables)
	requireHas(t, strings.Join(result.Warnings, "\n"), `agents/head/AGENTS.md, line 7: the package has no skill "proofing"`,
		"dangerouslySkipPermissions", "the default of SHOP_TOKEN", "Taster gets the default connector", "lose their allowed-tools")

	// Once a later task has run, the dispatcher has passed over what came before it.
	other := a.NewCompany()
	a.Settled(other.Assign(other.Script("true")).ID, model.TaskDone)
	require.Empty(t, harness.List[model.Run](a, "/companies/"+id+"/runs"))
	require.Equal(t, map[string]model.Task{"Add a basket": task}, a.tasks(id))
	a.RequireHealthy()
}

func TestEverySourceAndSpellingGivesTheSameCompany(t *testing.T) {
	a := start(t)
	clean := bakery(t)
	first := a.imports(clean.folder(t)).Company.ID
	want := a.export(first)
	a.remove(first)

	repository := clean.below("packages/bakery").commit(t, harness.TempDir(t))
	harness.Git(t, repository, "tag", "v1")
	files{"packages/bakery/COMPANY.md": "---\nname: Later\n---\n"}.commit(t, repository)
	saved := func(change func(string) string) fields {
		changed := files{}
		for name, content := range clean {
			if changed[name] = content; strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".yaml") {
				changed[name] = change(content)
			}
		}
		require.NotEqual(t, clean, changed)
		return fields{"source": changed.zip(t)}
	}
	windows := files{}
	for name, content := range clean {
		windows[strings.ReplaceAll(name, "/", `\`)] = content
	}
	linked := clean.with(files{"notes/style.txt": clean["agents/builder/STYLE.md"], "agents/builder/STYLE.md": linkTo + "../../notes/style.txt"})

	for name, body := range map[string]fields{
		"its COMPANY.md":       {"source": filepath.Join(clean.folder(t), "COMPANY.md")},
		"a zip of its folder":  {"source": clean.below("bakery-main").with(files{"__MACOSX/bakery-main/._COMPANY.md": "\x00"}).zip(t)},
		"a zip from Windows":   {"source": windows.zip(t)},
		"an upload":            {"source": "bakery.zip", "archive": clean.zipped(t)},
		"git":                  {"source": "file://" + clean.commit(t, harness.TempDir(t))},
		"git at a tag":         {"source": "file://" + repository, "ref": "v1", "subfolder": "packages/bakery"},
		"git with a fragment":  {"source": "file://" + repository + "#v1", "subfolder": "packages/bakery/"},
		"a link within":        {"source": linked.folder(t)},
		"a link within a zip":  {"source": linked.zip(t)},
		"a byte-order mark":    saved(func(text string) string { return "\ufeff" + text }),
		"CRLF":                 saved(strings.NewReplacer("\n", "\r\n").Replace),
		"empty lines":          saved(func(text string) string { return "\n\n" + strings.Replace(text, "\n", "\n\n", 1) }),
		"other letter case":    saved(strings.NewReplacer("\nname:", "\nName:", "reportsTo:", "reports_to:", "\nassignee:", "\nASSIGNEE:", "priority: high", "priority: High", "cronExpression", "CronExpression").Replace),
		"tabs and spaces":      saved(strings.NewReplacer("\n  - ", "\n\t- ", "---\n", "--- \n").Replace),
		"a list on one line":   saved(strings.NewReplacer("\n  - costing\n  - proofing", " costing, proofing").Replace),
		"semicolons in a list": saved(strings.NewReplacer("\n  - costing\n  - proofing", " costing; proofing").Replace),
		"an unquoted colon":    saved(strings.NewReplacer(`"Waste less: bake what was ordered"`, "Waste less: bake what was ordered").Replace),
	} {
		a.run(name, func(a app) {
			id := a.imports("", body).Company.ID
			defer a.remove(id)
			require.Equal(a.t, want, a.export(id))
		})
	}
}

func TestAddressOfAPageNamesARefAndAFolder(t *testing.T) {
	a := start(t)
	served := harness.TempDir(t)
	company := func(name string) files { return files{"COMPANY.md": "---\nname: " + name + "\n---\n"} }
	repository := company("Top").with(company("Old").below("all/my shop")).commit(t, harness.TempDir(t))
	harness.Git(t, repository, "branch", "release/1")
	company("New").below("all/my shop").commit(t, repository)
	harness.Git(t, repository, "clone", "--quiet", "--bare", ".", served+"/owner/tree")
	harness.Git(t, served+"/owner/tree", "update-server-info")
	server := httptest.NewServer(http.FileServer(http.Dir(served)))
	defer server.Close()

	for _, c := range []struct{ page, ref, subfolder, want string }{
		{"?tab=readme-ov-file#install", "", "", "Top"},
		{"/tree/main/all/my%20shop/", "", "", "New"},
		{"/-/tree/main/all?ref_type=heads", "", "my shop", "New"},
		{"/blob/release/1/all/my%20shop/COMPANY.md#L2", "release/1", "", "Old"},
	} {
		result := a.imports(server.URL+"/owner/tree"+c.page, fields{"ref": c.ref, "subfolder": c.subfolder, "dryRun": true})
		require.Equal(t, c.want, result.Company.Name, c.page)
	}
}

func TestCommandPreviewsBeforeItImports(t *testing.T) {
	a := start(t)
	dir := bakery(t).below("bakery").folder(t)
	requireHas(t, a.exits(0, dir, "import", "bakery", "--dry-run"), "Head Baker", "gemini_local large, sandboxed", "Into the new company Bakery",
		"Adds 3 agents, 1 team, 1 skill, 2 goals, 1 project, 1 task, 1 routine, 1 document.", "TILL_KEY, required", `no skill "proofing"`)
	requireHas(t, a.exits(2, dir, "import", "bakery"), "Head Baker", "Add --yes")
	require.Empty(t, harness.List[model.Company](a, "/companies"))

	requireHas(t, a.exits(0, dir, "import", "bakery", "--yes", "--name", "Rye", "--connector", "opencode_local", "--folder", "."), "Imported into the new company Rye", "Nothing has started")
	id := harness.List[model.Company](a, "/companies")[0].ID
	require.Equal(t, "opencode_local", a.agents(id)["Builder"].ConnectorID)
	require.Contains(t, listed(a, id, "workspaces", func(r model.Workspace) string { return r.LocalPath }), dir)

	a.exits(0, dir, "team", "edit", "Shop", "--agents", "Taster,Head Baker")
	requireHas(t, a.exits(0, dir, "team", "list"), "Shop", "Builder", "Head Baker", "Taster")
	a.exits(0, dir, "team", "remove", "Shop", "--yes")
	require.Empty(t, harness.List[model.Team](a, "/companies/"+id+"/teams"))
	require.Len(t, a.agents(id), 3)
}

func TestPackageThatChangedSinceItsPreviewIsRefused(t *testing.T) {
	a := start(t)
	dir := bakery(t).folder(t)
	preview := a.imports(dir, fields{"dryRun": true})
	files{"agents/builder/STYLE.md": "Give everything away."}.writeTo(t, dir)
	response := a.Do(http.MethodPost, "/imports", fields{"source": dir, "digest": preview.Digest})
	require.Equal(t, http.StatusConflict, response.Status)
	require.Contains(t, response.Problem().Detail, "changed since its preview")

	bakery(t).writeTo(t, dir)
	require.Len(t, a.imports(dir, fields{"digest": preview.Digest}).Items, len(preview.Items))
}

func TestCollisions(t *testing.T) {
	a := start(t)
	source := bakery(t).folder(t)
	newer := bakery(t).replacing(t, "agents/builder/AGENTS.md", "Keep each change small.", "Ship daily.").
		replacing(t, "projects/site/tasks/basket/TASK.md", "It keeps", "It forgets").
		with(files{"agents/packer/AGENTS.md": "---\nname: Packer\nreportsTo: builder\n---\n"}).folder(t)
	each := func(name string, test func(a app, t *testing.T, id string, builder model.Agent)) {
		a.run(name, func(a app) {
			id := a.imports(source).Company.ID
			defer a.remove(id)
			test(a, a.t, id, harness.Patch[model.Agent](a, "/agents/"+a.agents(id)["Builder"].ID, fields{"name": "builder", "autonomy": "read_only"}))
		})
	}
	each("skip", func(a app, t *testing.T, id string, builder model.Agent) {
		result := a.imports(newer)
		require.Equal(t, id, result.Company.ID)
		for _, item := range result.Items {
			require.Equal(t, map[bool]string{true: "add", false: "skip"}[item.Name == "Packer"], item.Action, item.Name)
		}
		require.Equal(t, builder, a.agents(id)["builder"])
		require.Equal(t, &builder.ID, a.agents(id)["Packer"].ReportsTo)
	})
	each("replace", func(a app, t *testing.T, id string, builder model.Agent) {
		a.imports(newer, fields{"onCollision": "replace"})
		replaced := a.agents(id)["Builder"]
		require.Equal(t, []any{builder.ID, connectors.ReadOnly}, []any{replaced.ID, replaced.Autonomy})
		require.Contains(t, replaced.Instructions, "Ship daily.")
		require.Len(t, a.agents(id), 4)
		require.Equal(t, "It forgets loaves between visits.", a.tasks(id)["Add a basket"].Description)
	})
	each("replace leaves a task that has left the backlog", func(a app, t *testing.T, id string, _ model.Agent) {
		done := harness.Patch[model.Task](a, "/tasks/"+a.tasks(id)["Add a basket"].ID, fields{"status": "done"})
		a.imports(newer, fields{"onCollision": "replace"})
		require.Equal(t, done, a.Task(done.ID))
	})
	each("rename within a company", func(a app, t *testing.T, id string, builder model.Agent) {
		a.imports(newer, fields{"onCollision": "rename", "companyId": id, "reportsTo": builder.ID})
		agents := a.agents(id)
		require.Len(t, agents, 7)
		require.Equal(t, builder, agents["builder"])
		require.Equal(t, &builder.ID, agents["Head Baker 2"].ReportsTo)
		require.Equal(t, agents["Builder 2"].ID, *agents["Packer"].ReportsTo)
		require.Contains(t, listed(a, id, "skills", func(r model.SkillHead) string { return r.Name }), "costing-2")
	})
	each("rename of the company", func(a app, t *testing.T, id string, _ model.Agent) {
		result := a.imports(newer, fields{"onCollision": "rename"})
		require.Equal(t, "Bakery 2", harness.Get[model.Company](a, "/companies/"+result.Company.ID).Name)
		require.Len(t, a.agents(result.Company.ID), 4)
		require.Len(t, a.agents(id), 3)
	})
	each("a fault in the last part undoes the others", func(a app, t *testing.T, id string, _ model.Agent) {
		before := a.export(id)
		faulty := filesIn(t, newer).replacing(t, "tasks/stock-count/TASK.md", "Count the stock", strings.Repeat("long ", 200))
		a.refuses(fields{"source": faulty.folder(t), "onCollision": "replace"}, "tasks/stock-count/TASK.md", "500")
		require.Equal(t, before, a.export(id))
	})
}

func TestCompanyOf167Agents(t *testing.T) {
	a := start(t)
	large := files{"COMPANY.md": "---\nname: Large\n---\n", "agents/a0/AGENTS.md": "---\nname: Agent 0\n---\n"}
	for n := 1; n < 167; n++ {
		large[fmt.Sprintf("agents/a%d/AGENTS.md", n)] = fmt.Sprintf("---\nname: Agent %d\nreportsTo: a%d\n---\n", n, (n-1)/12)
	}
	source := large.zip(t)
	requireHas(t, a.exits(0, t.TempDir(), "import", source, "--dry-run"), "… and 155 more", "Adds 167 agents.")
	agents := a.agents(a.imports(source).Company.ID)
	for n := 1; n < 167; n++ {
		require.Equal(t, agents[fmt.Sprint("Agent ", (n-1)/12)].ID, *agents[fmt.Sprint("Agent ", n)].ReportsTo)
	}
}
