//go:build unix

// Package a2a_test calls published agents with plain JSON-RPC. frontend/e2e/a2a.test.ts does so with the official JavaScript client.
package a2a_test

import (
	"bufio"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// peer calls one agent.
type peer struct {
	harness.Client
	agent model.Agent
}

func publish(c *harness.Company, script string, more ...fields) peer {
	return peer{c.Client, c.Script(script, append(more, fields{"published": true})...)}
}

// with returns the peer with a new token.
func (p peer) with(scopes ...string) (limited peer, tokenID string) {
	token := harness.Post[api.IssuedToken](p, "/tokens", fields{"name": "Caller", "scopes": scopes})
	return peer{p.As(token.Secret), p.agent}, token.ID
}

func (p peer) request(method string, params any) *http.Request {
	request := p.Request(http.MethodPost, "", fields{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	request.URL.Path = "/a2a/" + p.agent.ID
	return request
}

type reply struct {
	Result json.RawMessage
	Error  struct {
		Code    int
		Message string
	}
}

func decode[T any](t testing.TB, text []byte) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(text, &value), "%s", text)
	return value
}

func (p peer) call(method string, params any) reply {
	p.T.Helper()
	response := p.Send(p.request(method, params))
	require.Equal(p.T, http.StatusOK, response.Status, "%s", response.Body)
	return decode[reply](p.T, response.Body)
}

func result[T any](p peer, method string, params any) T {
	p.T.Helper()
	got := p.call(method, params)
	require.Zero(p.T, got.Error)
	return decode[T](p.T, got.Result)
}

// message returns the parameters of a message with one text, unless more gives it other parts.
func message(text string, more ...fields) fields {
	m := fields{"messageId": wire.NewMessageID(), "role": "ROLE_USER", "parts": []fields{{"text": text}}}
	for _, extra := range more {
		maps.Copy(m, extra)
	}
	return fields{"message": m}
}

// ask sends a message and waits for its task to rest, and post does not wait.
func (p peer) ask(params fields) wire.Task {
	p.T.Helper()
	return result[struct{ Task wire.Task }](p, "SendMessage", params).Task
}

func (p peer) post(params fields) wire.Task {
	p.T.Helper()
	return p.ask(fields{"message": params["message"], "configuration": fields{"returnImmediately": true}})
}

func (p peer) get(task wire.Task) wire.Task {
	p.T.Helper()
	return result[wire.Task](p, "GetTask", fields{"id": task.ID})
}

func (p peer) reaches(task wire.Task, state wire.TaskState) wire.Task {
	p.T.Helper()
	harness.Until(p.T, string(state), func() bool { task = p.get(task); return task.Status.State == state || task.Status.State.Terminal() })
	require.Equal(p.T, state, task.Status.State, note(task))
	return task
}

// subscribe returns a function that reads the stream's next reply, and reports whether there was one.
func (p peer) subscribe(task wire.Task) func() (reply, bool) {
	p.T.Helper()
	response, err := (&http.Client{Timeout: harness.Patience}).Do(p.request("SubscribeToTask", fields{"id": task.ID}))
	require.NoError(p.T, err)
	p.T.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func() (reply, bool) {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data:"); ok {
				return decode[reply](p.T, []byte(data)), true
			}
		}
		require.NoError(p.T, lines.Err())
		return reply{}, false
	}
}

func last(next func() (reply, bool)) (final reply) {
	for got, open := next(); open; got, open = next() {
		final = got
	}
	return final
}

func note(task wire.Task) string {
	if task.Status.Message == nil {
		return ""
	}
	return task.Status.Message.Parts[0].Text()
}

func artifact(t testing.TB, task wire.Task, name string) *wire.Part {
	t.Helper()
	for _, found := range task.Artifacts {
		if found.Name == name {
			return found.Parts[0]
		}
	}
	require.Failf(t, "an artifact is missing", "%s has no %s: %s %s", task.ID, name, task.Status.State, note(task))
	return nil
}

// posts is shell that posts to a route of its own run.
func posts(route, body string) string {
	return `node -e 'const e = process.env; fetch(e.AGENTCO_URL + "/api/v1/runs/" + e.AGENTCO_RUN_ID + "/` + route + `", {method: "POST", body: process.argv[1],
		headers: {Authorization: "Bearer " + e.AGENTCO_TOKEN, "Content-Type": "application/json"}}).then(r => process.exit(r.ok ? 0 : 1))' '` + body + `'`
}

const untilReleased = "until [ -e released ]; do sleep 0.05; done"
