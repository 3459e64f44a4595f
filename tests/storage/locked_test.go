//go:build linux

package storage_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAppStartsWhileTheDatabaseIsLocked(t *testing.T) {
	for name, lock := range map[string]string{"for writes": harness.WriteLock, "for reads too": harness.WholeLock} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			task := c.Assign(c.Script("echo 1; " + gate + "echo 2"))
			run := c.Said(task.ID, "1")
			c.Kill()
			release := c.HoldDatabase(lock)
			c.Write("go", "")
			c.Start()
			assert.Equal(t, http.StatusOK, probe(c.App, "/health"))
			assert.Equal(t, http.StatusOK, probe(c.App, "/"))
			assert.Equal(t, http.StatusServiceUnavailable, probe(c.App, "/ready"))
			refusal := c.Do(http.MethodPost, "/companies", fields{"name": "Other"}).Problem()
			assert.Equal(t, model.Unavailable, refusal.Code)
			assert.Contains(t, refusal.Detail, "locked by another program")

			release()
			awaitReady(c.App)
			assert.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
			assert.Equal(t, numbers(2), c.Texts(run.ID))
			assertOneOutage(c.App, refusal.Reference)
		})
	}
}

func TestStopEndsAgentsWhileTheDatabaseIsLocked(t *testing.T) {
	c := start(t, "AGENTCO_STOP_GRACE=200ms")
	stubborn := c.Script("trap '' TERM INT; echo up; while :; do sleep 1; done", ownFolder(c))
	second := c.Script("echo up; sleep 600", ownFolder(c))
	first, other := c.Said(c.Assign(stubborn).ID, "up"), c.Said(c.Assign(second).ID, "up")
	queued := c.Assign(second)
	release := c.HoldDatabase(harness.WriteLock)

	refusal := c.Do(http.MethodPost, "/tasks/"+first.TaskID+"/stop", nil).Problem()
	assert.Equal(t, model.Unavailable, refusal.Code)
	assert.Contains(t, refusal.Detail, "being stopped")
	harness.Until(t, "the agent to end", func() bool { return len(harness.Processes(t, first.ID)) == 0 })
	require.NotEmpty(t, harness.Processes(t, other.ID))
	assert.Equal(t, model.TaskInProgress, c.Task(first.TaskID).Status, "reads still work")
	assert.Equal(t, refusal.Reference, c.Do(http.MethodPost, "/stop-all", nil).Problem().Reference)
	harness.Until(t, "the other agent to end", func() bool { return len(harness.Processes(t, other.ID)) == 0 })

	release()
	awaitReady(c.App)
	for _, run := range []model.Run{first, other} {
		assert.Equal(t, new(model.ReasonStopRequested), c.Settled(run.TaskID, model.TaskBlocked).Reason)
	}
	assert.Empty(t, c.Runs(queued.ID), "the pause was stored before anything could start")
	assert.Equal(t, model.CompanyPaused, harness.Get[model.Company](c, "/companies/"+c.ID).Status)
	assertOneOutage(c.App, refusal.Reference)
	c.RequireHealthy()
}
