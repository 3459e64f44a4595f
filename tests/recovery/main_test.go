//go:build unix

// Package recovery_test sends real signals to agents, workers and the app.
package recovery_test

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// gate is shell that waits until the test writes the file "go".
const gate = `until [ -e go ]; do sleep 0.02; done; `

// hangsOnce works until it is killed, and finishes at its second run.
const hangsOnce = `cat > prompt; if [ -e pid ]; then echo finished; else echo $$ > pid; echo working; sleep 600; fi`

func start(t *testing.T, env ...string) *harness.Company {
	t.Parallel()
	return harness.Start(t, env...).NewCompany()
}

// elsewhere gives an agent a folder of its own.
func elsewhere(c *harness.Company) (fields, string) {
	dir := harness.TempDir(c.T)
	return fields{"workspaceId": c.AddWorkspace(dir).ID}, dir
}

// processIn returns the live process whose pid an agent writes to a file.
func processIn(c *harness.Company, file string) proctree.ID {
	c.T.Helper()
	harness.Until(c.T, file, func() bool { return strings.HasSuffix(c.Read(file), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(c.Read(file)))
	require.NoError(c.T, err)
	return harness.Process(c.T, pid)
}

func requireEnded(t *testing.T, run model.Run, status model.RunStatus, reason model.Reason) {
	t.Helper()
	require.Equal(t, status, run.Status, run.Detail)
	require.Equal(t, &reason, run.Reason, run.Detail)
}

func handoffOf(t *testing.T, run model.Run) string {
	t.Helper()
	require.NotNil(t, run.HandoffPath)
	text, err := os.ReadFile(*run.HandoffPath)
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(string(text), "# Session Handoff\n"))
	require.Contains(t, string(text), "\nSession stats:")
	return string(text)
}

// requireFree checks that nothing of a run is left: no process, checkout or lock.
func requireFree(c *harness.Company, run model.Run) {
	c.T.Helper()
	require.Empty(c.T, harness.Processes(c.T, run.ID))
	task := c.Task(run.TaskID)
	require.Nil(c.T, task.CheckoutRunID)
	require.Equal(c.T, run.AgentID, task.AssigneeAgentID)
	require.Equal(c.T, model.AgentIdle, harness.Get[model.Agent](c, "/agents/"+*run.AgentID).Status)
	require.Nil(c.T, harness.Get[model.Workspace](c, "/workspaces/"+*run.WorkspaceID).LockHolderRunID)
	c.RequireHealthy()
}

func resume(c *harness.Company, task model.Task) {
	c.T.Helper()
	harness.Call[model.Task](c, http.MethodPost, "/tasks/"+task.ID+"/resume", nil)
}

func stop(c *harness.Company, task model.Task) model.Task {
	c.T.Helper()
	return harness.Call[model.Task](c, http.MethodPost, "/tasks/"+task.ID+"/stop", nil)
}

// dispatched returns once the dispatcher has passed over every task that was ready before.
func dispatched(c *harness.Company) {
	c.T.Helper()
	own, _ := elsewhere(c)
	c.Settled(c.Assign(c.Script("true", own), fields{"priority": "low"}).ID, model.TaskDone)
}

func numbers(from, to int) (lines []string) {
	for n := from; n <= to; n++ {
		lines = append(lines, strconv.Itoa(n))
	}
	return lines
}
