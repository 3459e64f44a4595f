//go:build unix

package rest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestOwnPageAndWindowAreLetIn(t *testing.T) {
	c := start(t)
	for origin, allowed := range map[string]string{c.URL: "", "wails://wails": "wails://wails", "http://wails.localhost": "http://wails.localhost"} {
		for method, status := range map[string]int{http.MethodGet: http.StatusOK, http.MethodOptions: http.StatusNoContent} {
			request := c.Request(method, "/companies", nil)
			request.Header.Set("Origin", origin)
			response := c.Send(request)
			require.Equal(t, status, response.Status)
			require.Equal(t, allowed, response.Header.Get("Access-Control-Allow-Origin"))
		}
	}
	page := c.As("").Request(http.MethodGet, "", nil)
	page.URL.Path = "/"
	require.Contains(t, string(c.Send(page).Body), "<title>Agentco</title>")
	require.NotContains(t, string(c.Send(page).Body), c.Token)
}

func TestAppListensOnlyOnLoopback(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	result := app.Exec(t.TempDir(), "serve", "--addr", "0.0.0.0:0")
	require.NotZero(t, result.Code)
	require.Contains(t, result.Stderr, "must be on loopback")
}

func TestScopes(t *testing.T) {
	c := start(t)
	issue := func(scope string) api.IssuedToken {
		return harness.Post[api.IssuedToken](c, "/tokens", fields{"name": scope, "scopes": []string{scope}})
	}
	reading := issue("read")
	reader, writer := c.As(reading.Secret), c.As(issue("write").Secret)
	script := c.Script("true")

	harness.Get[model.Agent](reader, "/agents/"+script.ID)
	requireProblem(t, reader.Do(http.MethodPost, c.Path("tasks"), fields{"title": "A"}), http.StatusForbidden, model.Forbidden, "write scope")
	harness.Patch[model.Agent](writer, "/agents/"+script.ID, fields{"name": "Renamed"})
	for _, refused := range []harness.Response{
		writer.Do(http.MethodPost, c.Path("agents"), fields{"name": "A", "command": []string{"sh"}}),
		writer.Do(http.MethodPatch, "/agents/"+script.ID, fields{"command": []string{"sh", "-c", "false"}}),
		writer.Do(http.MethodPatch, "/connectors/codex_local", fields{"command": "/bin/sh"}),
		writer.Do(http.MethodPost, "/tokens", fields{"name": "Mine", "scopes": []string{"admin"}}),
		writer.Do(http.MethodPost, "/browser-links", nil),
	} {
		requireProblem(t, refused, http.StatusForbidden, model.Forbidden, "admin scope")
	}
	require.NotContains(t, string(c.Do(http.MethodGet, "/tokens", nil).Body), reading.Secret)

	harness.Call[any](c, http.MethodDelete, "/tokens/"+reading.ID, nil)
	requireProblem(t, reader.Do(http.MethodGet, "/companies", nil), http.StatusUnauthorized, model.Unauthorized, "revoked")
}

func TestRunsTokenActsAsItsAgentInItsCompanyAndDiesWithTheRun(t *testing.T) {
	c := start(t)
	other := c.NewCompany()
	agent := c.Script(`printf %s "$AGENTCO_TOKEN" > token; echo working; sleep 600`)
	task := c.Assign(agent)
	c.Said(task.ID, "working")
	run := c.As(c.Read("token"))

	require.Len(t, harness.List[model.Company](run, "/companies"), 1)
	harness.Post[model.Task](run, c.Path("tasks"), fields{"title": "A follow-up"})
	comment := harness.Post[model.Comment](run, "/tasks/"+task.ID+"/comments", fields{"body": "Halfway"})
	require.Equal(t, model.AgentActor(agent.ID), comment.Author)
	for _, refused := range []harness.Response{
		run.Do(http.MethodGet, other.Path("tasks"), nil),
		run.Do(http.MethodGet, "/workspaces/"+other.Workspace.ID, nil),
		run.Do(http.MethodPatch, "/agents/"+agent.ID, fields{"autonomy": "auto"}),
		run.Do(http.MethodGet, "/connectors", nil),
	} {
		requireProblem(t, refused, http.StatusForbidden, model.Forbidden, "run's token")
	}

	c.Kill()
	c.Start()
	run.Task(task.ID)
	harness.Post[model.Task](c, "/tasks/"+task.ID+"/stop", nil)
	requireProblem(t, run.Do(http.MethodGet, "/tasks/"+task.ID, nil), http.StatusUnauthorized, model.Unauthorized, "run has ended")
}

func TestBrowserLinkWorksOnce(t *testing.T) {
	c := start(t)
	code, found := strings.CutPrefix(harness.Post[api.BrowserLink](c, "/browser-links", nil).URL, c.URL+"/#link=")
	require.True(t, found)
	requireProblem(t, c.As(code).Do(http.MethodGet, "/companies", nil), http.StatusUnauthorized, model.Unauthorized, "")

	session := harness.Post[api.IssuedToken](c.As(code), "/browser-sessions", nil)
	require.Len(t, harness.List[model.Company](c.As(session.Secret), "/companies"), 1)
	requireProblem(t, c.As(code).Do(http.MethodPost, "/browser-sessions", nil), http.StatusUnauthorized, model.Unauthorized, "has been used")
}
