//go:build linux

package chaos_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const (
	conflict     = "its branch conflicts with main"
	handoffTitle = "# Session Handoff"
)

// check follows every fault. The company is not halted for it.
func (c *company) check() {
	complaints, _ := os.ReadFile(filepath.Join(c.root, "complaints"))
	require.Empty(c.T, string(complaints), "two writers in a folder")
	c.checkLiveRuns()
	c.checkEndedRuns()
	c.checkLocks()
	c.checkNothingStalls()
	c.checkWrites(c.written[c.verified:])
	c.verified = len(c.written)
	require.Empty(c.T, c.operations("status = 'failed' AND instr(detail, ?) = 0", conflict), "an operation failed, and not for a conflict")
}

// checkLiveRuns requires that each run on record as running has a worker whose output is being stored, or soon ends.
func (c *company) checkLiveRuns() {
	live, workers := c.runs("ended_at IS NULL AND status = 'running'"), c.workers()
	printed := map[string]int{}
	for _, r := range live {
		printed[r.ID] = c.ledger(r.ID).printed
	}
	for _, r := range live {
		harness.Until(c.T, "run "+r.ID+" to be stored or ended", func() bool {
			lines := c.storedLines(r.ID)
			c.requireNumbered(r, lines)
			return workers[r.ID].Alive() && len(lines) >= printed[r.ID] || c.run(r.ID).EndedAt != ""
		})
	}
}

func (c *company) requireNumbered(r run, lines []string) {
	for i, line := range lines {
		if line != strconv.Itoa(i+1) {
			require.Fail(c.T, "a line is lost or doubled", "line %d of run %s is %q", i+1, r.ID, line)
		}
	}
}

// checkEndedRuns checks the runs that have ended since the last call.
func (c *company) checkEndedRuns() {
	recent := c.runs("seq > ? ORDER BY seq", c.settledSeq)
	workers, allEnded := c.workers(), true
	for _, r := range recent {
		if allEnded = allEnded && r.EndedAt != ""; allEnded {
			c.settledSeq = r.Seq
		}
		if r.hasShortLease() {
			c.excuse(r.ID, model.ReasonLeaseLost)
		}
		if _, checked := c.ended[r.ID]; checked || r.EndedAt == "" {
			continue
		}
		c.ended[r.ID] = r
		require.False(c.T, c.hasProcesses(r.ID), "a process is left over from %+v", r)
		require.NotContains(c.T, workers, r.ID, "a worker is left over")
		c.checkEnding(r)
		c.checkLines(r)
		c.checkHandoff(r)
	}
}

func (c *company) checkEnding(r run) {
	ledger := c.ledger(r.ID)
	require.LessOrEqual(c.T, ledger.starts, 1, "the agent was started twice: %+v", r)
	require.False(c.T, ledger.starts > 0 && r.StartedAt == "", "the agent ran, and is on record as never started: %+v", r)
	switch {
	case r.Reason == "" && r.Step == model.StepCheck && r.StartedAt == "":
		earlier := c.runs("task_id = ? AND step = 'check' AND status = 'succeeded' AND seq < ?", r.Task, r.Seq)
		require.True(c.T, slices.ContainsFunc(earlier, func(e run) bool { return c.ledger(e.ID).done }), "a check was skipped that had never passed: %+v", r)
	case r.Reason == "":
		require.True(c.T, ledger.done, "the agent did not finish, and is on record as a success: %+v", r)
	default:
		require.Contains(c.T, c.excuses[r.ID], r.Reason, "no fault accounts for the end of %+v", r)
	}
	types := query[string](c, "SELECT type FROM events WHERE run_id = ? ORDER BY id", r.ID)
	require.Equal(c.T, len(types)-1, slices.Index(types, "run.ended"), "a run must end once, with its last event: %+v", r)
}

func (c *company) checkLines(r run) {
	lines, printed := c.storedLines(r.ID), c.ledger(r.ID).printed
	c.requireNumbered(r, lines)
	journalled, complete := c.journal(r.ID)
	require.Len(c.T, lines, journalled, "the transcript differs from the journal of %+v", r)
	require.LessOrEqual(c.T, len(lines), printed+1, "there are lines that the agent never printed in %+v", r)
	// A worker that is killed takes with it what it had not yet read.
	if complete {
		require.GreaterOrEqual(c.T, len(lines), printed, "lines are lost from %+v", r)
	}
}

// checkHandoff requires a handoff of a run that was cut short, and that the run after such a one was given it once.
func (c *company) checkHandoff(r run) {
	if r.Status == model.RunInterrupted || r.Step == model.StepWork && r.Reason != "" {
		path := harness.Get[model.Run](c, "/runs/"+r.ID).HandoffPath
		require.NotNil(c.T, path, "there is no handoff of %+v", r)
		text, err := os.ReadFile(*path)
		require.NoError(c.T, err)
		require.True(c.T, strings.HasPrefix(string(text), handoffTitle+"\n") && strings.Contains(string(text), "\nSession stats:"), "%s is not whole", *path)
		require.Equal(c.T, []string{string(text)}, query[string](c, "SELECT handoff FROM runs WHERE id = ?", r.ID))
	}
	before := c.runs("task_id = ? AND step = 'work' AND seq < ? ORDER BY seq DESC LIMIT 1", r.Task, r.Seq)
	if r.Step == model.StepWork && len(before) > 0 && before[0].Reason != "" && c.ledger(r.ID).printed > 0 {
		prompt, err := os.ReadFile(c.ledgerPath(r.ID) + ".prompt")
		require.NoError(c.T, err)
		// A worker that dies as it writes the prompt leaves its agent a part.
		if _, complete := c.journal(r.ID); complete {
			require.Equal(c.T, 1, strings.Count(string(prompt), handoffTitle), "handoffs in the prompt of %+v", r)
		}
	}
}

func (c *company) checkLocks() {
	require.Empty(c.T, query[string](c, `
		SELECT 'the lock on ' || resource || ' is left over from ' || label FROM leases l WHERE holder NOT LIKE 'reservation-%'
			AND NOT EXISTS (SELECT 1 FROM runs WHERE id = l.holder AND ended_at IS NULL)
			AND NOT EXISTS (SELECT 1 FROM operations WHERE id = l.holder AND status IN ('running', 'stopping'))
		UNION ALL
		SELECT a.label || ' and ' || b.label || ' both hold ' || b.resource FROM leases a JOIN leases b ON a.token <> b.token AND instr(b.resource, a.resource) = 1
		UNION ALL
		SELECT 'run ' || id || ' does not hold its folder' FROM runs r WHERE ended_at IS NULL
			AND NOT EXISTS (SELECT 1 FROM leases WHERE holder = r.id AND resource = 'folder:' || r.folder || '/')
		UNION ALL
		SELECT key || ' is in progress with no run' FROM tasks t WHERE status = 'in_progress'
			AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = t.id AND ended_at IS NULL)`))
}

func (c *company) checkWrites(writes []write) {
	for _, w := range writes {
		require.Equal(c.T, []string{w.value}, query[string](c, "SELECT "+w.column+" FROM "+w.table+" WHERE id = ?", w.id), "an acknowledged write is lost: %+v", w)
	}
}

// checkAtRest follows windDown. It looks again at all that was checked before, and at what is left on disk.
func (c *company) checkAtRest() {
	harness.Until(c.T, "locks and worktrees to be cleared away", func() bool {
		require.Empty(c.T, query[string](c, "SELECT task_key || ': ' || kept FROM worktrees WHERE kept <> ''"), "the worktree of a merged task is kept")
		return c.count("leases")+c.count("worktrees WHERE NOT removed") == 0
	})
	for _, dir := range []string{c.Home.Path("runs"), c.Home.Path("worktrees"), c.Home.Path("throwaways"), c.Home.Path("repositories")} {
		harness.Until(c.T, dir+" to be empty", func() bool { left, _ := os.ReadDir(dir); return len(left) == 0 })
	}
	c.check()
	c.checkWrites(c.written)
	handoffs, err := filepath.Glob(c.Home.Path("handoffs") + "/*.md")
	require.NoError(c.T, err)
	require.Len(c.T, handoffs, c.count("runs WHERE handoff IS NOT NULL"))
	for _, r := range c.runs("true") {
		require.Equal(c.T, c.ended[r.ID], r, "a run has changed since its end")
		c.checkEnding(r)
		c.checkLines(r)
	}
	c.checkRepository()
	c.RequireHealthy()
}

// checkRepository requires that main has the work of every run in a worktree, from one merge for each task.
func (c *company) checkRepository() {
	require.Empty(c.T, c.git("status", "--porcelain"))
	require.Equal(c.T, "* main", c.git("branch"))
	c.git("fsck", "--no-dangling")
	require.NoError(c.T, filepath.WalkDir(filepath.Join(c.repository, ".git"), func(path string, _ fs.DirEntry, err error) error {
		require.NotEqual(c.T, ".lock", filepath.Ext(path), "a lock of git's is left over: %s", path)
		return err
	}))
	merged := c.git("grep", "-h", "", "main")
	require.NotContains(c.T, merged, "<<<<<<<")
	for _, r := range c.runs("step = 'work' AND origin <> '' AND folder <> origin") {
		require.False(c.T, c.ledger(r.ID).printed > 0 && !strings.Contains(merged, r.ID), "main lacks the work of %+v", r)
	}
	merges := strings.Split(c.git("log", "--first-parent", "--format=%s", "main"), "\n")
	slices.Sort(merges)
	require.Equal(c.T, merges, slices.Compact(slices.Clone(merges)), "a task was merged twice")
}

func (c *company) totals() map[string]int {
	totals := map[string]int{
		"lines stored":        c.count("events WHERE type = 'text'"),
		"writes acknowledged": len(c.written),
		"handoffs":            c.count("runs WHERE handoff IS NOT NULL"),
		"merges landed":       c.count("worktrees WHERE merge_commit <> merge_onto"),
		"merges in conflict":  c.count("operations WHERE instr(detail, ?)", conflict),
		"runs queued again":   c.count("runs WHERE attempt > 1"),
	}
	for _, r := range c.ended {
		totals["runs "+string(r.Status)]++
	}
	return totals
}
