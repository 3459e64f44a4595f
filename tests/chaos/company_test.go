//go:build linux

package chaos_test

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

type fields = harness.Fields

// company is the app under test, and all that the test knows of it.
type company struct {
	*harness.Company
	root, repository string
	records          *sqlx.DB
	dice             *mathrand.Rand

	// A steady agent works until it is told to finish, so it is there to be hit. A hasty one
	// is done in a moment. The spare is steady, and has work only when a fault needs a new run.
	steady, hasty []model.Agent
	spare         model.Agent
	// command is the agents' program as a shell command that is done in a moment.
	command string

	// excuses has the reasons, other than success, for which the test has made each run end.
	excuses map[string][]model.Reason
	// ended has the runs that have been checked. Those up to settledSeq are all in it.
	ended      map[string]run
	settledSeq int64
	// written has the writes that the app acknowledged, and verified how many of them have been read back.
	written  []write
	verified int
}

// write is a record that the app said it had stored.
type write struct{ table, column, id, value string }

// usualLease is the product's default. Only freezeWorker gives runs a shorter one.
const usualLease = 30 * time.Second

// found starts an app whose agents compete for one folder under two names, for
// nested folders, and for a repository with its worktrees.
func found(t *testing.T, root string) *company {
	c := &company{root: root, excuses: map[string][]model.Reason{}, ended: map[string]run{}}
	folder := func(path string) string {
		path = filepath.Join(root, path)
		require.NoError(t, os.MkdirAll(path, 0o700))
		return path
	}
	folder("ledger")
	require.NoError(t, syscall.Mkfifo(filepath.Join(root, "silence"), 0o600))
	t.Cleanup(func() { c.endStrays(t) })
	app := harness.New(t, home.Variable+"="+filepath.Join(root, "data"), "AGENTCO_STOP_GRACE=50ms", "AGENTCO_MAX_RUNS=16")
	app.Home = home.Dir(filepath.Join(root, "data"))
	c.Company = &harness.Company{App: app}
	t.Cleanup(func() { require.NoError(t, os.WriteFile(filepath.Join(root, "log"), []byte(app.Log()), 0o600)) })
	c.start()
	c.ID = harness.Post[model.Company](c, "/companies", fields{"name": "Acme"}).ID
	c.openRecords()

	c.repository = folder("folders/repository")
	require.NoError(t, os.WriteFile(filepath.Join(c.repository, ".gitignore"), []byte("Rae-*\nsed*\n"), 0o600))
	c.git("init", "-b", "main")
	c.git("add", ".")
	c.git("commit", "-m", "Begin")
	alias := filepath.Join(root, "alias")
	require.NoError(t, os.Symlink(folder("folders/shared"), alias))

	script, err := filepath.Abs("testdata/agent.sh")
	require.NoError(t, err)
	flock, err := exec.LookPath("flock")
	require.NoError(t, err)
	c.command = "bash '" + strings.Join([]string{script, root, flock, "command", "6"}, "' '") + "'"
	// This is what an agent needs to bear witness from a sandbox.
	witness := fields{"read": []string{script, folder("folders")}, "write": []string{folder("ledger"), filepath.Join(root, "silence"), filepath.Join(root, "complaints")}}
	require.NoError(t, os.WriteFile(filepath.Join(root, "complaints"), nil, 0o600))
	go c.linkJournals(t.Context())
	hire := func(name, lines string, workspace model.Workspace, autoResume bool) model.Agent {
		autonomy := connectors.Auto
		if slices.Contains([]string{"Ada", "Dev", "Finn", "Quinn", "Zed"}, name) {
			autonomy = connectors.Sandboxed
			harness.Patch[model.Workspace](c, "/workspaces/"+workspace.ID, fields{"sandbox": witness})
		}
		return c.Hire(fields{
			"autonomy": autonomy, "name": name, "connectorId": "process", "workspaceId": workspace.ID, "autoResume": autoResume,
			"command": []string{"bash", script, root, flock, name, lines},
		})
	}
	// A check that is the same as a criterion would be skipped, and no fault could meet it.
	worktrees := harness.Post[model.Workspace](c, c.Path("workspaces"),
		fields{"name": "worktrees", "localPath": c.repository, "isolation": "worktree", "checkCommand": c.command + " check"})
	c.steady = []model.Agent{
		hire("Ada", "0", c.AddWorkspace(folder("folders/shared")), false),
		hire("Ben", "0", c.AddWorkspace(alias), true),
		hire("Cleo", "0", c.AddWorkspace(folder("folders/outer")), false),
		hire("Dev", "0", c.AddWorkspace(folder("folders/outer/left")), true),
		hire("Eve", "0", c.AddWorkspace(folder("folders/outer/right/deep")), false),
		hire("Finn", "0", worktrees, false),
	}
	c.hasty = []model.Agent{hire("Pia", "12", worktrees, false), hire("Quinn", "3", worktrees, true), hire("Rae", "30", c.AddWorkspace(c.repository), false)}
	c.spare = hire("Zed", "0", c.AddWorkspace(folder("folders/spare")), false)
	return c
}

// endStrays ends what a broken app has left of its runs.
func (c *company) endStrays(t *testing.T) {
	ledgers, _ := os.ReadDir(filepath.Join(c.root, "ledger"))
	for _, ledger := range ledgers {
		if id := ledger.Name(); !strings.Contains(id, ".") && c.hasProcesses(id) {
			require.NoError(t, proctree.New(id).End(context.Background(), 0))
		}
	}
}

// start starts the app, and returns when it answers.
func (c *company) start() {
	c.Start()
	harness.Until(c.T, "the app to answer", func() bool { return c.Do(http.MethodGet, "/companies", nil).Status == http.StatusOK })
}

func (c *company) git(args ...string) string {
	return strings.TrimSpace(harness.Git(c.T, c.repository, args...))
}

func (c *company) chance(oneIn int) bool { return c.dice.IntN(oneIn) == 0 }

// dawdle lets a random time pass, so that faults meet the app at every point of its work.
func (c *company) dawdle(most time.Duration) {
	time.Sleep(time.Duration(c.dice.Int64N(int64(most))))
}

// stir sets things going that the next fault will find half done: runs that end and begin, reviews and merges.
func (c *company) stir() {
	if working := c.working(); len(working) > 0 && c.chance(2) {
		c.finish(working[c.dice.IntN(len(working))])
	}
	for _, task := range c.idleTasks(model.TaskInReview) {
		if c.chance(2) {
			c.accept(task.ID)
		}
	}
	for _, agent := range c.hasty {
		if c.chance(12) {
			c.employ(agent)
		}
	}
	c.employSteady()
	c.dawdle(40 * time.Millisecond)
}

func (c *company) employSteady() {
	for _, agent := range c.steady {
		c.employ(agent)
	}
}

// employ sees to it that an agent has work, and returns that task.
func (c *company) employ(agent model.Agent) (taskID string) {
	open := query[task](c, "SELECT id, key, status FROM tasks WHERE status IN ('todo', 'in_progress', 'blocked') AND +assignee_agent_id = ? ORDER BY status = 'blocked', seq", agent.ID)
	switch {
	case len(open) == 0:
		return c.assign(agent)
	case open[0].Status == model.TaskBlocked:
		harness.Post[model.Task](c, "/tasks/"+open[0].ID+"/resume", nil)
	}
	return open[0].ID
}

func (c *company) assign(agent model.Agent) (taskID string) {
	task := fields{"title": "Work " + rand.Text()}
	if agent.ID != c.spare.ID && c.chance(4) {
		task["criteria"] = []fields{{"command": c.command}}
	}
	created := c.Assign(agent, task)
	c.written = append(c.written, write{"tasks", "title", created.ID, created.Title})
	return created.ID
}

func (c *company) accept(taskID string) {
	harness.Post[model.Task](c, "/tasks/"+taskID+"/accept?wait=0", nil)
}

// finish tells an agent to end well.
func (c *company) finish(r run) {
	require.NoError(c.T, os.WriteFile(c.ledgerPath(r.ID)+".finish", nil, 0o600))
}

// working returns the runs of steady agents that are printing, and will go on unless a fault hits them.
func (c *company) working() []run {
	return slices.DeleteFunc(c.runs("status = 'running' AND ended_at IS NULL AND step = 'work' ORDER BY agent_name"), func(r run) bool {
		_, told := os.Stat(c.ledgerPath(r.ID) + ".finish")
		isSteady := slices.ContainsFunc(c.steady, func(agent model.Agent) bool { return agent.Name == r.Agent })
		return !isSteady || told == nil || r.hasShortLease() || len(c.excuses[r.ID]) > 0 || c.ledger(r.ID).printed == 0
	})
}

// victims returns count different runs that are working.
func (c *company) victims(count int) (working []run) {
	harness.Until(c.T, "agents to be at work", func() bool {
		if working = c.working(); len(working) >= count {
			return true
		}
		// A run with a short lease is no victim, and may hold the folder of one that is.
		for _, r := range c.runs("ended_at IS NULL AND lease_ttl_ms < ?", usualLease.Milliseconds()) {
			c.finish(r)
		}
		c.employSteady()
		return false
	})
	c.dice.Shuffle(len(working), func(i, j int) { working[i], working[j] = working[j], working[i] })
	return working[:count]
}

func (c *company) victim() run { return c.victims(1)[0] }

// excuse allows a run to end for a reason.
func (c *company) excuse(runID string, reason model.Reason) {
	c.excuses[runID] = append(c.excuses[runID], reason)
}

// expectEnd waits for the end of a run that a fault has hit, and requires its reason.
func (c *company) expectEnd(r run, reason model.Reason) {
	c.T.Helper()
	c.excuse(r.ID, reason)
	r = c.awaitEnd(r.ID)
	require.Equal(c.T, reason, r.Reason, "the run %s of %s: %s", r.ID, r.Agent, r.Detail)
}

func (c *company) awaitEnd(runID string) (r run) {
	c.T.Helper()
	harness.Until(c.T, "the end of run "+runID, func() bool { r = c.run(runID); return r.EndedAt != "" })
	return r
}

// windDown takes every task to done, which shows that no fault has left one stuck.
func (c *company) windDown() {
	harness.Until(c.T, "every task to be done", func() bool {
		for _, r := range c.runs("ended_at IS NULL") {
			c.finish(r)
		}
		for _, task := range c.idleTasks(model.TaskBlocked) {
			harness.Post[model.Task](c, "/tasks/"+task.ID+"/resume", nil)
		}
		for _, task := range c.idleTasks(model.TaskInReview) {
			c.accept(task.ID)
		}
		c.checkEndedRuns()
		return c.count("tasks WHERE status <> 'done'") == 0
	})
}
