//go:build linux

package window_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const (
	untilReleased = "echo started; while [ ! -e release ]; do sleep 0.05; done; echo finished"
	question      = "An agent is still working"
)

func TestKeepWorkingLeavesTheRunToServe(t *testing.T) {
	d := newDesk(t)
	window := d.open()
	c := d.NewCompany()
	task := c.Assign(c.Script(untilReleased))
	run, url := d.Said(task.ID, "started"), d.URL

	window.pressClose()
	d.active(question)
	d.xdotool("key", "Escape")
	window.pressClose()
	d.active(question)
	require.Equal(t, window.cmd.Process.Pid, d.appPID())
	d.xdotool("key", "Return")
	require.Zero(t, window.exitCode())

	d.Connect()
	require.Equal(t, url, d.URL)
	require.Contains(t, commandOf(d.appPID()), "/agentco serve")
	require.Empty(t, inheritedBy(t, d.appPID()))
	c.Write("release", "")
	require.Equal(t, run.ID, d.Settled(task.ID, model.TaskDone).ID)
	require.Equal(t, []string{"started", "finished"}, d.Texts(run.ID))
}

func TestStopEndsTheRunsAndStartsNoOther(t *testing.T) {
	for _, app := range []string{"its own app", "an app that was running"} {
		t.Run(app, func(t *testing.T) {
			d := newDesk(t)
			if app != "its own app" {
				d.Start()
			}
			window := d.open()
			c := d.NewCompany()
			agent := c.Script(untilReleased)
			task := c.Assign(agent)
			run, waiting := d.Said(task.ID, "started"), c.Assign(agent)

			d.xdotool("key", "ctrl+q")
			d.active(question)
			d.xdotool("key", "alt+s")
			require.Zero(t, window.exitCode())
			require.Empty(t, harness.Processes(t, run.ID))
			harness.Until(t, "the app to close", func() bool { return !d.Home.Held() })

			d.Env = append(d.Env, "AGENTCO_MAX_RUNS=0")
			d.Start()
			require.Equal(t, model.RunStopped, d.Settled(task.ID, model.TaskBlocked).Status)
			require.Equal(t, model.TaskTodo, d.Task(waiting.ID).Status)
			require.Empty(t, d.Runs(waiting.ID))
		})
	}
}

func TestSigtermClosesTheWindowAndLeavesTheWorker(t *testing.T) {
	d := newDesk(t)
	window := d.open()
	c := d.NewCompany()
	task := c.Assign(c.Script(untilReleased))
	run := d.Said(task.ID, "started")

	require.NoError(t, window.cmd.Process.Signal(syscall.SIGTERM))
	require.Zero(t, window.exitCode())
	require.False(t, d.Home.Held())
	harness.Process(t, *run.WorkerPID)

	d.Start()
	c.Write("release", "")
	require.Equal(t, run.ID, d.Settled(task.ID, model.TaskDone).ID)
}
