//go:build linux

package bench_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

var compared = []connectors.Autonomy{connectors.Auto, connectors.Sandboxed}

// sandboxCost measures the same runs with and without a sandbox.
func sandboxCost(b *testing.B, r *report) {
	for _, place := range []string{"a plain folder", "a shared repository", "a worktree"} {
		c := harness.Start(b).NewCompany()
		if place != "a plain folder" {
			c.Write("README.md", "A project.\n")
			harness.Git(b, c.Dir, "init")
			harness.Git(b, c.Dir, "add", ".")
			harness.Git(b, c.Dir, "commit", "-m", "Start")
		}
		if place == "a worktree" {
			harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": model.IsolationWorktree})
		}
		r.atMost("what a sandbox adds to a start, in "+place, addedToStart(b, c), 15)
	}

	const count = 4
	var private [2]figure
	for i, autonomy := range compared {
		c := harness.Start(b).NewCompany()
		var workers []int
		for range count {
			agent := c.Script("seq 1000; echo working; exec sleep 600", fields{"autonomy": autonomy, "workspaceId": c.AddWorkspace(harness.TempDir(b)).ID})
			workers = append(workers, *c.Said(c.Assign(agent).ID, "working").WorkerPID)
		}
		time.Sleep(settling)
		var processes []proctree.ID
		for _, worker := range workers {
			processes = append(processes, family(b, worker)...)
		}
		private[i] = inMB(privateMemory(processes...))
	}
	r.atMost("what a sandbox adds to a run's private memory", figure{value: (private[1].value - private[0].value) / count, unit: "MB"}, 3)
}

// addedToStart has two agents take turns, so that a busy moment slows both.
func addedToStart(b *testing.B, c *harness.Company) figure {
	var agents [2]model.Agent
	for i, autonomy := range compared {
		agents[i] = c.Hire(fields{"command": []string{"date", "+%s%N"}, "autonomy": autonomy})
	}
	var samples [2][]time.Duration
	for range 31 {
		for i, agent := range agents {
			assigned := time.Now()
			task := c.Assign(agent)
			// Asking sooner would take a core from what is measured.
			time.Sleep(150 * time.Millisecond)
			started, err := strconv.ParseInt(c.Settled(task.ID, model.TaskDone).Result, 10, 64)
			require.NoError(b, err)
			samples[i] = append(samples[i], time.Unix(0, started).Sub(assigned))
		}
	}
	return figure{value: middle(samples[1]).value - middle(samples[0]).value, unit: "ms"}
}
