package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

const (
	turnStarts = `{"type":"system","subtype":"init","session_id":"s1","model":"opus"}`
	turnEnds   = `{"type":"result","subtype":"success","num_turns":1}`
)

// stdinRecorder keeps what a conversation sends.
type stdinRecorder struct {
	bytes.Buffer
	closed chan struct{}
}

func (r *stdinRecorder) Close() error {
	select {
	case r.closed <- struct{}{}:
	default:
	}
	return nil
}

// exchange is what came of a conversation.
type exchange struct {
	events  map[connectors.EventType][]connectors.Event
	sent    []string
	outcome connectors.Outcome
}

// talk has a conversation with a Claude Code that prints some lines and exits.
func talk(t *testing.T, req connectors.Request, lines ...string) exchange {
	conversation, err := Connector{}.Prepare(req)
	require.NoError(t, err)
	stdin := &stdinRecorder{closed: make(chan struct{}, 1)}
	events := map[connectors.EventType][]connectors.Event{}
	conversation.Talk(stdin, strings.NewReader(strings.Join(lines, "\n")), func(event connectors.Event) {
		events[event.Type] = append(events[event.Type], event)
	})
	<-stdin.closed
	return exchange{events, strings.Split(strings.TrimSpace(stdin.String()), "\n"), conversation.Outcome(connectors.Exit{})}
}

func TestResultWhileASubagentWorksDoesNotEndTheRun(t *testing.T) {
	const (
		subagentStarts = `{"type":"system","subtype":"background_tasks_changed","tasks":[{"task_type":"local_agent","description":"survey"}]}`
		subagentEnds   = `{"type":"system","subtype":"background_tasks_changed","tasks":[]}`
	)
	req := newRequest(t, connectors.Auto)

	early := talk(t, req, turnStarts, subagentStarts, turnEnds)
	assert.Empty(t, early.events[connectors.EventFinished])
	assert.Equal(t, connectors.FailureOther, early.outcome.Failure)

	whole := talk(t, req, turnStarts, subagentStarts, turnEnds, subagentEnds, turnStarts, turnEnds)
	assert.Len(t, whole.events[connectors.EventFinished], 1)
	assert.Zero(t, whole.outcome)
}

func TestSubagentsWordsAreNotTheAgentsAnswer(t *testing.T) {
	got := talk(t, newRequest(t, connectors.Auto),
		`{"type":"assistant","parent_tool_use_id":"t1","message":{"content":[{"type":"text","text":"Found it."}]}}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"Fixed."}]}}`,
	)

	assert.Equal(t, []connectors.Event{{Type: connectors.EventThinking, Text: "Found it."}}, got.events[connectors.EventThinking])
	assert.Equal(t, []connectors.Event{{Type: connectors.EventText, Text: "Fixed."}}, got.events[connectors.EventText])
}

func TestAgentThatHasNotConcludedIsSentItsReminderOnce(t *testing.T) {
	req := newRequest(t, connectors.Auto)
	req.Reminder = "Submit your work."

	got := talk(t, req, turnStarts, turnEnds, turnStarts, turnEnds)

	require.Len(t, got.sent, 2)
	assert.Contains(t, got.sent[0], req.Prompt)
	assert.Contains(t, got.sent[1], req.Reminder)
	assert.Zero(t, got.outcome)
}

func TestThePersonsVerdictReachesClaudeCode(t *testing.T) {
	const asks = `{"type":"control_request","request_id":"r1","request":{"subtype":"can_use_tool","tool_name":"Bash","tool_use_id":"t1","input":{"command":"make"}}}`
	for verdict, want := range map[connectors.Verdict]string{
		{Allowed: true}:      `{"behavior":"allow","updatedInput":{"command":"make"}}`,
		{Refusal: "Not now"}: `{"behavior":"deny","message":"Not now"}`,
	} {
		req := newRequest(t, connectors.Ask)
		req.Asker = func(call connectors.Call, reply func(connectors.Verdict)) {
			assert.Equal(t, connectors.Call{ID: "t1", Tool: connectors.Shell, Target: "make", Input: json.RawMessage(`{"command":"make"}`)}, call)
			reply(verdict)
		}

		got := talk(t, req, turnStarts, asks)

		require.Len(t, got.sent, 2)
		assert.JSONEq(t, `{"type":"control_response","response":{"subtype":"success","request_id":"r1","response":`+want+`}}`, got.sent[1])
	}
}

func TestModelCallIsCountedOnceUntilTheResultGivesExactUsage(t *testing.T) {
	const block = `{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":10,"cache_read_input_tokens":90,"output_tokens":5},"content":[{"type":"tool_use","id":"t1"}]}}`
	const result = `{"type":"result","model_usage_since_last_result":{"opus":{"inputTokens":10,"cacheReadInputTokens":90,"outputTokens":20,"costUSD":0.5}}}`

	usage := talk(t, newRequest(t, connectors.Auto), turnStarts, block, block, result).events[connectors.EventUsage]

	require.Len(t, usage, 2)
	assert.Equal(t, &connectors.Usage{InputTokens: 100, CachedTokens: 90, OutputTokens: 5, Model: "opus"}, usage[0].Usage)
	assert.Equal(t, &connectors.Usage{InputTokens: 100, CachedTokens: 90, OutputTokens: 20, Model: "opus", CostUSD: new(0.5)}, usage[1].Usage)
}

func TestSpentBudgetFailsARunUnlessItsLastAnswerSpentIt(t *testing.T) {
	for stopReason, want := range map[string]connectors.Failure{"tool_use": connectors.FailureBudget, "end_turn": ""} {
		result := fmt.Sprintf(`{"type":"result","subtype":"error_max_budget_usd","is_error":true,"stop_reason":%q}`, stopReason)

		assert.Equal(t, want, talk(t, newRequest(t, connectors.Auto), turnStarts, result).outcome.Failure, stopReason)
	}
}

func TestRateLimitLastsUntilItsResetUnlessThatIsYearsAway(t *testing.T) {
	soon := time.Now().Add(time.Hour).Unix()
	for resetsAt, want := range map[int64]time.Time{soon: time.Unix(soon, 0), soon * 1000: {}} {
		outcome := talk(t, newRequest(t, connectors.Auto), turnStarts,
			fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%d}}`, resetsAt),
			`{"type":"result","is_error":true,"api_error_status":429,"result":"Limit reached"}`,
		).outcome

		assert.Equal(t, connectors.Outcome{Failure: connectors.FailureRateLimit, Message: "Limit reached", ResetAt: want}, outcome)
	}
}

func TestOnlyAFailedModelCallIsAnOutage(t *testing.T) {
	const (
		callFails = `{"type":"assistant","is_api_error_message":true,"error":"unknown","message":{"content":[{"type":"text","text":"ECONNREFUSED"}]}}`
		result    = `{"type":"result","is_error":true,"result":"ECONNREFUSED"}`
	)
	req := newRequest(t, connectors.Auto)
	assert.Equal(t, connectors.FailureUnavailable, talk(t, req, turnStarts, callFails, result).outcome.Failure)
	assert.Equal(t, connectors.FailureOther, talk(t, req, turnStarts, result).outcome.Failure)
}
