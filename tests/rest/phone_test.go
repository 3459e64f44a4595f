//go:build unix

package rest_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// pair returns a client with the token of a new phone.
func pair(c *harness.Company, client harness.Client) harness.Client {
	code := harness.Post[api.Pairing](c, "/pairings", nil).Code
	return client.As(harness.Post[api.IssuedToken](client.As(code), "/browser-sessions", nil).Secret)
}

func TestPhoneDoesTheMorningsWork(t *testing.T) {
	c := start(t, "AGENTCO_PUBLIC_URL="+publicURL)
	phone := pair(c, c.Client)
	agent := c.Script(`echo working; until [ -e go ]; do sleep 0.02; done`)
	task := harness.Post[model.Task](phone, c.Path("tasks"), fields{"title": "From the train", "assigneeAgentId": agent.ID, "criteria": []fields{{"text": "It works"}}})
	path := "/tasks/" + task.ID
	question := harness.Post[model.Approval](c, "/runs/"+c.Said(task.ID, "working").ID+"/questions", fields{"question": "Which?"})
	harness.Post[any](phone, "/approvals/"+question.ID+"/answer", fields{"decision": "approve", "text": "The first"})
	harness.Post[any](phone, path+"/comments", fields{"body": "Go on"})

	harness.Post[any](phone, "/stop-all", nil)
	c.Settled(task.ID, model.TaskBlocked)
	c.Write("go", "")
	harness.Post[any](phone, c.Path("resume"), nil)
	inReview := func() bool { return phone.Task(task.ID).Status == model.TaskInReview }
	harness.Until(t, "the work", inReview)
	harness.Post[any](phone, path+"/send-back", fields{"body": "Once more"})
	harness.Until(t, "the second round", inReview)
	assert.Equal(t, model.TaskDone, harness.Post[model.Task](phone, path+"/accept?wait=120", nil).Status)
}

// TestEveryRouteAdmitsExactlyItsCallers has the routes that are closed to a phone. These are open.
func TestPhoneSetsNoCommandAndSeesNoSetUpThroughItsOwnRoutes(t *testing.T) {
	c := startWithSecret(t, "AGENTCO_PUBLIC_URL="+publicURL)
	phone := pair(c, c.Client)
	run, _ := liveRun(c, nil)
	task := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Checked", "criteria": []fields{{"command": "true"}}})
	command := []fields{{"command": "touch ran"}}
	question := harness.Post[model.Approval](c, "/runs/"+run.ID+"/questions", fields{"question": "Which?"})
	for _, refused := range []harness.Response{
		phone.Do(http.MethodPost, c.Path("tasks"), fields{"title": "X", "criteria": command}),
		phone.Do(http.MethodPatch, "/tasks/"+task.ID, fields{"criteria": command}),
		phone.Do(http.MethodPatch, "/tasks/"+task.ID, fields{"criteria": []fields{}}),
		phone.Do(http.MethodPost, "/approvals/"+question.ID+"/answer", fields{"decision": "always"}),
		phone.Do(http.MethodPost, "/tasks/"+task.ID+"/accept?allowSecrets=true", nil),
	} {
		requireProblem(t, refused, http.StatusForbidden, model.Forbidden, "")
	}
	harness.Patch[any](phone, "/tasks/"+task.ID, fields{"title": "Renamed"})
	requireProblem(t, c.Do(http.MethodPost, "/tokens", fields{"name": "Both", "scopes": []string{"phone", "write"}}), http.StatusUnprocessableEntity, model.Invalid, "phone")

	harness.Patch[any](c, "/connectors/codex_local", fields{"command": "/bin/false", "env": fields{"OPENAI_API_KEY": secretValue}})
	for _, connector := range append(harness.List[clis.View](phone, "/connectors"),
		harness.Get[clis.View](phone, "/connectors/codex_local"), harness.Post[clis.View](phone, "/connectors/codex_local/check", nil)) {
		assert.Empty(t, connector.Command+connector.Path)
		assert.Empty(t, connector.EnvNames)
	}

	harness.Patch[any](c, "/settings", fields{"editor": "my-editor"})
	harness.Post[any](c, "/webhooks", fields{"url": c.URL + "/health", "paused": true})
	harness.Post[any](c, c.Path("goals"), fields{"title": "The last event"})
	events := open(phone, "/events", 0).until("goal.created")
	require.Greater(t, len(events), 5)
	for _, event := range events {
		assert.NotContains(t, []string{"token", "secret", "webhook"}, event.SubjectType)
		assert.NotContains(t, event.Text+string(event.Data), "my-editor")
	}
}
