//go:build unix

package rest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestARefusalSaysWhichFieldItIsAbout(t *testing.T) {
	c := start(t)
	agent := harness.Post[model.Agent](c, c.Path("agents"), fields{"name": "Ada", "command": []string{"sh"}})
	task := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Talk", "assigneeAgentId": agent.ID, "status": "backlog"})
	harness.Post[fields](c, c.Path("documents"), fields{"title": "Plan"})

	limit := c.Do(http.MethodPatch, "/agents/"+agent.ID, fields{"timeLimitSeconds": 0})
	require.JSONEq(t, `{"title": "Unprocessable Entity", "status": 422, "code": "invalid",
		"detail": "timeLimitSeconds is 0, and must be between 1 and 31622400.",
		"field": "timeLimitSeconds", "reason": "must be between 1 and 31622400.", "minimum": 1, "maximum": 31622400}`, string(limit.Body))

	tooLong := []fields{{"text": "It works"}, {"command": strings.Repeat("x", 9000)}}
	for _, refused := range []struct {
		method, path  string
		body          any
		field, reason string
	}{
		{"POST", c.Path("tasks"), fields{"title": " "}, "title", "is required."},
		{"PATCH", "/tasks/" + task.ID, fields{"criteria": tooLong}, "criteria[1].command", "can have at most 8000 bytes"},
		{"PATCH", "/tasks/" + task.ID, fields{"budgetUsd": -1}, "budgetUsd", "must be between 0 and"},
		{"PATCH", "/agents/" + agent.ID, fields{"budgetMonthlyTokens": -1}, "budgetMonthlyTokens", "must be between 0 and"},
		{"PATCH", "/agents/" + agent.ID, fields{"concurrency": 1.5}, "concurrency", "must be a whole number."},
		{"PATCH", "/tasks/" + task.ID, fields{"projectId": "gone"}, "projectId", "has been removed."},
		{"POST", c.Path("documents"), fields{"title": "Plan"}, "title", ""},
		{"POST", c.Path("workspaces"), fields{"localPath": "/no/such/folder"}, "localPath", ""},
		{"PUT", "/prices", fields{"model": "m", "input": 1e6, "output": 1}, "input", "must be at most 100000."},
		{"PUT", "/prices", fields{"model": "m", "input": 1}, "output", "is required."},
		{"PATCH", "/settings", fields{"leaseTtl": "soon"}, "leaseTtl", `is "soon", and must be a duration`},
		{"POST", c.Path("projects"), fields{"name": "Launch", "targetDate": "0027-03-05"}, "targetDate", "has the year 27."},
		{"GET", c.Path("costs") + "?from=0026-11-01&to=0026-11-02", nil, "to", "has the year 26."},
		{"GET", c.Path("digests") + "/0026-11-01", nil, "date", "has the year 26."},
		{"POST", "/tasks/" + task.ID + "/start", fields{"deadline": "0027-01-01T00:00:00Z"}, "deadline", "has the year 27."},
	} {
		problem := c.Do(refused.method, refused.path, refused.body).Problem()
		assert.Equal(t, refused.field, problem.Field, problem.Detail)
		assert.True(t, strings.HasPrefix(problem.Reason, refused.reason), "%s: %q", refused.field, problem.Reason)
	}
}
