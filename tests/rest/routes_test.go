//go:build unix

package rest_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// secretValue is bound to the agents of a walk, and is in no answer.
const secretValue = "value-that-no-route-returns"

// liveRun returns a run of an agent that waits, and its token.
func liveRun(c *harness.Company, agent fields) (model.Run, string) {
	hired := c.Script(`printf %s "$AGENTCO_TOKEN" > token; echo "$BOUND"; echo working; sleep 600`, agent)
	harness.Patch[any](c, "/agents/"+hired.ID+"/secrets", fields{"variables": fields{"BOUND": "bound"}})
	return c.Said(c.Assign(hired).ID, "working"), c.Read("token")
}

func startWithSecret(t *testing.T, env ...string) *harness.Company {
	c := start(t, env...)
	harness.Post[any](c, "/secrets", fields{"name": "bound", "value": secretValue})
	return c
}

// walk calls routes as each kind of caller, in such a way that none changes anything.
type walk struct {
	*harness.Company
	t      *testing.T
	tokens map[string]string
	// ids has a record of the live run's company for each collection that a run can reach.
	ids map[string]string
}

func newWalk(t *testing.T) *walk {
	c := startWithSecret(t)
	w := &walk{Company: c, t: t, tokens: map[string]string{"nobody": "", "stranger": model.NewSecret()}}
	for _, scope := range []string{"read", "write", "approve", "admin", "phone", "revoked"} {
		token := harness.Post[api.IssuedToken](c, "/tokens", fields{"name": scope, "scopes": []string{strings.Replace(scope, "revoked", "admin", 1)}})
		if w.tokens[scope] = token.Secret; scope == "revoked" {
			harness.Call[any](c, http.MethodDelete, "/tokens/"+token.ID, nil)
		}
	}
	var run model.Run
	run, w.tokens["ended run"] = liveRun(c, nil)
	harness.Post[model.Task](c, "/tasks/"+run.TaskID+"/stop", nil)
	_, w.tokens["foreign run"] = liveRun(c.NewCompany(), nil)
	run, w.tokens["run"] = liveRun(c, fields{"autonomy": "auto"})
	harness.Patch[any](c, "/connectors/codex_local", fields{"env": fields{"OPENAI_API_KEY": secretValue}})

	add := func(path string, body any) string { return harness.Post[model.Record](c, path, body).ID }
	w.ids = map[string]string{
		"companies": c.ID, "workspaces": c.Workspace.ID, "agents": *run.AgentID, "tasks": run.TaskID, "runs": run.ID, "operations": run.OperationID,
		"connectors":  "codex_local",
		"goals":       add(c.Path("goals"), fields{"title": "A goal"}),
		"projects":    add(c.Path("projects"), fields{"name": "A project"}),
		"channels":    add(c.Path("channels"), fields{"name": "design"}),
		"documents":   add(c.Path("documents"), fields{"title": "A document"}),
		"routines":    add(c.Path("routines"), fields{"title": "A routine"}),
		"skills":      add(c.Path("skills"), fields{"name": "notes", "description": "Takes notes.", "instructions": "Be brief."}),
		"teams":       add(c.Path("teams"), fields{"name": "A team"}),
		"notes":       add("/workspaces/"+c.Workspace.ID+"/notes", fields{"text": "A note"}),
		"comments":    add("/tasks/"+run.TaskID+"/comments", fields{"body": "A comment"}),
		"attachments": add("/tasks/"+run.TaskID+"/attachments?name=a.txt", "text"),
		"approvals":   add("/runs/"+run.ID+"/questions", fields{"question": "Which?"}),
		"webhooks":    add("/webhooks", fields{"url": c.URL + "/health", "paused": true}),
	}
	w.tokens["routine's webhook"] = harness.Post[api.RoutineWebhook](c, "/routines/"+add(c.Path("routines"), fields{"title": "Another"})+"/token", nil).Token
	return w
}

var parameter = regexp.MustCompile(`\{\w+\}`)

// request returns one that the app refuses after it has checked the token, unless it only reads.
func (w *walk) request(route string, admitted bool, token string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	collection, _, _ := strings.Cut(strings.TrimPrefix(path, api.Prefix+"/"), "/{id}")
	if id := w.ids[collection]; id != "" && (method != http.MethodDelete || !admitted) {
		path = strings.Replace(path, "{id}", id, 1)
	}
	var malformed any
	if method != http.MethodGet {
		malformed = "{"
	}
	r := w.As(token).Request(method, "", malformed)
	r.URL.Path = parameter.ReplaceAllString(path, "1")
	if admitted {
		r.Header.Set("Idempotency-Key", strings.Repeat("k", 256))
	}
	return r
}

// send does not wait for the end of a stream.
func (w *walk) send(r *http.Request) harness.Response {
	ctx, cancel := context.WithTimeout(w.t.Context(), harness.Patience)
	defer cancel()
	response, err := http.DefaultClient.Do(r.WithContext(ctx))
	require.NoError(w.t, err)
	defer response.Body.Close()
	answer := harness.Response{Status: response.StatusCode, Header: response.Header}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		answer.Body, err = io.ReadAll(response.Body)
		require.NoError(w.t, err)
	}
	return answer
}

func (w *walk) check(route string, admits []string) {
	t, ofRecord := w.t, strings.Contains(route, "{id}")
	for caller, token := range w.tokens {
		admitted := slices.Contains(admits, caller) || slices.Contains(admits, "anyone") || (caller == "foreign run" && slices.Contains(admits, "run") && !ofRecord)
		response := w.send(w.request(route, admitted, token))
		switch valid := slices.Contains([]string{"read", "write", "approve", "admin", "phone", "run", "foreign run"}, caller); {
		case admitted:
			assert.NotContains(t, []int{401, 403, 405, 500}, response.Status, "%s refuses %q: %s", route, caller, response.Body)
		case valid && len(admits) > 0:
			assert.Equal(t, http.StatusForbidden, response.Status, "%s as %q: %s (a route for runs needs a record in newWalk)", route, caller, response.Body)
		default:
			assert.Equal(t, http.StatusUnauthorized, response.Status, "%s as %q: %s", route, caller, response.Body)
		}
		assert.NotContains(t, string(response.Body), secretValue, route)
		assert.NotContains(t, string(response.Body), "agc_", route)
	}
	rebound, crossSite := w.request(route, true, w.Token), w.request(route, true, w.Token)
	rebound.Host = "other.example:" + rebound.URL.Port()
	crossSite.Header.Set("Origin", "http://127.0.0.1:1")
	requireProblem(t, w.send(rebound), http.StatusForbidden, model.Forbidden, "Host")
	requireProblem(t, w.send(crossSite), http.StatusForbidden, model.Forbidden, "Origin")
}

func TestEveryRouteAdmitsExactlyItsCallers(t *testing.T) {
	w, expected := newWalk(t), expectedAccess(t)
	before := harness.List[model.Event](w, w.Path("activity"))
	for path, methods := range harness.Get[struct{ Paths map[string]map[string]any }](w, "/openapi.json").Paths {
		for method := range methods {
			method = strings.ToUpper(method)
			name := method + " " + strings.TrimPrefix(path, api.Prefix)
			admits, classified := expected[name]
			if delete(expected, name); !classified {
				t.Errorf("Nobody has said who may use this route. Decide that, and add %q to a group in access_table_test.go.", name)
				continue
			}
			w.check(method+" "+path, admits)
		}
	}
	assert.Empty(t, slices.Collect(maps.Keys(expected)), "access_table_test.go has routes that the app does not serve")
	assert.Equal(t, before, harness.List[model.Event](w, w.Path("activity")), "no refused request changes anything")
}

func TestKnownPathWithAnotherMethodSaysWhichItTakes(t *testing.T) {
	c := start(t)
	for _, wrong := range [][3]string{
		{http.MethodPut, api.Prefix + "/companies", "GET, POST"},
		{http.MethodPost, api.Prefix + "/tasks/ACME-1", "GET, PATCH, DELETE"},
		{http.MethodGet, api.Prefix + "/stop-all", "POST"},
		{http.MethodPost, "/health", "GET"},
		{http.MethodDelete, "/metrics", "GET"},
		{http.MethodPut, "/a2a/agent", "POST"},
	} {
		request := c.Request(wrong[0], "", nil)
		request.URL.Path = wrong[1]
		response := c.Send(request)
		requireProblem(t, response, http.StatusMethodNotAllowed, "wrong_method", "It takes "+wrong[2]+".")
		assert.Equal(t, wrong[2], response.Header.Get("Allow"))
	}
	requireProblem(t, c.Do(http.MethodPut, "/nothing", nil), http.StatusNotFound, model.NotFound, "There is no route")
}
