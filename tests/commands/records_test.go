//go:build unix

package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestEachNounMakesTheRoundTripByName(t *testing.T) {
	s, c := inCompany(t)
	boss := c.Hire(fields{"name": "Boss", "status": "paused"})
	first := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "First"})
	goal := harness.Post[model.Goal](c, c.Path("goals"), fields{"title": "Grow"})
	sub := filepath.Join(c.Dir, "sub")
	require.NoError(t, os.Mkdir(sub, 0o700))

	for _, trip := range []struct {
		noun, name    string
		add, edit     string
		added, edited fields
		listed        []string
	}{
		{
			"goal", "Ship", "Ship --owner boss --parent grow", "--status achieved --owner=",
			fields{"ownerAgentId": boss.ID, "parentId": goal.ID}, fields{"status": "achieved", "ownerAgentId": nil, "parentId": goal.ID}, []string{"Boss", "Grow"},
		},
		{
			"project", "Parser", "Parser --goal GROW --lead Boss --workspace . --target-date 2027-03-31", "--target-date= --goal=",
			fields{"goalId": goal.ID, "workspaceId": c.Workspace.ID, "targetDate": "2027-03-31"}, fields{"targetDate": nil, "goalId": nil}, []string{"Boss", "Grow"},
		},
		{
			"agent", "Tester", "Tester --reports-to boss --time-limit 90m --auto-resume --session-max-runs 3 -- make --json test",
			"--connector codex --auto-resume=false --session-max-runs= --",
			fields{"connectorId": "process", "command": []any{"make", "--json", "test"}, "timeLimitSeconds": 5400.0, "autoResume": true, "sessionMaxRuns": 3.0},
			fields{"connectorId": "codex_local", "command": []any{}, "autoResume": false, "sessionMaxRuns": nil}, []string{"Boss"},
		},
		{
			"workspace", "sub", "sub --primary --check-command true", "--primary=false --check-command=",
			fields{"localPath": sub, "isPrimary": true, "checkCommand": "true"}, fields{"isPrimary": false, "checkCommand": ""}, []string{sub},
		},
		{
			"connector", "Second", "Second --kind claude --model big", "--model= --command sub/claude",
			fields{"kind": "claude_local", "model": "big"}, fields{"model": "", "command": sub + "/claude"}, []string{"not_installed"},
		},
		{
			"task", "ACME-2", "Write it down --assignee boss --blocked-by acme-1 --priority high", "--blocked-by= --parent first --assignee=",
			fields{"title": "Write it down", "assigneeAgentId": boss.ID, "blockerIds": []any{first.ID}},
			fields{"blockerIds": []any{}, "parentId": first.ID, "assigneeAgentId": nil, "priority": "high"}, []string{"Boss"},
		},
		{"company", "Other", "Other --mission Win", "--mission=", fields{"mission": "Win"}, fields{"mission": ""}, []string{"Acme", "Win"}},
	} {
		command := func(verb, rest string) []string {
			return slices.Concat([]string{trip.noun, verb}, strings.Fields(rest))
		}
		added := s.json(command("add", trip.add)...)
		require.Subset(t, added, trip.added)
		list := s.ok(trip.noun, "list")
		requireHas(t, list, append(trip.listed, trip.name)...)
		require.NotRegexp(t, `[0-9a-f]{8}-[0-9a-f]{4}-`, list)

		name := strings.ToLower(trip.name)
		s.ok(command("edit", name+" "+trip.edit)...)
		require.Subset(t, s.json(trip.noun, "show", fmt.Sprint(added["id"])), trip.edited)
		require.Contains(t, s.ok(trip.noun, "get", name), trip.name)

		s.ok(trip.noun, "rm", name, "--yes")
		require.Contains(t, s.exits(1, trip.noun, "show", name).Stderr, "There is no "+trip.noun)
	}
}

func TestCommentsTokensAndSettingsMakeTheRoundTrip(t *testing.T) {
	s, _ := inCompany(t)
	s.ok("task", "add", "Plan")
	id := fmt.Sprint(s.json("task", "comment", "plan", "Keep", "it", "short")["id"])
	s.ok("comment", "add", "acme-1", "Second")
	requireHas(t, s.ok("comment", "list", "ACME-1"), "Keep it short", "Second")
	s.ok("comment", "edit", id, "--body", "Make it long")
	requireHas(t, s.ok("comment", "show", id), "ACME-1", "Make it long")
	s.ok("comment", "remove", id, "-y")
	require.Len(t, s.json("comment", "ls", "acme-1")["items"], 1)

	secret := strings.TrimSpace(s.ok("token", "add", "Board", "--scope", "read"))
	require.Equal(t, 200, s.As(secret).Do("GET", "/companies", nil).Status)
	require.NotContains(t, s.ok("token", "list"), secret)
	s.ok("token", "remove", "board")
	require.Equal(t, 401, s.As(secret).Do("GET", "/companies", nil).Status)

	s.ok("settings", "edit", "--max-runs", "2", "--stop-grace", "9s")
	require.Subset(t, s.json("settings", "show"), fields{"maxRuns": 2.0, "stopGrace": "9s"})
}

func TestVariablesAreBoundFromTheFlagOrTheCallersEnvironment(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo "$GIVEN/$TAKEN/$DROPPED" > seen`)
	s.Env = append(s.Env, "TAKEN=from the shell")
	s.ok("connector", "edit", "process", "--env", "GIVEN=a=b,c", "--env", "TAKEN", "--env", "DROPPED=x")
	s.ok("connector", "edit", "process", "--unset-env", "DROPPED")
	s.ok("run", "look")
	require.Equal(t, "a=b,c/from the shell/\n", c.Read("seen"))
}

func TestBadInputNamesItsCauseAndChangesNothing(t *testing.T) {
	s, c := inCompany(t)
	ada := c.Hire(nil)
	c.Hire(fields{"name": "Bob", "reportsTo": ada.ID})
	twins := []model.Agent{c.Hire(fields{"name": "Twin"}), c.Hire(fields{"name": "Twin"})}
	s.ok("task", "add", "One")
	s.ok("task", "add", "Two", "--blocked-by", "ACME-1")
	s.ok("company", "add", "Zeta")
	s.ok("agent", "add", "Zed", "--company", "zeta")
	s.ok("agent", "add", "Bob", "--company", "zeta")
	lastChange := func() model.Event { return harness.List[model.Event](c, c.Path("activity"))[0] }
	before := lastChange()

	for line, want := range map[string]struct {
		code int
		says []string
	}{
		"workspace add missing --company acme":         {1, []string{filepath.Join(c.Dir, "missing"), "does not exist"}},
		"agent edit ada --connector cursor":            {1, []string{`no connector "cursor"`}},
		"agent edit ada --reports-to bob":              {1, []string{"--reports-to", "cycle"}},
		"task edit acme-1 --blocked-by acme-2":         {1, []string{"cycle", "ACME-2"}},
		"task edit acme-1 --assignee zed":              {1, []string{"another company", "Zeta"}},
		"task show acme-1 --company zeta":              {1, []string{"another company"}},
		"agent show bob":                               {1, []string{"--company", "Acme", "Zeta"}},
		"task edit acme-1 --assignee twin":             {1, []string{twins[0].ID, twins[1].ID}},
		"task edit acme-1 --priority top":              {1, []string{"--priority", "urgent"}},
		"task add Three":                               {1, []string{"--company", "Acme", "Zeta"}},
		"task show ../companies":                       {1, []string{"There is no task"}},
		"task handoff acme-1":                          {1, []string{"ACME-1 has no handoff"}},
		"connector edit claude --env NOT_SET_ANYWHERE": {1, []string{"--env", "NAME=value"}},
		"connector check codex":                        {1, []string{"npm install"}},
		"agent edit ada --time-limit 5":                {2, []string{"--time-limit", "30m"}},
		"agent edit ada":                               {2, []string{"nothing to change"}},
		"company remove acme":                          {2, []string{"--yes"}},
		"task remove acme-1":                           {2, []string{"--yes"}},
		"task frobnicate":                              {2, []string{"frobnicate"}},
		"task add":                                     {2, []string{"TITLE"}},
		"task list --colour":                           {2, []string{"--colour"}},
	} {
		result := s.exits(want.code, append(strings.Fields(line), "--json")...)
		answers := jsonLines(t, result.Stdout)
		require.Len(t, answers, 1, line)
		requireHas(t, fmt.Sprint(answers[0]), want.says...)
		if problem, refused := answers[0]["error"].(fields); refused {
			require.NotEqual(t, "internal", problem["code"], line)
			requireHas(t, result.Stderr, want.says...)
		}
	}
	require.Equal(t, before, lastChange())
	require.Equal(t, "ZETA-1", s.json("task", "add", "Three", "--assignee", "zed", "--status", "backlog")["key"], "the assignee says which company")
}

func TestListsGoPastTheFirstPageAndCanBeNarrowed(t *testing.T) {
	s, c := inCompany(t)
	for range model.MaxPage {
		harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Filler"})
	}
	s.ok("task", "add", "Last", "--status", "cancelled")
	require.Len(t, s.json("task", "list")["items"], model.MaxPage+1)
	require.Equal(t, "ACME-501", s.json("task", "show", "last")["key"])
	require.Len(t, s.json("task", "list", "--status", "done,cancelled")["items"], 1)
}

func TestNoTextSteersTheTerminal(t *testing.T) {
	s, c := inCompany(t)
	const hostile = "a\x1b[2Jb\x1b]0;title\x07c\u009b1md\x08\u202ee\x7f"
	c.Write("hostile", hostile+"\n")
	c.Script(`cat hostile; cat hostile >&2; exit 1`)
	printed := []harness.Result{s.exits(3, "run", "Title\n"+hostile), s.exits(0, "task", "comment", "acme-1", hostile), s.exits(2, "--"+hostile)}
	for _, line := range []string{"logs acme-1", "logs acme-1 --json", "task show acme-1", "task show acme-1 --json", "task handoff acme-1", "comment list acme-1"} {
		printed = append(printed, s.exits(0, strings.Fields(line)...))
	}
	for _, result := range printed {
		require.NotRegexp(t, `[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}]`, result.Stdout+result.Stderr)
	}
	require.Contains(t, printed[0].Stdout, "abc")
	require.Equal(t, "Title\n"+hostile, s.json("task", "show", "acme-1")["description"])
}
