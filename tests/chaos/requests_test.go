//go:build linux

package chaos_test

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// stop stops a task, whatever it is at.
func (c *company) stop(taskID string) {
	harness.Post[model.Task](c, "/tasks/"+taskID+"/stop", nil)
	for _, r := range c.runs("task_id = ?", taskID) {
		c.excuse(r.ID, model.ReasonStopRequested)
	}
}

func stop(c *company) {
	r := c.victim()
	c.stop(r.Task)
	c.expectEnd(r, model.ReasonStopRequested)
	require.Equal(c.T, model.TaskBlocked, c.Task(r.Task).Status)
}

func interrupt(c *company) {
	r := c.victim()
	op := harness.Post[model.Operation](c, "/tasks/"+r.Task+"/start", fields{"onBusy": "interrupt"})
	c.written = append(c.written, write{"operations", "task_id", op.ID, r.Task})
	c.expectEnd(r, model.ReasonStopRequested)
	require.Equal(c.T, op.ID, *c.Task(r.Task).OperationID)
}

// resumeAtOnce stops a run as it starts, and has several clients resume its task, which must start one more.
func resumeAtOnce(c *company) {
	first := c.startSpare()
	c.dawdle(30 * time.Millisecond)
	c.stop(first.Task)
	c.expectEnd(first, model.ReasonStopRequested)
	var clients sync.WaitGroup
	var resumed atomic.Int32
	for range 4 {
		request := c.Request(http.MethodPost, "/tasks/"+first.Task+"/resume", nil)
		clients.Go(func() {
			if attempt(request, new(model.Task)) {
				resumed.Add(1)
			}
		})
	}
	clients.Wait()
	require.EqualValues(c.T, 4, resumed.Load())
	var later []run
	harness.Until(c.T, "the resumed task to be done", func() bool {
		done := c.count("tasks WHERE id = ? AND status = 'done'", first.Task) > 0
		later = c.runs("task_id = ? AND seq > ?", first.Task, first.Seq)
		for _, r := range later {
			c.finish(r)
		}
		return done
	})
	require.Len(c.T, later, 1)
}

type operation struct {
	ID, Task, Detail string
	Status           model.OperationStatus
	Stage            model.Stage
}

func (op operation) isOpen() bool {
	return op.Status == model.OperationRunning || op.Status == model.OperationStopping
}

func (c *company) operations(where string, args ...any) []operation {
	return query[operation](c, "SELECT id, task_id task, detail, status, stage FROM operations WHERE "+where, args...)
}

func (c *company) operation(id string) operation {
	return stored(c, "operation "+id, c.operations("id = ?", id))
}

// beginMerge accepts work that is on a branch, and returns its merge.
func (c *company) beginMerge() operation {
	var ready []task
	harness.Until(c.T, "work to merge", func() bool {
		ready = slices.DeleteFunc(c.idleTasks(model.TaskInReview), func(t task) bool { return c.count("worktrees WHERE id = ?", t.ID) == 0 })
		if len(ready) == 0 {
			c.employ(c.hasty[1])
		}
		return len(ready) > 0
	})
	c.accept(ready[0].ID)
	return stored(c, "the merge of "+ready[0].Key, c.operations("task_id = ? AND kind = 'merge' ORDER BY seq DESC", ready[0].ID))
}

// awaitStage returns when a merge has come to a stage, or has ended.
func (c *company) awaitStage(op operation, stage model.Stage) {
	order := []model.Stage{model.StageQueued, model.StageMerge, model.StageCheck, model.StageLand}
	// A stage is over in milliseconds, which harness.Until would sleep through.
	for deadline := time.Now().Add(harness.Patience); op.isOpen() && slices.Index(order, op.Stage) < slices.Index(order, stage); {
		require.True(c.T, time.Now().Before(deadline), "the merge is stuck: %+v", op)
		time.Sleep(3 * time.Millisecond)
		op = c.operation(op.ID)
	}
}

func (c *company) awaitOperation(op operation) operation {
	harness.Until(c.T, "the end of operation "+op.ID, func() bool { op = c.operation(op.ID); return !op.isOpen() })
	return op
}

// expectMerge requires that a merge which was acknowledged lands, or goes back to its agent with a conflict.
func (c *company) expectMerge(op operation) {
	if op = c.awaitOperation(op); op.Status != model.OperationCompleted && !c.lostItsLease(op) {
		require.Contains(c.T, op.Detail, conflict, "%+v", op)
	}
}

func (c *company) lostItsLease(op operation) bool {
	return c.count("runs WHERE operation_id = ? AND reason = ?", op.ID, model.ReasonLeaseLost) > 0
}

func merge(c *company) { c.expectMerge(c.beginMerge()) }

func stopMerge(c *company) {
	op := c.beginMerge()
	c.awaitStage(op, []model.Stage{model.StageMerge, model.StageCheck, model.StageLand}[c.dice.IntN(3)])
	c.stop(op.Task)
	// Whichever came first, the records and the branch must agree.
	op = c.awaitOperation(op)
	landed := c.git("log", "--format=%s", "--grep=^Merge "+c.Task(op.Task).Key+":", "main") != ""
	require.False(c.T, landed && op.Status != model.OperationCompleted, "the merge is on the branch, and its record is %+v", op)
}
