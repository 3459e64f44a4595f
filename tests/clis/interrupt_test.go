//go:build unix

package clis_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestRunCutShortInAToolCallLeavesNothingAndResumes(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.connectForRuns(r.cli)
		task := r.Assign(r.hire(connectors.Auto), fields{"status": model.TaskBacklog})
		for _, cut := range []struct {
			name   string
			end    func(model.Run)
			reason model.Reason
		}{
			{"worker", func(run model.Run) { harness.Kill(t, *run.WorkerPID) }, model.ReasonProcessLost},
			{"cli", func(run model.Run) { harness.Kill(t, cliOf(t, run).PID) }, model.ReasonProcessLost},
			{"stop", func(model.Run) { harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil) }, model.ReasonStopRequested},
		} {
			t.Log("cut short by:", cut.name)
			pidFile := cut.name + ".pid"
			// Codex asks the model again while a long command runs.
			r.provider.Script(fakemodel.Shell(fmt.Sprintf("sh -c 'echo $$ > %s; exec sleep 600'", pidFile)), fakemodel.Hold())
			r.resume(task)
			live, tool := r.inToolCall(task, pidFile)
			r.untilClaudeHasSaved(pidFile)
			cut.end(live)

			run := r.Settled(task.ID, model.TaskBlocked)
			requireEnded(t, run, cut.reason.Status(), cut.reason)
			assert.False(t, tool.Alive())
			assert.Empty(t, harness.Processes(t, run.ID))
			results := r.History(run.ID, model.EventToolResult)
			require.Len(t, results, 1)
			assert.Equal(t, r.History(run.ID, model.EventToolCall)[0].CallID, results[0].CallID)
			assert.JSONEq(t, `{"interrupted":true}`, cmp.Or(string(results[0].Data), "null"), results[0].Text)
			assert.Contains(t, read(t, *run.HandoffPath), pidFile)
			// The other two count a model call only when its tools have ended.
			if cut.name == "stop" && (r.cli.Kind == agentcli.Claude || r.cli.Kind == agentcli.Gemini) {
				assert.Equal(t, new(int64(fakemodel.InputTokens)), run.Usage.InputTokens)
			}
		}

		run := r.finish(task)
		assert.Len(t, r.sessions(task), 1, "the CLI's own session was resumed each time")
		assert.Empty(t, harness.Processes(t, run.ID))
		r.RequireHealthy()
		r.requireKeysStayedPut()
	})
}

// inToolCall waits until a task's run shows a tool call, and that tool has written its pid.
func (r rig) inToolCall(task model.Task, pidFile string) (run model.Run, tool proctree.ID) {
	r.T.Helper()
	harness.Until(r.T, "the tool to start", func() bool {
		now := r.Task(task.ID)
		require.Contains(r.T, []model.TaskStatus{model.TaskTodo, model.TaskInProgress}, now.Status, "%+v", r.Runs(task.ID))
		return now.CheckoutRunID != nil && strings.HasSuffix(r.Read(pidFile), "\n") && len(r.History(*now.CheckoutRunID, model.EventToolCall)) > 0
	})
	pid, err := strconv.Atoi(strings.TrimSpace(r.Read(pidFile)))
	require.NoError(r.T, err)
	return r.Runs(task.ID)[0], harness.Process(r.T, pid)
}

// cliOf returns the process that a run's worker started, which is the oldest of the others.
func cliOf(t *testing.T, run model.Run) proctree.ID {
	others := slices.DeleteFunc(harness.Processes(t, run.ID), func(id proctree.ID) bool { return id.PID == *run.WorkerPID })
	require.NotEmpty(t, others)
	return slices.MinFunc(others, func(a, b proctree.ID) int { return cmp.Or(cmp.Compare(a.Start, b.Start), a.PID-b.PID) })
}

// untilClaudeHasSaved waits until Claude Code's session file has a text. It writes that file a moment
// after it has begun a tool call, and a session that it has not saved yet is rightly begun anew.
func (r rig) untilClaudeHasSaved(text string) {
	r.T.Helper()
	if r.cli.Kind != agentcli.Claude {
		return
	}
	harness.Until(r.T, "Claude Code to save its session", func() bool {
		files, err := filepath.Glob(filepath.Join(r.cli.Env["CLAUDE_CONFIG_DIR"], "projects", "*", "*.jsonl"))
		require.NoError(r.T, err)
		return slices.ContainsFunc(files, func(file string) bool { return strings.Contains(read(r.T, file), text) })
	})
}
