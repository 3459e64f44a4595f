//go:build unix

package clis_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// patientStop lets an agent on a busy computer end its turn before it gets a signal.
const patientStop = "AGENTCO_STOP_GRACE=1m"

// hireByCommand hires the CLI as a user would one that Agentco knows nothing of.
func (r rig) hireByCommand() model.Agent {
	env, argument, provider := r.cli.Env, "--acp", "gemini-2.5-pro"
	if r.cli.Kind == agentcli.Gemini {
		env["GEMINI_CLI_TRUST_WORKSPACE"], env["GEMINI_CLI_NO_RELAUNCH"] = "true", "true"
	} else {
		argument, provider = "acp", "fake/m1"
		env["OPENCODE_PERMISSION"] = `{"*":"ask"}`
		// It reports the cost only of a model whose context it knows the size of.
		env["OPENCODE_CONFIG_CONTENT"] = strings.NewReplacer(
			`"model":"fake/m1"`, `"model":"fake/unpriced","experimental":{"continue_loop_on_deny":true}`,
			`"m1":{`, `"m1":{"limit":{"context":200000,"output":8000},`,
		).Replace(env["OPENCODE_CONFIG_CONTENT"])
	}
	harness.Patch[model.Connector](r, "/connectors/"+acp.Kind, fields{"env": env})
	return r.Hire(fields{"name": "Ada", "connectorId": acp.Kind, "command": []string{r.cli.Path, argument}, "model": provider})
}

func TestAgentHiredByItsCommandAsksIsCancelledAndGoesOnInItsSession(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{agentcli.Gemini, agentcli.OpenCode} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind, patientStop)
			agent := r.hireByCommand()
			harness.Post[model.Secret](r, "/secrets", fields{"name": "deploy", "value": "dummy-deploy-secret"})
			r.agentco("secret", "bind", "deploy", "--agent", agent.ID, "--as", "DEPLOY_KEY")

			note := fakemodel.Write(filepath.Join(r.Dir, "note.txt"), "hello\n")
			note.Thinking, note.Text = "A note is needed.", "I will write it."
			printing, denied, long := "env > env.txt; grep DEPLOY_KEY env.txt", "touch denied.txt", "sh -c 'echo $$ > tool.pid; exec sleep 600'"
			r.provider.Script(note, fakemodel.Shell(printing), fakemodel.Shell(denied), fakemodel.Text("I may not."), fakemodel.Shell(long), fakemodel.Hold())
			task := r.Assign(agent)
			r.answerCall(task, printing, model.Answer{Decision: model.DecisionApprove})
			r.answerCall(task, denied, model.Answer{Decision: model.DecisionDeny, Text: "Not that file."})
			r.answerCall(task, long, model.Answer{Decision: model.DecisionApprove})
			_, tool := r.inToolCall(task, "tool.pid")
			harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil)

			first := r.Settled(task.ID, model.TaskBlocked)
			requireEnded(t, first, model.RunStopped, model.ReasonStopRequested)
			assert.False(t, tool.Alive())
			assert.Empty(t, harness.Processes(t, first.ID))
			assert.Equal(t, []string{"I will write it.", "I may not."}, r.Texts(first.ID))
			assert.Contains(t, r.texts(first, connectors.EventThinking)[0], "A note is needed.")
			assert.Equal(t, "hello\n", r.Read("note.txt"))
			assert.NoFileExists(t, filepath.Join(r.Dir, "denied.txt"))
			assert.True(t, r.lastRequest().Contains("Not that file."), "the model reads the reason")
			assert.Contains(t, r.Read("env.txt"), "DEPLOY_KEY=dummy-deploy-secret")
			assert.NotContains(t, r.Read("env.txt"), unboundKey)
			results := r.History(first.ID, model.EventToolResult)
			require.Len(t, results, 4)
			assert.Contains(t, results[1].Text, " removed]")
			assert.JSONEq(t, `{"interrupted":true}`, string(results[3].Data))

			harness.Patch[model.Agent](r, "/agents/"+agent.ID, fields{"autonomy": connectors.ReadOnly})
			r.provider.Script(submits("The note is there."), fakemodel.Shell(denied), fakemodel.Text("Done."))
			r.resume(task)
			second := r.Settled(task.ID, model.TaskDone)
			r.requireSubmitted(second, "The note is there.")
			assert.NoFileExists(t, filepath.Join(r.Dir, "denied.txt"))
			assert.Contains(t, r.texts(second, connectors.EventNotice)[0], "autonomy is read_only")
			assert.Equal(t, []string{"Done."}, r.Texts(second.ID), "the session's past is not told again")
			assert.Len(t, r.History(second.ID, model.EventToolCall), 2)
			assert.True(t, r.lastRequest().Contains("Not that file."), "the agent has the conversation")
			assert.Len(t, r.sessions(task), 1)
			assert.Equal(t, strings.TrimPrefix(agent.Model, "fake/"), r.lastRequest().Model())
			if kind == agentcli.Gemini {
				r.requireUsage(second, 3)
				return
			}
			// OpenCode reports the tokens of its last model call, and the cost of its whole session.
			assert.Equal(t, new(int64(fakemodel.InputTokens)), second.Usage.InputTokens)
			assert.InEpsilon(t, 3*0.00164, *second.Usage.CostUSD, 1e-9)
		})
	}
}

// scripted is an agent that reads a line before each of its arguments, and prints that.
func scripted(lines ...string) []string {
	return append([]string{"sh", "-c", `for line; do read -r got; printf '%s\n' "$got" >> heard; printf '%s\n' "$line"; done`, "sh"}, lines...)
}

const (
	greets = `{"id":1,"result":{"protocolVersion":1,"authMethods":[{"name":"Browser","description":"Run acme login"}]}}`
	opens  = `{"id":2,"result":{"sessionId":"s"}}`
)

func updates(update string) string {
	return `{"method":"session/update","params":{"update":{` + update + "}}}\n"
}

func TestACPAgentThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	r := rig{Company: harness.Start(t).NewCompany()}
	for name, row := range map[string]struct {
		command []string
		reason  model.Reason
		says    string
	}{
		"Missing": {[]string{"no-such-agent"}, model.ReasonNotInstalled, `"no-such-agent" cannot be run: it is not on PATH`},
		"Usage":   {[]string{"sh", "-c", "echo Unknown option >&2; exit 2"}, model.ReasonAgentError, "such as --acp or acp: it ended with exit status 2: Unknown option"},
		"Quiet":   {[]string{"true"}, model.ReasonAgentError, "true did not answer in the Agent Client Protocol"},
		"Echo":    {[]string{"cat"}, model.ReasonAgentError, "cat did not answer in the Agent Client Protocol"},
		"MCP":     {scripted(`{"id":1,"result":{"protocolVersion":"2025-06-18"}}`), model.ReasonAgentError, "names no version"},
		"Newer":   {scripted(`{"id":1,"result":{"protocolVersion":2}}`), model.ReasonAgentError, "speaks version 2"},
		"Ada": {
			scripted(greets, `{"id":2,"error":{"code":-32000,"message":"Authentication required"}}`), model.ReasonAuthRequired,
			"It said: Authentication required. Its ways to sign in: Run acme login.",
		},
	} {
		task := r.Assign(r.Hire(fields{"name": name, "connectorId": acp.Kind, "command": row.command}))
		assert.Equal(t, &row.reason, r.Settled(task.ID, model.TaskBlocked).Reason, name)
		assert.Contains(t, *r.Task(task.ID).BlockedReason, row.says)
	}
	report := r.agentco("doctor")
	assert.Regexp(t, `warn +acp +Missing: The program "no-such-agent" cannot be run`, report)
	assert.Regexp(t, `ok +acp +Echo runs /.*/cat\.`, report)
	assert.Contains(t, r.Exec(r.Dir, "agent", "add", "Bare", "--connector", "acp").Stderr, "command is required for an ACP agent")
}

func TestACPAgentThatOffersLittleGoesOnFromTheHandoffAndItsGapsAreTold(t *testing.T) {
	t.Parallel()
	r := rig{Company: harness.Start(t).NewCompany()}
	command := func(turn string) []string {
		return scripted(greets, opens, turn+updates(`"sessionUpdate":"agent_message_chunk","content":{"text":"Built."}`)+`{"id":3,"result":{"stopReason":"end_turn"}}`)
	}
	built := updates(`"sessionUpdate":"tool_call","toolCallId":"c","kind":"execute","title":"make","status":"completed"`)
	agent := r.Hire(fields{"name": "Ada", "connectorId": acp.Kind, "command": command(built + built), "model": "large"})
	task := r.Assign(agent)
	run := r.Settled(task.ID, model.TaskDone)
	assert.Zero(t, run.Usage)
	notices := r.texts(run, connectors.EventNotice)
	require.Len(t, notices, 3)
	assert.Contains(t, notices[0], "offers no choice of model")
	assert.Contains(t, notices[1], "without asking, so the autonomy ask could not hold it: make")
	assert.Contains(t, notices[2], "did not submit its work")
	assert.NotContains(t, r.Read("heard"), "# Session Handoff")

	harness.Patch[model.Agent](r, "/agents/"+agent.ID, fields{"command": command(updates(`"sessionUpdate":"usage_update","cost":{"amount":0.25,"currency":"USD"}`))})
	harness.Patch[model.Task](r, "/tasks/"+task.ID, fields{"status": model.TaskTodo})
	assert.Equal(t, model.Usage{CostUSD: new(0.25)}, r.Settled(task.ID, model.TaskDone).Usage)
	assert.Len(t, r.Runs(task.ID), 2, "no run is spent on finding that it cannot load a session")
	assert.Contains(t, r.Read("heard"), "# Session Handoff")
}

func TestStopCancelsAnACPAgentsTurnAndWithdrawsItsQuestion(t *testing.T) {
	t.Parallel()
	r := rig{Company: harness.Start(t, patientStop).NewCompany()}
	asks := `{"id":"q","method":"session/request_permission","params":{"options":[{"optionId":"yes","kind":"allow_once"}],` +
		`"toolCall":{"toolCallId":"c","kind":"execute","title":"make"}}}`
	task := r.Assign(r.Hire(fields{"name": "Ada", "connectorId": acp.Kind, "command": scripted(greets, opens, asks, "",
		`{"id":3,"result":{"stopReason":"cancelled","usage":{"inputTokens":7,"outputTokens":1}}}`)}))
	harness.Until(t, "the question", func() bool { return len(harness.List[model.Approval](r, r.Path("approvals"))) > 0 })
	harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil)

	run := r.Settled(task.ID, model.TaskBlocked)
	requireEnded(t, run, model.RunStopped, model.ReasonStopRequested)
	heard := strings.Split(r.Read("heard"), "\n")
	assert.JSONEq(t, `{"jsonrpc":"2.0","method":"session/cancel","params":{"sessionId":"s"}}`, heard[3])
	assert.JSONEq(t, `{"jsonrpc":"2.0","id":"q","result":{"outcome":{"outcome":"cancelled"}}}`, heard[4])
	assert.Equal(t, new(int64(7)), run.Usage.InputTokens)
}

func TestCLIStandsInForARateLimitedACPAgent(t *testing.T) {
	r := newRig(t, agentcli.Claude)
	r.connect(r.cli)
	agent := r.Hire(fields{
		"name": "Ada", "connectorId": acp.Kind, "fallbackConnectorId": agentcli.Claude,
		"command": scripted(greets, opens, `{"id":3,"error":{"code":-32603,"message":"Rate limit reached"}}`),
	})
	run := r.work(agent, submits("A note."), fakemodel.Text("I took over."))
	assert.Equal(t, []string{agentcli.Claude, "I took over."}, []string{run.ConnectorID, run.Result})
	assert.Contains(t, r.agentco("connector", "show", "acp"), "rate limited until")
}
