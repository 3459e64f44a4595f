//go:build unix

package limits_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestFieldAtItsLimitIsTakenAndOnePastItIsRefusedByName(t *testing.T) {
	c := start(t)
	run, agent := liveRun(c)
	other := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "First"})
	own, tasks := "/runs/"+run.ID, c.Path("tasks")
	text := func(n int) string { return strings.Repeat("x", n) }
	for _, limit := range []struct {
		client        harness.Client
		path, refusal string
		most          int
		body          func(n int) fields
	}{
		{agent, tasks, "title is longer than 500", 500, func(n int) fields { return fields{"title": strings.Repeat("é", n)} }},
		{agent, tasks, "the limit is 100", 100, func(n int) fields {
			return fields{"title": "X", "criteria": slices.Repeat([]fields{{"text": "It works."}}, n)}
		}},
		{agent, tasks, "the limit is 500", 500, func(n int) fields {
			return fields{"title": "X", "blockerIds": slices.Repeat([]string{other.ID}, n)}
		}},
		{c.Client, tasks, "at most 8000 bytes", 8000, func(n int) fields { return fields{"title": "X", "criteria": []fields{{"command": text(n)}}} }},
		{agent, own + "/submission", "artifacts: expected array length <= 200", 200, func(n int) fields {
			return fields{"summary": "Done", "artifacts": slices.Repeat([]fields{{"path": "a"}}, n)}
		}},
		{agent, "/tasks/" + other.ID + "/comments", "body: expected length <= 100000", 100_000, func(n int) fields { return fields{"body": text(n)} }},
		{agent, c.Path("messages"), "body: expected length <= 100000", 100_000, func(n int) fields { return fields{"to": "user", "body": text(n)} }},
		{agent, own + "/plan", "plan: expected length <= 100000", 100_000, func(n int) fields { return fields{"plan": text(n)} }},
		{c.Client, "/tasks/" + run.TaskID + "/start", "message is longer than 100000", 100_000, func(n int) fields { return fields{"message": text(n)} }},
		{agent, tasks, "description is larger than the limit of 1 MB", 1 << 20, func(n int) fields { return fields{"title": "X", "description": text(n)} }},
		{c.Client, "/secrets", "64 KB", 64 << 10, func(n int) fields { return fields{"name": "large", "value": "key-" + text(n-5) + "="} }},
	} {
		assertRefused(t, limit.client.Do(http.MethodPost, limit.path, limit.body(limit.most+1)), http.StatusUnprocessableEntity, model.Invalid, limit.refusal)
		harness.Post[any](limit.client, limit.path, limit.body(limit.most))
	}
	assertRefused(t, c.Do(http.MethodGet, tasks+"?limit=501", nil), http.StatusUnprocessableEntity, model.Invalid, "limit: expected number <= 500")
	assertRefused(t, c.Do(http.MethodGet, "/events?runs=a"+strings.Repeat(",a", 100), nil), http.StatusUnprocessableEntity, model.Invalid, "runs: expected array length <= 100")

	// The plan was the first of this run's requests.
	harness.Patch[any](c, "/agents/"+*run.AgentID, fields{"budgetMonthlyUsd": 5})
	raise := fields{"scope": "agent", "amount": 50, "reason": "More"}
	for range 9 {
		harness.Post[model.Approval](agent, own+"/budget-request", raise)
	}
	for path, body := range map[string]fields{"/budget-request": raise, "/questions": {"question": "Which?"}} {
		assertRefused(t, agent.Do(http.MethodPost, own+path, body), http.StatusConflict, model.Conflict, "10 things, which is the limit")
	}
}

func TestIdempotencyKeyIsBoundedAndStandsForTheWholePath(t *testing.T) {
	c := start(t)
	document := "/documents/" + harness.Post[model.Document](c, c.Path("documents"), fields{"title": "Plan", "body": "One"}).ID
	harness.Patch[any](c, document, fields{"body": "Two"})
	restore := func(version string, keyLength int) harness.Response {
		request := c.Request(http.MethodPost, document+"/versions/"+version+"/restore", nil)
		request.Header.Set("Idempotency-Key", strings.Repeat("k", keyLength))
		return c.Send(request)
	}
	assertRefused(t, restore("1", 256), http.StatusUnprocessableEntity, model.Invalid, "longer than 255")
	require.Equal(t, http.StatusOK, restore("1", 255).Status)
	assert.Equal(t, "true", restore("1", 255).Header.Get("Idempotent-Replayed"))
	assertRefused(t, restore("2", 255), http.StatusConflict, model.Conflict, "a different request")
}
