//go:build unix

package a2a_test

import (
	"net/http"
	"strings"
	"testing"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestOnlyPublishedAgentsAnswerAndOnlyToTheRightToken(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, `echo $AGENTCO_TOKEN >token; echo up; sleep 600`, fields{"instructions": "Keep this private.", "capabilities": "Parsers"})
	private := peer{c.Client, c.Script("true", fields{"name": "Bob"})}
	card := func(agent model.Agent) harness.Response {
		request := c.As("").Request(http.MethodGet, "", nil)
		request.URL.Path = "/a2a/" + agent.ID + "/.well-known/agent-card.json"
		return c.Send(request)
	}
	shown := card(p.agent).Body
	assert.Equal(t, c.URL+"/a2a/"+p.agent.ID, decode[wire.AgentCard](t, shown).SupportedInterfaces[0].URL)
	assert.Contains(t, string(shown), "Parsers")
	assert.NotContains(t, string(shown), "private")
	assert.Equal(t, http.StatusNotFound, card(private.agent).Status)
	listed := c.Exec(c.Dir, "a2a", "list").Stdout
	assert.Contains(t, listed, c.URL+"/a2a/"+p.agent.ID+"/.well-known/agent-card.json")
	assert.NotContains(t, listed, "Bob")

	task := p.post(message("Begin"))
	c.Said(string(task.ID), "up")
	reader, readerID := p.with("read")
	run := peer{c.As(strings.TrimSpace(c.Read("token"))), p.agent}
	status := func(who peer, method string, change ...func(*http.Request)) int {
		request := who.request(method, fields{"id": task.ID, "message": message("More")["message"]})
		for _, apply := range change {
			apply(request)
		}
		return c.Send(request).Status
	}
	assert.Equal(t, http.StatusUnauthorized, status(peer{c.As(""), p.agent}, "GetTask"))
	assert.Equal(t, http.StatusNotFound, status(private, "SendMessage"))
	assert.Equal(t, http.StatusOK, status(reader, "GetTask"))
	for _, method := range []string{"SendMessage", "SendStreamingMessage", "CancelTask"} {
		assert.Equal(t, http.StatusForbidden, status(reader, method), method)
		assert.Equal(t, http.StatusForbidden, status(run, method), method)
	}
	assert.Equal(t, http.StatusForbidden, reader.Do(http.MethodDelete, "/contexts/"+task.ContextID, nil).Status)
	assert.Equal(t, http.StatusForbidden, status(p, "GetTask", func(r *http.Request) { r.Header.Set("Origin", "https://example.com") }))
	assert.Equal(t, http.StatusForbidden, status(p, "GetTask", func(r *http.Request) { r.Host = "example.com" }))
	assert.Equal(t, http.StatusRequestEntityTooLarge, c.Send(p.request("SendMessage", message(strings.Repeat("x", api.MaxBody)))).Status)
	assert.Len(t, harness.List[model.Task](c, c.Path("tasks")), 1)

	other := publish(c, "true", fields{"name": "Cy"})
	assert.Equal(t, -32001, other.call("GetTask", fields{"id": task.ID}).Error.Code, "a task is seen only at the agent that it was sent to")
	assert.Equal(t, -32001, other.call("CancelTask", fields{"id": task.ID}).Error.Code)
	assert.Equal(t, -32001, other.call("GetTask", fields{"id": c.Assign(other.agent).ID}).Error.Code, "the person's own tasks are not served")

	revoked, open := reader.subscribe(task), p.subscribe(task)
	harness.Call[any](c, http.MethodDelete, "/tokens/"+readerID, nil)
	assert.Contains(t, last(revoked).Error.Message, "revoked")
	c.Terminate()
	assert.Zero(t, last(open).Error, "a stream ends with the app")
}

func TestBadRequestIsRefusedWithItsCauseAndLeavesNoTask(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, "true")
	var files []fields
	for range 101 {
		files = append(files, fields{"raw": "aGk="})
	}
	for _, bad := range []struct {
		method string
		params fields
		code   int
		cause  string
	}{
		{"SendMessage", fields{}, -32602, "message is required"},
		{"SendMessage", message(" \n"), -32602, "empty"},
		{"SendMessage", message("", fields{"parts": []any{nil}}), -32602, "parts[0]"},
		{"SendMessage", message("", fields{"parts": files}), -32602, "at most 100 attachments"},
		{"SendMessage", message("Hi", fields{"messageId": ""}), -32602, "messageId"},
		{"SendMessage", message("Hi", fields{"role": "ROLE_AGENT"}), -32602, "role"},
		{"SendMessage", message("Hi", fields{"contextId": ".."}), -32602, "contextId"},
		{"SendMessage", message("Hi", fields{"taskId": "none"}), -32001, `"none"`},
		{"SendMessage", fields{"message": message("Hi")["message"], "configuration": fields{"taskPushNotificationConfig": fields{"url": c.URL}}}, -32003, "SubscribeToTask"},
		{"GetTask", fields{"id": "none", "historyLength": -1}, -32602, "historyLength"},
		{"ListTasks", fields{"pageSize": 101}, -32602, "pageSize"},
		{"ListTasks", fields{"pageToken": "next"}, -32602, "pageToken"},
		{"ListTasks", fields{"status": "completed"}, -32602, "TASK_STATE_COMPLETED"},
		{"message/send", message("Hi"), -32601, "method not found"},
	} {
		refusal := p.call(bad.method, bad.params).Error
		assert.Equal(t, bad.code, refusal.Code, bad.cause)
		assert.Contains(t, refusal.Message, bad.cause)
	}
	old := p.request("SendMessage", message("Hi"))
	old.Header.Set("A2A-Version", "0.3")
	assert.Equal(t, -32009, decode[reply](t, c.Send(old).Body).Error.Code)
	require.Empty(t, harness.List[model.Task](c, c.Path("tasks")))

	bare := p.Request(http.MethodPost, "", fields{"jsonrpc": "2.0", "id": 1, "method": "ListTasks"})
	bare.URL.Path = old.URL.Path
	assert.Contains(t, string(c.Send(bare).Body), `"tasks":[]`, "params can be left out")
}
