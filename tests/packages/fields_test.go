//go:build unix

package packages_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// sample sets every field of a record, but for those that a package leaves out on purpose.
type sample struct {
	list    string
	of      reflect.Type
	values  fields
	leftOut []string
}

func (s sample) requireComplete(t *testing.T) {
	var names []string
	for field := range s.of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	require.ElementsMatch(t, names, slices.AppendSeq(s.leftOut, maps.Keys(s.values)),
		"carry each field of %s in a package, or list it as left out here and in docs/packages.md", s.of)
}

// requireAmong compares records as JSON. ids maps each id before the export to the one after the import.
func (s sample) requireAmong(t *testing.T, records []fields, ids map[string]string) {
	text, err := json.Marshal(s.values)
	require.NoError(t, err)
	want := string(text)
	for before, after := range ids {
		want = strings.ReplaceAll(want, before, after)
	}
	at := slices.IndexFunc(records, func(record fields) bool { return nameOf(record) == nameOf(s.values) })
	require.GreaterOrEqual(t, at, 0, s.list)
	maps.DeleteFunc(records[at], func(name string, _ any) bool { return s.values[name] == nil })
	got, err := json.Marshal(records[at])
	require.NoError(t, err)
	assert.JSONEq(t, want, string(got), s.list)
}

func nameOf(record fields) any {
	if name, found := record["name"]; found {
		return name
	}
	return record["title"]
}

func TestEveryFieldSurvivesAnExportOrIsLeftOutOnPurpose(t *testing.T) {
	a := start(t)
	c := a.NewCompany()
	names := map[any]string{}
	add := func(list string, body fields) string {
		names[nameOf(body)] = harness.Post[model.Record](a, c.Path(list), body).ID
		return names[nameOf(body)]
	}
	boss, helper := add("agents", fields{"name": "Boss", "connectorId": "codex_local"}), add("agents", fields{"name": "Helper"})
	goal, project := add("goals", fields{"title": "Top"}), add("projects", fields{"name": "Shop"})
	parent, blocker := add("tasks", fields{"title": "Parent"}), add("tasks", fields{"title": "Blocker"})
	criteria := []fields{{"text": "It works"}}
	company := sample{"companies", reflect.TypeFor[model.CompanyFields](), fields{
		"name": "Whole", "description": "D", "mission": "M", "budgetMonthlyUsd": 9, "budgetMonthlyTokens": 8, "autoSendBack": true, "maxRounds": 7,
	}, []string{"status", "autoAccept"}}
	samples := []sample{
		{"agents", reflect.TypeFor[model.AgentFields](), fields{
			"name": "Ada", "role": "r", "title": "T", "reportsTo": boss, "capabilities": "C", "instructions": "I", "connectorId": "codex_local",
			"model": "large", "effort": "high", "concurrency": 3, "fallbackConnectorId": "gemini_local", "fallbackModel": "small",
			"budgetMonthlyUsd": 5, "budgetMonthlyTokens": 6, "autonomy": "read_only", "autoResume": true, "timeLimitSeconds": 600, "idleLimitSeconds": 300,
			"sessionMaxRuns": 4, "sessionMaxTokens": 5000, "sessionMaxAgeHours": 6, "status": "paused",
		}, []string{"command", "workspaceId", "heartbeatSeconds", "published"}},
		{"teams", reflect.TypeFor[model.TeamFields](), fields{"name": "Core", "description": "D", "managerAgentId": boss, "agentIds": []string{helper}}, nil},
		{"goals", reflect.TypeFor[model.GoalFields](), fields{"title": "Grow", "description": "D", "parentId": goal, "ownerAgentId": boss, "status": "active"}, nil},
		{"projects", reflect.TypeFor[model.ProjectFields](), fields{
			"name": "Site", "description": "D", "goalId": goal, "leadAgentId": boss, "targetDate": "2031-02-03", "status": "cancelled",
		}, []string{"workspaceId"}},
		{"tasks", reflect.TypeFor[model.TaskFields](), fields{
			"title": "Build", "status": "backlog", "description": "D", "priority": "low", "projectId": project, "parentId": parent, "assigneeAgentId": boss,
			"model": "tiny", "effort": "low", "blockerIds": []string{blocker}, "reviewerAgentId": helper, "needsPlan": true,
			"budgetUsd": 2, "budgetTokens": 3, "baseBranch": "release", "criteria": criteria,
		}, []string{"workspaceId"}},
		{"routines", reflect.TypeFor[model.RoutineFields](), fields{
			"title": "Weekly", "description": "D", "status": "paused", "schedule": "@weekly", "timeZone": "Asia/Tokyo", "catchUp": false, "overlap": true,
			"priority": "high", "assigneeAgentId": boss, "reviewerAgentId": helper, "projectId": project, "criteria": criteria,
		}, []string{"workspaceId"}},
	}
	company.requireComplete(t)
	harness.Patch[model.Company](a, "/companies/"+c.ID, company.values)
	for _, s := range samples {
		s.requireComplete(t)
		add(s.list, s.values)
	}
	exported := a.export(c.ID)
	a.remove(c.ID)
	path := "/companies/" + a.imports(exported.folder(t)).Company.ID

	records, ids := map[string][]fields{}, map[string]string{}
	for _, s := range samples {
		records[s.list] = harness.List[fields](a, path+"/"+s.list)
		for _, record := range records[s.list] {
			ids[names[nameOf(record)]], _ = record["id"].(string)
		}
	}
	company.requireAmong(t, []fields{harness.Get[fields](a, path)}, ids)
	for _, s := range samples {
		s.requireAmong(t, records[s.list], ids)
	}
}
