//go:build linux

package chaos_test

import (
	"os"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// freeze returns once the kernel has stopped a live process.
func (c *company) freeze(pid int) (thaw func()) {
	id := harness.Process(c.T, pid)
	id.Signal(syscall.SIGSTOP)
	harness.Until(c.T, "a process to freeze", func() bool { return isFrozen(pid) })
	return func() {
		require.True(c.T, isFrozen(pid), "process %d did not stay frozen", pid)
		id.Signal(syscall.SIGCONT)
	}
}

// expectLife waits until a run has stored a line that it has yet to print.
func (c *company) expectLife(r run) {
	printed := c.ledger(r.ID).printed
	harness.Until(c.T, "run "+r.ID+" to go on", func() bool {
		require.Empty(c.T, c.run(r.ID).EndedAt, "run %s did not survive: %s", r.ID, c.run(r.ID).Detail)
		return len(c.storedLines(r.ID)) > printed+1
	})
}

func killAgent(c *company) {
	r := c.victim()
	harness.Kill(c.T, c.agentPID(r.ID))
	c.expectEnd(r, model.ReasonProcessLost)
}

func killWorker(c *company) {
	r := c.victim()
	harness.Kill(c.T, r.Worker)
	c.expectEnd(r, model.ReasonProcessLost)
}

func terminateWorker(c *company) {
	r := c.victim()
	harness.Process(c.T, r.Worker).Signal(syscall.SIGTERM)
	c.expectEnd(r, model.ReasonProcessLost)
}

// killWorkers kills the workers of all runs, whatever they are at.
func (c *company) killWorkers() {
	workers := c.workers()
	for runID, worker := range workers {
		c.excuse(runID, model.ReasonProcessLost)
		worker.Signal(os.Kill)
	}
	for _, worker := range workers {
		proctree.Wait(c.T.Context(), worker)
	}
}

func killEveryWorker(c *company) {
	victims := c.victims(2)
	c.killWorkers()
	for _, r := range victims {
		c.expectEnd(r, model.ReasonProcessLost)
	}
}

// startSpare has the spare agent start a run, and returns it once it is stored.
func (c *company) startSpare() run {
	last := query[int64](c, "SELECT coalesce(max(seq), 0) FROM runs")[0]
	taskID := c.employ(c.spare)
	var started []run
	harness.Until(c.T, "a run of the spare agent", func() bool {
		started = c.runs("task_id = ? AND seq > ?", taskID, last)
		return len(started) > 0
	})
	return started[0]
}

func killStartingWorker(c *company) {
	r := c.startSpare()
	var worker proctree.ID
	harness.Until(c.T, "a worker", func() (up bool) { worker, up = c.workers()[r.ID]; return up })
	harness.Kill(c.T, worker.PID)
	// It is interrupted if its agent may have begun, and otherwise gets another worker.
	c.excuse(r.ID, model.ReasonProcessLost)
	c.finish(r)
	c.awaitEnd(r.ID)
}

func stallAgent(c *company) {
	r := c.victim()
	thaw := c.freeze(c.agentPID(r.ID))
	c.dawdle(200 * time.Millisecond)
	thaw()
	c.expectLife(r)
}

func stallWorker(c *company) {
	r := c.victim()
	thaw := c.freeze(r.Worker)
	c.dawdle(200 * time.Millisecond)
	thaw()
	c.expectLife(r)
}

// freezeWorker gives its victim a short lease, so that no other run's life depends on the machine's speed.
func freezeWorker(c *company) {
	setLease := func(lease time.Duration) { harness.Patch[any](c, "/settings", fields{"leaseTtl": lease.String()}) }
	for frozen, lease := false, 400*time.Millisecond; !frozen; lease *= 2 {
		require.Less(c.T, lease, usualLease, "workers lose their leases without being frozen")
		setLease(lease)
		r := c.startSpare()
		setLease(usualLease)
		harness.Until(c.T, "the spare agent to print", func() bool {
			r = c.run(r.ID)
			return r.EndedAt != "" || r.Worker != 0 && c.ledger(r.ID).printed > 0
		})
		worker := c.workers()[r.ID]
		worker.Signal(syscall.SIGSTOP)
		// On a slow machine the lease can run out by itself.
		harness.Until(c.T, "the worker to freeze", func() bool { frozen = isFrozen(worker.PID); return frozen || !worker.Alive() })
		c.awaitEnd(r.ID)
		if frozen {
			c.expectEnd(r, model.ReasonLeaseLost)
		}
	}
}

func stopFrozenAgent(c *company) {
	r := c.victim()
	c.freeze(c.agentPID(r.ID))
	c.stop(r.Task)
	c.expectEnd(r, model.ReasonStopRequested)
}
