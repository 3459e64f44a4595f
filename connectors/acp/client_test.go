package acp

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

const endTurn = `{"id":3,"result":{"stopReason":"end_turn"}}`

type exchange struct {
	events  []connectors.Event
	sent    string
	outcome *connectors.Outcome
}

// converse runs a turn against an agent that says the lines once it has a session.
func converse(t *testing.T, req connectors.Request, lines ...string) (x exchange) {
	t.Helper()
	output := `{"id":1,"result":{}}` + "\n" + `{"id":2,"result":{"sessionId":"s"}}` + "\n" + strings.Join(lines, "\n")
	received, stdin := io.Pipe()
	client := Connect("Agent", req, stdin, strings.NewReader(output), func(e connectors.Event) { x.events = append(x.events, e) })
	_, err := client.Open(t.Context())
	if err == nil {
		_, err = client.Prompt(t.Context(), "Go.")
	}
	x.outcome = client.Finish(err)
	sent, err := io.ReadAll(received)
	require.NoError(t, err)
	x.sent = string(sent)
	return x
}

func permission(kind, path string) string {
	return fmt.Sprintf(`{"id":"p","method":"session/request_permission","params":{"options":[`+
		`{"optionId":"always","kind":"allow_always"},{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}],`+
		`"toolCall":{"toolCallId":"c","kind":%q,"locations":[{"path":%q}]}}}`, kind, path)
}

func TestPermissionFollowsAutonomyAndStaysInTheWorkspace(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "link")))
	for _, row := range []struct {
		autonomy         connectors.Autonomy
		kind, path, want string
	}{
		{connectors.ReadOnly, "read", "a.txt", "yes"},
		{connectors.ReadOnly, "edit", "a.txt", "no"},
		{connectors.Ask, "edit", filepath.Join(dir, "new", "a.txt"), "yes"},
		{connectors.Ask, "edit", "../a.txt", "no"},
		{connectors.Ask, "edit", "link/new/a.txt", "no"},
		{connectors.Ask, "edit", ".git/config", "no"},
		{connectors.Ask, "execute", dir, "no"},
		{connectors.Auto, "execute", "/", "yes"},
	} {
		x := converse(t, connectors.Request{Dir: dir, Autonomy: row.autonomy}, permission(row.kind, row.path), endTurn)
		assert.Contains(t, x.sent, `"optionId":"`+row.want+`"`, "%+v", row)
	}
}

func TestNoRequestIsLeftWaiting(t *testing.T) {
	x := converse(t, connectors.Request{Autonomy: connectors.Auto},
		permission("edit", strings.Repeat("x", connectors.MaxLine)), `{"id":7,"method":"terminal/create"}`, endTurn)
	assert.Contains(t, x.sent, `{"id":"p","jsonrpc":"2.0","result":{"outcome":{"outcome":"cancelled"}}}`)
	assert.Contains(t, x.sent, `{"error":{"code":-32601,"message":"Method not found"},"id":7`)
	assert.Equal(t, &connectors.Outcome{}, x.outcome)
}

func TestOversizedAnswerEndsTheTurn(t *testing.T) {
	x := converse(t, connectors.Request{}, `{"id":3,"result":"`+strings.Repeat("x", connectors.MaxLine)+`"}`)
	assert.Equal(t, &connectors.Outcome{Failure: connectors.FailureOther, Message: "an answer was too long to read"}, x.outcome)
}

func TestTurnThatStopsEarlyFails(t *testing.T) {
	x := converse(t, connectors.Request{}, `{"id":3,"result":{"stopReason":"max_tokens"}}`)
	assert.Equal(t, &connectors.Outcome{Failure: connectors.FailureOther, Message: "Agent stopped early: max tokens"}, x.outcome)
}

func TestAgentThatCannotResumeHasLostTheSession(t *testing.T) {
	x := converse(t, connectors.Request{Session: connectors.Session{ID: "s"}})
	require.NotNil(t, x.outcome)
	assert.Equal(t, connectors.FailureSessionLost, x.outcome.Failure)
}

func TestRepeatedCallIDsAreMadeUnique(t *testing.T) {
	call := `{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call","toolCallId":"0","status":"completed"}}}`
	var ids []string
	for _, event := range converse(t, connectors.Request{}, call, call, endTurn).events {
		if event.CallID != "" {
			ids = append(ids, event.CallID)
		}
	}
	assert.Equal(t, []string{"call-1", "call-1", "call-2", "call-2"}, ids)
}
