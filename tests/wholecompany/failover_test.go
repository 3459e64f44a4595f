//go:build unix

package wholecompany_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestARateLimitedAgentGoesOnWithAnotherVendorWhileOneWithoutAFallbackWaits(t *testing.T) {
	t.Parallel()
	claude := newVendor(t, agentcli.Claude, fakemodel.Shell("echo first half > work.txt"), fakemodel.Fail(http.StatusTooManyRequests, time.Hour))
	codex := newVendor(t, agentcli.Codex, fakemodel.Shell("echo second half >> work.txt"),
		fakemodel.Tool("submit_work", fields{"summary": "Both halves are there."}), fakemodel.Text("Done."))
	c := harness.Start(t).NewCompany()
	connect(c, claude, codex)
	ada := c.Hire(fields{"connectorId": agentcli.Claude, "model": claude.cli.Model, "fallbackConnectorId": agentcli.Codex, "autonomy": "auto"})
	task := c.Assign(ada)
	// It comes second to the same folder, so it could start only once the limit is known.
	waiting := c.Assign(c.Hire(fields{"name": "Bob", "connectorId": agentcli.Claude}))

	until(c, "the task to be done", func() bool { return c.Task(task.ID).Status == model.TaskDone })
	assert.Equal(t, "first half\nsecond half\n", c.Read("work.txt"))
	runs, story := runsOf(c, task.ID)
	require.Equal(t, []string{"Ada work stopped", "Ada work succeeded"}, story)
	assert.Equal(t, model.ReasonRateLimited, *runs[0].Reason)
	assert.Equal(t, []string{agentcli.Claude, agentcli.Codex}, []string{runs[0].ConnectorID, runs[1].ConnectorID})
	codex.requireTold(t, 0, "# Session Handoff", "echo first half > work.txt")
	assert.Equal(t, codex.cli.Model, codex.Requests()[0].Model(), "the other vendor is not asked for the first one's model")

	assert.Equal(t, clis.RateLimited, harness.Get[clis.View](c, "/connectors/"+agentcli.Claude).Status)
	waiting = c.Task(waiting.ID)
	assert.Equal(t, model.TaskTodo, waiting.Status)
	assert.Equal(t, model.WaitRateLimit, waiting.Waiting.For)
	assert.Empty(t, c.Runs(waiting.ID))
	assert.Len(t, claude.Requests(), 2)
}
