package acp

import (
	"fmt"
	"io"
	"math"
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
func converse(t *testing.T, req connectors.Request, lines ...string) exchange {
	t.Helper()
	return hear(t, req, append([]string{`{"id":1,"result":{"protocolVersion":1}}`, `{"id":2,"result":{"sessionId":"s"}}`}, lines...)...)
}

// hear is converse for an agent that says only the lines.
func hear(t *testing.T, req connectors.Request, lines ...string) (x exchange) {
	t.Helper()
	output := strings.Join(lines, "\n")
	received, stdin := io.Pipe()
	client := Connect("Agent", req, stdin, strings.NewReader(output), func(e connectors.Event) { x.events = append(x.events, e) })
	client.Tools = req.Tools
	_, err := client.Open(t.Context())
	if err == nil {
		_, err = client.Prompt(t.Context())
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

func TestOnlyAgentcosOwnToolsPassAtEveryAutonomy(t *testing.T) {
	for call, want := range map[string]string{
		`"title":"agentco_submit_work","kind":"other"`:                                    "yes",
		`"title":"mcp__agentco__submit_work"`:                                             "yes",
		`"title":"x","_meta":{"gemini-cli":{"mcp":{"server_name":"agentco"}}}`:            "yes",
		`"title":"agentco_get_task","_meta":{"gemini-cli":{"mcp":{"server_name":"own"}}}`: "no",
		`"title":"agentco_deploy","kind":"execute"`:                                       "no",
		`"title":"agentco_get_task; rm x"`:                                                "no",
		`"title":"mcp__own__agentco_get_task"`:                                            "no",
	} {
		request := strings.Replace(permission("", ""), `"kind":"","locations":[{"path":""}]`, call, 1)
		x := converse(t, connectors.Request{Autonomy: connectors.ReadOnly, Tools: &connectors.ToolServer{}}, request, endTurn)
		assert.Contains(t, x.sent, `"optionId":"`+want+`"`, call)
	}
}

func TestCallThatCanOnlyBeAllowedForEverIsDeniedWithANotice(t *testing.T) {
	x := converse(t, connectors.Request{Autonomy: connectors.Auto}, strings.Replace(permission("edit", "a"), "allow_once", "allow_always", 1), endTurn)
	assert.Contains(t, x.sent, `"optionId":"no"`)
	assert.Contains(t, x.events, connectors.Event{Type: connectors.EventNotice, Text: "Denied, because Agent offers no way to allow it only once: a"})
}

func TestCommandGivenAsWordsIsShownWhole(t *testing.T) {
	call := toolCall{announced: &Update{Kind: "execute", Title: "make", RawInput: []byte(`{"command":["sh","-c","make; rm x"]}`)}}
	assert.Equal(t, `["sh","-c","make; rm x"]`, call.describe().Target)
}

func TestCachedTokensAreCountedOnceHoweverTheAgentSplitsThem(t *testing.T) {
	for _, u := range []Usage{
		{InputTokens: 100, CachedReadTokens: 40, OutputTokens: 20, TotalTokens: 120},
		{InputTokens: 50, CachedReadTokens: 40, CachedWriteTokens: 10, OutputTokens: 20, TotalTokens: 120},
		{InputTokens: 10, CachedReadTokens: 90},
		{InputTokens: 100, CachedReadTokens: 40, OutputTokens: 20, ThoughtTokens: 50, TotalTokens: 170},
		{InputTokens: 60, CachedReadTokens: 40, OutputTokens: 20, ThoughtTokens: 50, TotalTokens: 170},
	} {
		assert.EqualValues(t, 100, u.allInput(), "%+v", u)
	}
}

func TestUsageThatCannotBeTrueIsBounded(t *testing.T) {
	var last *connectors.Usage
	m := newUsageCounter(connectors.Session{}, "", func(e connectors.Event) { last = e.Usage })
	costly := Update{Type: "usage_update"}
	costly.Cost.Amount, costly.Cost.Currency = 1e300, "USD"
	m.watch(costly)
	m.close(Usage{InputTokens: math.MaxInt64, OutputTokens: 1})
	assert.Nil(t, last.CostUSD)
	assert.Positive(t, last.Tokens())
}

func TestPathOutsideTheWorkspaceIsSeenWhereverTheCallNamesIt(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for call, want := range map[string]string{
		`"kind":"read","rawInput":{"file_path":"../a"}`:                                      "no",
		`"kind":"search","rawInput":{"path":".."}`:                                           "no",
		`"kind":"search","rawInput":{"pattern":"a"}`:                                         "yes",
		`"kind":"edit","content":[{"type":"diff","path":"a"}]`:                               "yes",
		`"kind":"edit","locations":[{"path":"a"}],"content":[{"type":"diff","path":"../a"}]`: "no",
	} {
		request := strings.Replace(permission("", ""), `"kind":"","locations":[{"path":""}]`, call, 1)
		assert.Contains(t, converse(t, connectors.Request{Dir: dir, Autonomy: connectors.Ask}, request, endTurn).sent, `"optionId":"`+want+`"`, call)
	}
}

func TestToolResultIsShownWhereverTheAgentPutsIt(t *testing.T) {
	const update = `{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call_update","toolCallId":"0",%s}}}`
	for given, want := range map[string]string{
		`"content":[{"content":{"text":"Shown"}}],"rawOutput":"Raw"`: "Shown",
		`"rawOutput":"Raw"`:           "Raw",
		`"rawOutput":{"exit_code":1}`: `{"exit_code":1}`,
	} {
		x := converse(t, connectors.Request{}, fmt.Sprintf(update, given), fmt.Sprintf(update, `"status":"completed","content":null`), endTurn)
		assert.Contains(t, x.events, connectors.Event{Type: connectors.EventToolResult, CallID: "call-1", Text: want})
	}
}

func TestCauseOfAnErrorIsFoundInItsData(t *testing.T) {
	for _, data := range []string{`"Rate limit"`, `{"details":"Rate limit"}`, `{"message":"Rate limit"}`} {
		x := converse(t, connectors.Request{}, `{"id":3,"error":{"code":-32603,"message":"Internal error","data":`+data+`}}`)
		assert.Equal(t, &connectors.Outcome{Failure: connectors.FailureRateLimit, Message: "Rate limit"}, x.outcome, data)
	}
}

func TestSignInThatOnlyALoadWantsCostsTheSessionAndNotTheRun(t *testing.T) {
	const refused = `"error":{"code":-32000,"message":"Authentication required"}`
	for answer, want := range map[string]connectors.Failure{`"result":{"sessionId":"new"}`: connectors.FailureSessionLost, refused: connectors.FailureSignIn} {
		x := hear(t, connectors.Request{Session: connectors.Session{ID: "s"}},
			`{"id":1,"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}}`, `{"id":2,`+refused+`}`, `{"id":3,`+answer+`}`)
		assert.Equal(t, want, x.outcome.Failure)
	}
}
