//go:build unix

package a2a_test

import (
	"net/http"
	"testing"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestTaskWhoseWorkerDiedFailsAndIsNeitherResumedNorEscalated(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	manager := c.Script("echo I will look", fields{"name": "Boss"})
	p := publish(c, `case $(cat) in *"was cut short"*"Halfway"*) echo Carried on;; *) echo Halfway; sleep 600;; esac`, fields{"autoResume": true, "reportsTo": manager.ID})
	task := p.post(message("Begin"))
	next := p.post(message("Go on", fields{"contextId": task.ContextID}))
	harness.Kill(t, *c.Said(string(task.ID), "Halfway").WorkerPID)

	assert.Equal(t, "Carried on", note(p.reaches(next, wire.TaskStateCompleted)))
	assert.Contains(t, note(p.reaches(task, wire.TaskStateFailed)), "send it again")
	assert.Len(t, c.Runs(string(task.ID)), 1)
	assert.Nil(t, c.Task(string(task.ID)).WithManagerID)
	assert.Equal(t, -32002, p.call("CancelTask", fields{"id": task.ID}).Error.Code)
	c.RequireHealthy()
}

func TestTaskStoppedWithItsAgentWaitsAndGoesOn(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, "echo up; "+untilReleased)
	task := p.post(message("Begin"))
	c.Said(string(task.ID), "up")
	harness.Post[model.Agent](c, "/agents/"+p.agent.ID+"/stop", nil)
	c.Settled(string(task.ID), model.TaskBlocked)
	assert.Equal(t, wire.TaskStateWorking, p.get(task).Status.State, "it is not reported as failed, since it would then be sent again and done twice")
	c.Write("released", "")
	harness.Post[model.Agent](c, "/agents/"+p.agent.ID+"/resume", nil)
	p.reaches(task, wire.TaskStateCompleted)
}

func TestCancelThatCannotBeStoredIsNotReportedAsDone(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, "echo up; sleep 600")
	task := p.post(message("Begin"))
	run := c.Said(string(task.ID), "up")

	release := c.HoldDatabase(harness.WriteLock)
	assert.Equal(t, -32002, p.call("CancelTask", fields{"id": task.ID}).Error.Code)
	assert.Equal(t, wire.TaskStateWorking, p.get(task).Status.State)
	release()
	harness.Until(t, "a cancel to take effect", func() bool { return p.call("CancelTask", fields{"id": task.ID}).Error.Code == 0 })
	assert.Equal(t, wire.TaskStateCanceled, p.get(task).Status.State)
	assert.Empty(t, harness.Processes(t, run.ID))
}

func TestDeletingAContextStopsItsRunAndTakesOnlyItsTasks(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, `case $(cat) in *Linger*) echo up; sleep 600;; esac`)
	const context = "team/a chat?"
	in := fields{"contextId": context}
	kept, done, live, queued := p.ask(message("Elsewhere")), p.ask(message("First", in)), p.post(message("Linger", in)), p.post(message("Later", in))
	run := c.Said(string(live.ID), "up")
	stream := p.subscribe(live)
	assert.Regexp(t, `team/a chat\? +Ada +3 +ACME-4 .* First\n.*Elsewhere`, c.Exec(c.Dir, "context", "list", "Ada").Stdout)

	assert.Contains(t, c.Exec(c.Dir, "context", "remove", context).Stderr, "--yes")
	removed := c.Exec(c.Dir, "context", "remove", context, "--yes")
	require.Zero(t, removed.Code, removed.Stderr)
	assert.Empty(t, harness.Processes(t, run.ID))
	last(stream)
	for _, task := range []wire.Task{done, live, queued} {
		assert.Equal(t, -32001, p.call("GetTask", fields{"id": task.ID}).Error.Code)
		assert.Equal(t, http.StatusNotFound, c.Do(http.MethodGet, "/tasks/"+string(task.ID), nil).Status)
	}
	assert.Equal(t, kept, p.get(kept))
	assert.Contains(t, c.Exec(c.Dir, "context", "remove", context, "--yes").Stderr, "There is no context")
	c.RequireHealthy()
}
