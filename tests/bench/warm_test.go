//go:build linux

package bench_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func awaitWarmFolders(b *testing.B, c *harness.Company) {
	harness.Until(b, "the folders to be parked", func() bool {
		worktrees, _ := os.ReadDir(c.Home.Path("worktrees"))
		throwaways, _ := os.ReadDir(c.Home.Path("throwaways"))
		return len(worktrees)+len(throwaways) == 0
	})
	// The person reads the result.
	time.Sleep(time.Second)
}

// setUps takes tasks with a criterion from assigned to merged, with a set-up and a check of three seconds each.
func setUps(b *testing.B, r *report) {
	log := filepath.Join(b.TempDir(), "set-ups")
	c := harness.Start(b, "LOG="+log).NewCompany()
	c.Write("lock", "1\n")
	c.Write(".gitignore", "deps\n")
	harness.Git(b, c.Dir, "init", "--quiet", "--initial-branch=main")
	harness.Git(b, c.Dir, "add", ".")
	harness.Git(b, c.Dir, "commit", "--quiet", "--message", "First")
	harness.Patch[fields](c, "/companies/"+c.ID, fields{"autoAccept": true})
	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID,
		fields{"isolation": "worktree", "setupCommand": `sleep 3; mkdir deps; cp lock deps; echo >> "$LOG"`, "checkCommand": "sleep 3; test -e deps/lock"})
	agent := c.Script(`touch "$AGENTCO_TASK_ID"`)
	work := func() time.Duration {
		defer awaitWarmFolders(b, c)
		return timed(func() {
			task := c.Assign(agent, fields{"criteria": []fields{{"command": "test -e deps/lock"}}})
			harness.Until(b, "the merge", func() bool { return c.Task(task.ID).Status == model.TaskDone })
		})
	}
	r.note("a first task, from assigned to merged", middle([]time.Duration{work()}))
	text, err := os.ReadFile(log)
	require.NoError(b, err)
	r.atMost("its set-ups", figure{value: float64(strings.Count(string(text), "\n"))}, 2)

	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID, fields{"setupInputs": []string{"lock"}})
	work()
	later := median(5, work)
	r.note("a later task with `setupInputs`", later)
	r.atMost("that over its check", figure{value: later.value / 3000}, 1.3)
}

// startFromWarmFolder compares the start of a task in a large repository with making a worktree by hand.
func startFromWarmFolder(b *testing.B, r *report) {
	c := harness.Start(b).NewCompany()
	largeRepository(b, c.Dir)
	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree"})
	agent := c.Hire(fields{"command": []string{"date", "+%s%N"}})
	start := func() time.Duration {
		defer awaitWarmFolders(b, c)
		assigned := time.Now()
		started, err := strconv.ParseInt(c.Settled(c.Assign(agent).ID, model.TaskDone).Result, 10, 64)
		require.NoError(b, err)
		return time.Unix(0, started).Sub(assigned)
	}
	cold := start()
	var warm, bare []time.Duration
	for range 5 {
		warm = append(warm, start())
		folder := filepath.Join(b.TempDir(), "worktree")
		bare = append(bare, timed(func() { harness.Git(b, c.Dir, "worktree", "add", "--quiet", "--detach", folder) }))
	}
	r.note("20,000 files: a bare `git worktree add`", middle(bare))
	r.note("20,000 files: assigned to the agent's start, for a first task", middle([]time.Duration{cold}))
	r.note("20,000 files: the same from a warm folder", middle(warm))
	r.atMost("that over `git worktree add`", figure{value: middle(warm).value / middle(bare).value}, 0.5)
}
