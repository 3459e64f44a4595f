package harness

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

// Patience is how long anything may take before it counts as a hang. It is no measure of speed.
const Patience = 2 * time.Minute

// Until returns when done does, and fails the test if that takes longer than Patience.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 2 * time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
		time.Sleep(pause)
	}
}

// Settled waits until a task neither runs nor waits to, expects a status, and returns its last run.
func (c Client) Settled(taskID string, want model.TaskStatus) model.Run {
	c.T.Helper()
	var task model.Task
	Until(c.T, "the task to be "+string(want), func() bool {
		task = c.Task(taskID)
		return task.CheckoutRunID == nil && (task.Status == want || task.Status != model.TaskTodo) && task.LastRunID != nil
	})
	run := Get[model.Run](c, "/runs/"+*task.LastRunID)
	require.Equal(c.T, want, task.Status, "%s\n%s", run.Detail, run.Stderr)
	return run
}

// Said waits until the live run of a task has a text event, and returns that run.
func (c Client) Said(taskID, text string) (run model.Run) {
	c.T.Helper()
	Until(c.T, "the agent to say "+text, func() bool {
		task := c.Task(taskID)
		require.Contains(c.T, []model.TaskStatus{model.TaskTodo, model.TaskInProgress}, task.Status, "%v", task.BlockedReason)
		if task.CheckoutRunID == nil || !slices.Contains(c.Texts(*task.CheckoutRunID), text) {
			return false
		}
		run = Get[model.Run](c, "/runs/"+*task.CheckoutRunID)
		return true
	})
	return run
}

// Process returns the identity of a process that must be alive.
func Process(t testing.TB, pid int) proctree.ID {
	t.Helper()
	id, alive := proctree.Identify(pid)
	require.True(t, alive, "process %d is not alive", pid)
	return id
}

// Kill is kill -9 of a live process that the test caused, and returns when it is gone.
func Kill(t testing.TB, pid int) {
	t.Helper()
	id := Process(t, pid)
	id.Signal(os.Kill)
	proctree.Wait(t.Context(), id)
}

// Processes returns the live processes of a run, its worker included.
func Processes(t testing.TB, runID string) []proctree.ID {
	t.Helper()
	members, err := proctree.New(runID).Members()
	require.NoError(t, err)
	return members
}
