//go:build unix

// Package approvals_test drives waiting tool calls, spending limits and the removal
// of secrets through the built binary, with scripts that speak a CLI's protocol.
package approvals_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors/claude"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// standIn plays Claude Code, and follows the file "plan" of its workspace. hear
// waits for one answer, and prints it as the result of its call.
const standIn = `#!/bin/sh
case "$1" in --version) exec echo 1.0 ;; auth) exec echo '{"loggedIn":true}' ;; esac
read -r line; printf '%s\n' "$line" > prompt
echo '{"type":"system","subtype":"init","session_id":"s","model":"named-by-the-cli"}'
call() {
	printf '{"type":"assistant","message":{"id":"%s","usage":{"input_tokens":100},"content":[{"type":"tool_use","id":"%s","name":"Bash","input":{"command":"%s"}}]}}\n' "$1" "$1" "$2"
}
ask() {
	call "$@"
	printf '{"type":"control_request","request_id":"%s","request":{"subtype":"can_use_tool","tool_name":"Bash","tool_use_id":"%s","input":{"command":"%s"}}}\n' "$1" "$1" "$2"
}
result() { printf '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"%s","content":"%s"}]}}\n' "$1" "$2"; }
hear() {
	read -r line || exit
	field() { printf '%s\n' "$line" | sed -n 's/.*"'$1'":"\([^"]*\)".*/\1/p'; }
	result "$(field request_id)" "$(field behavior)$(field message)"
}
. ./plan
echo '{"type":"result","result":"Done.","usage":{"input_tokens":1000}}'
`

func writeStandIn(t *testing.T) string {
	path := filepath.Join(harness.TempDir(t), "claude")
	require.NoError(t, os.WriteFile(path, []byte(standIn), 0o700))
	return path
}

const key = "sk-bound-0123456789abcdef"

type rig struct {
	*harness.Company
	agent model.Agent
}

func newRig(t *testing.T, env ...string) rig {
	t.Parallel()
	c := harness.Start(t, env...).NewCompany()
	harness.Patch[clis.View](c, "/connectors/"+claude.Kind, fields{"command": writeStandIn(t), "env": fields{"ANTHROPIC_API_KEY": key}})
	return rig{c, c.Hire(fields{"connectorId": claude.Kind, "autonomy": "ask"})}
}

func (r rig) start(plan string, more ...fields) model.Task {
	r.Write("plan", plan)
	return r.Assign(r.agent, more...)
}

// approvals returns a task's approvals by the ids of their calls.
func (r rig) approvals(task model.Task) map[string]model.Approval {
	byCall := map[string]model.Approval{}
	for _, a := range harness.Get[model.List[model.Approval]](r, r.Path("approvals?kind=tool&taskId="+task.ID)).Items {
		require.NotContains(r.T, byCall, a.SubjectID, "a call is asked about once")
		byCall[a.SubjectID] = a
	}
	return byCall
}

func (r rig) asked(task model.Task, callID string) (a model.Approval) {
	r.T.Helper()
	harness.Until(r.T, "call "+callID+" to be asked about", func() bool {
		require.NotEqual(r.T, model.TaskDone, r.Task(task.ID).Status)
		a = r.approvals(task)[callID]
		return a.ID != ""
	})
	return a
}

func (r rig) answer(a model.Approval, decision model.Decision, text string) {
	r.T.Helper()
	harness.Post[model.Approval](r, "/approvals/"+a.ID+"/answer", model.Answer{Decision: decision, Text: text})
}

// answerBehindTheApp stores an answer that no supervisor sees come.
func (r rig) answerBehindTheApp(a model.Approval, decision model.Decision, text string) {
	store, err := db.Open(r.T.Context(), string(r.Home))
	require.NoError(r.T, err)
	defer store.Close()
	_, err = store.AnswerApproval(r.T.Context(), a.ID, model.Answer{Decision: decision, Text: text})
	require.NoError(r.T, err)
}

func (r rig) run(a model.Approval) model.Run { return harness.Get[model.Run](r, "/runs/"+*a.RunID) }

// results returns the text of each call's result.
func (r rig) results(runID string) map[string]string {
	texts := map[string]string{}
	for _, event := range r.History(runID, model.EventToolResult) {
		require.NotContains(r.T, texts, *event.CallID, "a call has one result")
		texts[*event.CallID] = event.Text
	}
	return texts
}
