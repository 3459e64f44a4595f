package catalog_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/tests/agentcli"
)

func forEachCLI(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range agentcli.Kinds() {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

// It is the first test, so that with -record the others check the new fixtures.
func TestEveryCLIHasEverySceneOnRecord(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		if *record {
			recordAll(t, kind)
		}
		for name := range scenes {
			r := load(t, kind, name)
			assert.NotEmpty(t, string(r.stdout)+r.exit.Stderr, name)
		}
	})
}

func TestOutputBecomesWholeTypedEventsInOrder(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		run := play(t, kind, "success")
		assert.Zero(t, run.Outcome)
		var types []connectors.EventType
		for _, event := range run.Events[1:] {
			if event.Type != connectors.EventUsage && event.Type != connectors.EventSession {
				types = append(types, event.Type)
			}
		}
		assert.Equal(t, connectors.EventSession, run.Events[0].Type)
		require.Equal(t, []connectors.EventType{
			"thinking", "text", "tool_call", "tool_result", "tool_call", "tool_result", "text", "finished",
		}, types)
		assert.Equal(t, []string{"I will write it.", "The note is written."}, run.Texts(connectors.EventText))
		calls, results := run.Of(connectors.EventToolCall), run.Of(connectors.EventToolResult)
		assert.Equal(t, workspace+"/note.txt", calls[0].Text)
		assert.Contains(t, calls[1].Text, "cat note.txt")
		assert.Equal(t, "hello", strings.TrimSpace(results[1].Text))
		assert.NotEqual(t, calls[0].CallID, calls[1].CallID)
		for i, call := range calls {
			assert.Equal(t, call.CallID, results[i].CallID)
			assert.False(t, results[i].IsError)
		}
		agentcli.AssertUsage(t, kind, 3, run.Usage())
	})
}

func TestResumedRunHasOnlyItsOwnEventsAndUsage(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		run := play(t, kind, "resume")
		assert.Zero(t, run.Outcome)
		assert.Equal(t, play(t, kind, "success").Session().ID, run.Session().ID)
		assert.Equal(t, []string{"It is still there."}, run.Texts(connectors.EventText))
		assert.Empty(t, run.Of(connectors.EventToolCall, connectors.EventToolResult, connectors.EventThinking))
		agentcli.AssertUsage(t, kind, 1, run.Usage())
	})
}

func TestFailuresAreSortedByTheirCure(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		for name, want := range map[string]connectors.Failure{
			"unauthorized": connectors.FailureSignIn,
			"rate-limit":   connectors.FailureRateLimit,
			"lost-session": connectors.FailureSessionLost,
			"bad-request":  connectors.FailureOther,
			"cut-stream":   connectors.FailureUnavailable,
		} {
			run := play(t, kind, name)
			assert.Equal(t, want, run.Outcome.Failure, "%s: %s", name, run.Outcome.Message)
			assert.NotEmpty(t, run.Outcome.Message, name)
			assert.Equal(t, want != connectors.FailureRateLimit, run.Outcome.ResetAt.IsZero(), name)
			assert.Equal(t, name == "bad-request", run.Outcome.Refused, name)
			if name != "cut-stream" {
				assert.Nil(t, run.Usage(), "%s: no model answered", name)
			}
		}
	})
}

func TestWithNobodyToAskACommandIsDeniedAndTheRunGoesOn(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		run := play(t, kind, "denied")
		assert.Zero(t, run.Outcome)
		notices := run.Texts(connectors.EventNotice)
		require.Len(t, notices, 1)
		assert.Contains(t, notices[0], "set the agent's autonomy to sandboxed or auto")
		assert.Equal(t, []string{"That is all."}, run.Texts(connectors.EventText))
		assert.Contains(t, notices[0], "touch made.txt")
		assert.True(t, run.Of(connectors.EventToolResult)[0].IsError)
	})
}

func TestUnreadableLineIsReportedAndTheRunGoesOn(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		for line, cause := range map[string]string{
			"Update available!": "not a JSON object (invalid character 'U'",
			`{"type":"assis`:    "not a JSON object (unexpected end",
			"[1, 2]":            "not a JSON object",
			`{"text":"` + strings.Repeat("x", connectors.MaxLine) + `"}`: "longer than 8 MB",
		} {
			r := load(t, kind, "success")
			r.stdout = bytes.Replace(r.stdout, []byte("\n"), []byte("\n"+line+"\n\n"), 1)
			run := r.replay(t, kind, "success")
			assert.Zero(t, run.Outcome)
			faults := run.Texts(connectors.EventError)
			require.Len(t, faults, 1)
			assert.Contains(t, faults[0], cause)
			assert.Len(t, run.Of(connectors.EventToolResult), 2)
		}
	})
}

func TestExitWithoutAResultIsNeverSuccess(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		for code, want := range map[int]connectors.Failure{0: connectors.FailureOther, 1: connectors.FailureOther, 137: connectors.FailureKilled} {
			r := load(t, kind, "success")
			r.stdout = r.stdout[:bytes.LastIndexByte(bytes.TrimSpace(r.stdout), '\n')+1]
			r.exit = connectors.Exit{Code: code}
			run := r.replay(t, kind, "success")
			assert.Equal(t, want, run.Outcome.Failure, "exit status %d", code)
			assert.Empty(t, run.Of(connectors.EventFinished))
			assert.Contains(t, run.Texts(connectors.EventText), "The note is written.")
		}
	})
}

func TestModelAndSessionNeverBecomeOptions(t *testing.T) {
	forEachCLI(t, func(t *testing.T, kind string) {
		connector, _ := catalog.Find(kind)
		req := connectors.Request{Dir: workspace, ScratchDir: t.TempDir(), Autonomy: connectors.Ask}
		for _, model := range []string{"--help", "a\nb", `a" & b`} {
			req.Model = model
			_, err := connector.Prepare(req)
			assert.ErrorContains(t, err, "is not a model name")
		}
		req.Model, req.Session.ID = "sonnet[1m]", "--help"
		args := agentcli.Prepare(t, kind, req).Command().Args
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end]
		}
		assert.NotContains(t, args, "--help")
	})
}
