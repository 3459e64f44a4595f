//go:build unix

package limits_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

var tooLong = strings.Repeat("x", model.MaxDocumentBytes+1)

func TestLongTextIsRefusedBesideItsField(t *testing.T) {
	c := start(t)
	run, agent := liveRun(c)
	own, task := "/runs/"+run.ID, "/tasks/"+run.TaskID
	workspace := "/workspaces/" + harness.List[model.Workspace](c, c.Path("workspaces"))[0].ID
	const post, patch = http.MethodPost, http.MethodPatch
	for _, to := range []struct {
		client              harness.Client
		method, path, field string
		others              fields
	}{
		{agent, post, c.Path("tasks"), "description", fields{"title": "X"}},
		{c.Client, patch, task, "description", fields{}},
		{c.Client, post, "/quick-tasks", "prompt", fields{"folder": c.Dir}},
		{c.Client, patch, "/connectors/process", "notes", fields{}},
		{agent, post, own + "/submission", "summary", fields{}},
		// These have checks of their own.
		{agent, post, own + "/submission", "commitMessage", fields{"summary": "Done"}},
		{agent, post, own + "/submission", "pullRequestBody", fields{"summary": "Done"}},
		{agent, post, own + "/notes", "text", fields{}},
		{c.Client, post, workspace + "/notes", "text", fields{}},
		{c.Client, post, task + "/revert", "message", fields{}},
		{c.Client, post, c.Path("documents"), "body", fields{"title": "X"}},
		{c.Client, post, c.Path("skills"), "description", fields{"name": "x", "instructions": "X"}},
		{c.Client, post, c.Path("skills"), "instructions", fields{"name": "x", "description": "X"}},
		{c.Client, patch, workspace, "setupCommand", fields{}},
		{c.Client, patch, workspace, "checkCommand", fields{}},
		{c.Client, patch, workspace, "previewCommand", fields{}},
		{c.Client, post, "/secrets", "value", fields{"name": "large"}},
	} {
		to.others[to.field] = tooLong
		problem := to.client.Do(to.method, to.path, to.others).Problem()
		assert.Equal(t, to.field, problem.Field, "%s: %.200s", to.path, problem.Detail)
		assert.Less(t, len(problem.Detail), 300, "the refusal of %s repeats the text", to.field)
	}
	env := fields{"env": fields{"NAME": tooLong}}
	assertRefused(t, c.Do(patch, "/connectors/process", env), http.StatusUnprocessableEntity, model.Invalid, "64 KB")
}

func TestLongTextIsRefusedInAnImportAndOverA2A(t *testing.T) {
	c := start(t)
	file := c.Do(http.MethodPost, c.Path("task-file?name=tasks.csv"), "Title,Description\nShort,x\nLong,"+tooLong+"\n")
	assertRefused(t, file, http.StatusUnprocessableEntity, model.Invalid, "description is larger than the limit of 1 MB")

	folder := harness.TempDir(t)
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "teams", "core"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "COMPANY.md"), []byte("---\nname: Other\n---\n"), 0o600))
	team := "---\nname: Core\ndescription: " + tooLong[:model.MaxProseLength+1] + "\n---\n"
	require.NoError(t, os.WriteFile(filepath.Join(folder, "teams", "core", "TEAM.md"), []byte(team), 0o600))
	assertRefused(t, c.Do(http.MethodPost, "/imports", fields{"source": folder}), http.StatusUnprocessableEntity, model.Invalid, "description is longer than 100000")

	message := fields{"messageId": "1", "role": "ROLE_USER", "parts": []fields{{"text": tooLong}}}
	request := c.Request(http.MethodPost, "", fields{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": fields{"message": message}})
	request.URL.Path = "/a2a/" + c.Script("true", fields{"published": true}).ID
	assert.Contains(t, string(c.Send(request).Body), "larger than the limit of 1 MB")
	assert.Empty(t, harness.List[model.Task](c, c.Path("tasks")))
}

func TestTaskThatTheAppHasMadeOverTheLimitCanBeEdited(t *testing.T) {
	c := start(t)
	routine := "/routines/" + harness.Post[model.Routine](c, c.Path("routines"), fields{"title": "On call", "description": tooLong[1:]}).ID
	hook := c.As(harness.Post[api.RoutineWebhook](c, routine+"/token", nil).Token)
	harness.Post[any](hook, routine+"/webhook", "The site is down.")
	task := harness.List[model.Task](c, c.Path("tasks"))[0]
	require.Greater(t, len(task.Description), model.MaxDocumentBytes)

	// A form sends the fields that it has not changed too.
	edited := harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"title": "Urgent", "description": task.Description})
	assert.Equal(t, "Urgent", edited.Title)
	grown := c.Do(http.MethodPatch, "/tasks/"+task.ID, fields{"description": task.Description + "x"})
	assertRefused(t, grown, http.StatusUnprocessableEntity, model.Invalid, "limit of 1 MB")
}
