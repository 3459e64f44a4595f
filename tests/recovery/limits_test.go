//go:build unix

package recovery_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestStopEndsAnAgentThatIgnoresIt(t *testing.T) {
	t.Parallel()
	for name, frozen := range map[string]bool{"worker runs": false, "worker is frozen": true} {
		t.Run(name, func(t *testing.T) {
			c := start(t, "AGENTCO_STOP_GRACE=300ms", "AGENTCO_LEASE_TTL=10m")
			task := c.Assign(c.Script(`trap '' TERM INT HUP; echo working; while :; do sleep 1; done`))
			run := c.Said(task.ID, "working")
			if frozen {
				harness.Process(t, *run.WorkerPID).Signal(syscall.SIGSTOP)
			}
			stop(c, task)
			run = c.Settled(task.ID, model.TaskBlocked)
			requireEnded(t, run, model.RunStopped, model.ReasonStopRequested)
			requireFree(c, run)
			handoffOf(t, run)

			before := harness.Get[model.History](c, "/runs/"+run.ID+"/history").Cursor
			require.Equal(t, c.Task(task.ID), stop(c, task))
			require.Equal(t, before, harness.Get[model.History](c, "/runs/"+run.ID+"/history").Cursor, "a second stop changes nothing")
		})
	}
}

func TestAgentThatEndsWellAfterAStopIsStillStopped(t *testing.T) {
	c := start(t, "AGENTCO_STOP_GRACE=1m")
	task := c.Assign(c.Script(`trap 'echo tidied; exit 0' TERM; echo working; while :; do sleep 0.05; done`))
	c.Said(task.ID, "working")
	require.Equal(t, model.TaskBlocked, stop(c, task).Status)
	run := c.Runs(task.ID)[0]
	requireEnded(t, run, model.RunStopped, model.ReasonStopRequested)
	require.Contains(t, c.Texts(run.ID), "tidied")
	require.Equal(t, model.OperationStopped, harness.Get[model.Operation](c, "/operations/"+run.OperationID).Status)
}

func TestStopWorksWhileEightAgentsFloodOutput(t *testing.T) {
	// Not parallel: it takes every core.
	c := harness.Start(t, "AGENTCO_STOP_GRACE=200ms").NewCompany()
	var tasks []model.Task
	for range 8 {
		own, _ := elsewhere(c)
		tasks = append(tasks, c.Assign(c.Script(`yes "$(seq 300 | tr -d '\n')"`, own)))
	}
	for _, task := range tasks {
		harness.Until(t, "a flood", func() bool {
			run := c.Task(task.ID).CheckoutRunID
			return run != nil && len(harness.Get[model.History](c, "/runs/"+*run+"/history?limit=50").Items) == 50
		})
	}
	for _, task := range tasks {
		stop(c, task)
		requireEnded(t, c.Settled(task.ID, model.TaskBlocked), model.RunStopped, model.ReasonStopRequested)
	}
}

func TestEveryEndingLetsTheNextRunIn(t *testing.T) {
	t.Parallel()
	for _, ending := range []struct {
		script string
		agent  fields
		status model.RunStatus
		reason model.Reason
		detail string
	}{
		{"while :; do echo busy; sleep 0.1; done", fields{"timeLimitSeconds": 2}, model.RunExpired, model.ReasonTimeLimit, "time limit of 2s"},
		{"sleep 600", fields{"idleLimitSeconds": 2}, model.RunExpired, model.ReasonIdleLimit, "idle limit of 2s"},
		{"exit 7", nil, model.RunFailed, model.ReasonAgentError, "exit status 7"},
		{"kill -SEGV $$", nil, model.RunInterrupted, model.ReasonProcessLost, "signal 11"},
		{"", fields{"command": []string{"no-such-program"}}, model.RunFailed, model.ReasonNotInstalled, `"no-such-program" cannot be run`},
		{"", fields{"command": []string{"./not-a-program"}}, model.RunFailed, model.ReasonStartFailed, "exec format error"},
		{"", fields{"command": nil, "connectorId": "codex_local"}, model.RunFailed, model.ReasonNotInstalled, `Run "npm install -g @openai/codex", then resume ACME-1.`},
	} {
		t.Run(ending.detail, func(t *testing.T) {
			c := start(t, "AGENTCO_STOP_GRACE=200ms")
			require.NoError(t, os.WriteFile(c.Dir+"/not-a-program", []byte{0}, 0o700))
			agent := c.Script(ending.script, ending.agent)
			task := c.Assign(agent)
			run := c.Settled(task.ID, model.TaskBlocked)
			requireEnded(t, run, ending.status, ending.reason)
			require.Contains(t, *c.Task(task.ID).BlockedReason, ending.detail)
			require.Contains(t, handoffOf(t, run), ending.detail)
			requireFree(c, run)

			harness.Patch[model.Agent](c, "/agents/"+agent.ID, fields{
				"connectorId": "process", "command": []string{"true"}, "timeLimitSeconds": 600, "idleLimitSeconds": 600,
			})
			resume(c, task)
			c.Settled(task.ID, model.TaskDone)
		})
	}
}

func TestFolderThatHasGoneBlocksOnlyItsTask(t *testing.T) {
	c := start(t)
	own, dir := elsewhere(c)
	agent := c.Script("true", own)
	require.NoError(t, os.Remove(dir))
	task := c.Assign(agent)
	run := c.Settled(task.ID, model.TaskBlocked)
	requireEnded(t, run, model.RunFailed, model.ReasonFolderMissing)
	require.Contains(t, run.Detail, "The folder "+dir+" does not exist.")
	require.NoDirExists(t, dir)

	require.NoError(t, os.Mkdir(dir, 0o700))
	resume(c, task)
	c.Settled(task.ID, model.TaskDone)
}
