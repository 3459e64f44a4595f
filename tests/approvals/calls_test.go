//go:build unix

package approvals_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

const notRun = "This tool call was not run: it was waiting for approval when the run ended."

func TestCallsWaitForThePersonAcrossARestart(t *testing.T) {
	r := newRig(t)
	task := r.start(`echo "$AGENTCO_TOKEN" > token
		ask once "curl -H $ANTHROPIC_API_KEY"; ask always "make test"; ask deny "npm i"; ask dropped "sleep 9"; result dropped "Gave up."
		read -r line; hear; hear; hear
		ask ruled "make test"; hear
		ask huge "$(head -c 300000 /dev/zero | tr '\0' x)"; hear
		ask riding "make test; rm -rf x"; hear
		ask again "curl -H $ANTHROPIC_API_KEY"; hear
		ask unruled "make test"; hear`)
	harness.Until(t, "the call that the CLI gave up to be withdrawn", func() bool { return r.approvals(task)["dropped"].Status == model.ApprovalWithdrawn })
	calls := r.approvals(task)
	once := calls["once"]
	assert.Equal(t, "curl -H [ANTHROPIC_API_KEY removed]", once.Body)
	assert.JSONEq(t, `{"tool":"shell","input":{"command":"curl -H [ANTHROPIC_API_KEY removed]"}}`, string(once.Details))

	writer := harness.Post[struct{ Token string }](r, "/tokens", fields{"name": "w", "scopes": []string{"read", "write"}}).Token
	for _, token := range []string{writer, strings.TrimSpace(r.Read("token"))} {
		assert.Equal(t, http.StatusForbidden, r.As(token).Do(http.MethodPost, "/approvals/"+once.ID+"/answer", fields{"decision": "approve"}).Status)
	}

	r.Kill()
	r.answerBehindTheApp(once, model.DecisionApprove, "")
	r.Start()
	harness.Until(t, "the stored answer to arrive", func() bool { return r.results(*once.RunID)["once"] != "" })
	assert.Equal(t, model.ApprovalPending, r.approvals(task)["deny"].Status)
	r.answer(calls["deny"], model.DecisionDeny, "Use yarn.")
	r.answer(calls["always"], model.DecisionAlways, "")
	r.answer(r.asked(task, "riding"), model.DecisionDeny, "")

	again := r.asked(task, "again")
	assert.Regexp(t, `shell +make test\n$`, r.Exec(r.Dir, "rule", "list", "Ada").Stdout)
	assert.Contains(t, r.Exec(r.Dir, "rule", "remove", "Ada", "make").Stderr, `Ada has no rule "make"`)
	require.Zero(t, r.Exec(r.Dir, "rule", "remove", "Ada", "make test").Code)
	r.answer(again, model.DecisionApprove, "")
	r.answer(r.asked(task, "unruled"), model.DecisionApprove, "")

	run := r.Settled(task.ID, model.TaskDone)
	assert.Equal(t, map[string]string{
		"once": "allow", "always": "allow", "ruled": "allow", "again": "allow", "unruled": "allow", "dropped": "Gave up.",
		"deny":   "denyDenied: the person did not allow this call, and said: Use yarn.",
		"riding": "denyDenied: the person did not allow this call. Do what you can without it, and say what is left.",
		"huge":   "denyDenied: this call is over 256 KB, too long to be shown for approval. Put its text in a file.",
	}, r.results(run.ID))
	assert.Len(t, r.approvals(task), 7)
	assert.Equal(t, "named-by-the-cli", run.Model)

	for name, end := range map[model.Reason]func(model.Task, model.Run){
		model.ReasonStopRequested: func(task model.Task, _ model.Run) { harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil) },
		model.ReasonProcessLost:   func(_ model.Task, run model.Run) { harness.Kill(t, *run.WorkerPID) },
	} {
		task := r.start(`trap 'result a Cancelled; exit' TERM; call other "make"; ask a "ls"; hear`)
		end(task, r.run(r.asked(task, "a")))
		run := r.Settled(task.ID, model.TaskBlocked)
		assert.Equal(t, name, *run.Reason)
		assert.Equal(t, model.ApprovalWithdrawn, r.approvals(task)["a"].Status)
		assert.Equal(t, notRun, r.results(run.ID)["a"])
		assert.Contains(t, r.results(run.ID)["other"], "Its effect is unknown")
	}
	r.RequireHealthy()
}

func TestRunGivesUpItsFolderAndTheNextOneTakesTheAnswers(t *testing.T) {
	r := newRig(t, "AGENTCO_APPROVAL_WAIT=6s")
	limits := func(seconds int) {
		harness.Patch[model.Agent](r, "/agents/"+r.agent.ID, fields{"timeLimitSeconds": seconds, "idleLimitSeconds": seconds})
	}
	limits(4)
	task := r.start(`ask raced "git push"; ask late "npm i"; hear; hear`)
	late := r.asked(task, "late")
	raced, worker := r.asked(task, "raced"), harness.Process(t, *r.run(late).WorkerPID)
	limits(600)

	// The answer is stored for a run that is live on record, and whose worker has just given up.
	r.Kill()
	proctree.Wait(t.Context(), worker)
	r.answerBehindTheApp(raced, model.DecisionApprove, "")
	r.Start()
	first := r.Settled(task.ID, model.TaskTodo)
	require.Equal(t, model.ReasonApprovalWait, *first.Reason, "waiting is neither work nor silence")
	assert.Contains(t, first.Detail, "has waited 6s")
	assert.Equal(t, model.WaitAnswer, r.Task(task.ID).Waiting.For)
	assert.Nil(t, harness.Get[model.Workspace](r, "/workspaces/"+r.Workspace.ID).LockHolderRunID)
	assert.Equal(t, map[string]string{"raced": notRun, "late": notRun}, r.results(first.ID))
	handoff, err := os.ReadFile(*first.HandoffPath)
	require.NoError(t, err)
	assert.NotContains(t, string(handoff), "unknown")

	r.Write("plan", `ask granted "git push"; hear; ask twice "git push"; hear`)
	r.answer(late, model.DecisionDeny, "Use yarn.")
	twice := r.asked(task, "twice")
	assert.Equal(t, map[string]string{"granted": "allow"}, r.results(*twice.RunID))
	for _, told := range []string{`exactly like this (shell):\n\n    git push`, `Denied (shell):\n\n    npm i`, "Use yarn."} {
		assert.Contains(t, r.Read("prompt"), told)
	}

	// A grant that was used is gone, also when its run then dies.
	harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil)
	r.Write("plan", `ask third "git push"; hear`)
	harness.Post[model.Task](r, "/tasks/"+task.ID+"/resume", nil)
	r.answer(r.asked(task, "third"), model.DecisionApprove, "")
	r.Settled(task.ID, model.TaskDone)
	assert.NotContains(t, r.Read("prompt"), "exactly like this")
}

func TestCommandsShowAWaitingCallAndATerminalAsks(t *testing.T) {
	r := newRig(t)
	r.Write("plan", `ask a "ls \\u001b[8mhidden"; hear; ask b "npm i"; hear; ask c "make"; hear`)
	// script gives the command a terminal.
	run := r.Command(r.Dir)
	run.Path, run.Err = exec.LookPath("script")
	if run.Args = []string{"script", "-qec", harness.Binary + " run --agent Ada go", os.DevNull}; runtime.GOOS == "darwin" {
		run.Args = []string{"script", "-q", os.DevNull, harness.Binary, "run", "--agent", "Ada", "go"}
	}
	keyboard, err := run.StdinPipe()
	require.NoError(t, err)
	screen := watch(t, run)
	screen("    ls ␛[8mhidden")

	task := r.Task("ACME-1")
	logs := r.Command(r.Dir, "logs", "-f", task.Key)
	watch(t, logs)("Allow:  agentco approval approve " + r.asked(task, "a").ID)

	for _, typed := range []string{"a moment, please", "y", "n use yarn", "a"} {
		screen("Allow it? y = once")
		_, err = io.WriteString(keyboard, typed+"\n")
		require.NoError(t, err)
	}
	screen("ACME-1 is done.")
	require.NoError(t, run.Wait())
	require.NoError(t, logs.Wait())
	calls := r.approvals(task)
	assert.Equal(t, []any{model.ApprovalApproved, false, model.ApprovalDenied, "use yarn", true},
		[]any{calls["a"].Status, calls["a"].Always, calls["b"].Status, calls["b"].Answer, calls["c"].Always})
}

// watch starts a command, and returns what reads its output up to a line with some text.
func watch(t *testing.T, cmd *exec.Cmd) func(text string) {
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(output)
	return func(text string) {
		t.Helper()
		var seen []string
		for lines.Scan() {
			if seen = append(seen, lines.Text()); strings.Contains(lines.Text(), text) {
				return
			}
		}
		require.Failf(t, "a line is missing", "%q in:\n%s", text, strings.Join(seen, "\n"))
	}
}
