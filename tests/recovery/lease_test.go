//go:build unix

package recovery_test

import (
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

const lease = 3 * time.Second

func TestFrozenWorkerLosesItsLease(t *testing.T) {
	c := start(t, "AGENTCO_LEASE_TTL="+lease.String())
	task := c.Assign(c.Script(`echo $$ > pid; echo working; ` + gate + `echo late; sleep 600`))
	live := c.Said(task.ID, "working")
	worker, agent := harness.Process(t, *live.WorkerPID), processIn(c, "pid")
	next := c.Assign(c.Script("true"))

	worker.Signal(syscall.SIGSTOP)
	c.Write("go", "")
	run := c.Settled(task.ID, model.TaskBlocked)
	worker.Signal(syscall.SIGCONT)

	requireEnded(t, run, model.RunInterrupted, model.ReasonLeaseLost)
	require.False(t, worker.Alive() || agent.Alive())
	c.Settled(next.ID, model.TaskDone)
	require.Equal(t, []string{"working"}, c.Texts(run.ID))
	handoffOf(t, run)
}

// Freezing every process is what a laptop's sleep does: the clocks go on and nobody runs.
func TestSleepExpiresNothing(t *testing.T) {
	c := start(t, "AGENTCO_LEASE_TTL="+lease.String(), "AGENTCO_ORPHAN_GRACE="+lease.String())
	task := c.Assign(c.Script(`echo working; until [ -e go ]; do echo tick; sleep 0.1; done`, fields{"idleLimitSeconds": lease.Seconds()}))
	run := c.Said(task.ID, "working")
	everyone := append(harness.Processes(t, run.ID), harness.Process(t, c.PID()))
	for _, id := range everyone {
		id.Signal(syscall.SIGSTOP)
	}
	time.Sleep(2 * lease)
	for _, id := range everyone {
		id.Signal(syscall.SIGCONT)
	}
	ticks := len(c.Texts(run.ID))
	harness.Until(t, "the run to go on", func() bool { return c.Said(task.ID, "working").Live() && len(c.Texts(run.ID)) > ticks+10 })
	c.Write("go", "")
	require.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
}

func TestLockedDatabaseCostsNoLeaseAndNoOutput(t *testing.T) {
	c := start(t, "AGENTCO_LEASE_TTL="+lease.String(), "AGENTCO_ORPHAN_GRACE="+lease.String())
	task := c.Assign(c.Script(`n=0; until [ -e go ]; do n=$((n+1)); echo $n; sleep 0.05; done`))
	run := c.Said(task.ID, "1")

	other, err := sql.Open("sqlite", "file:"+c.Home.Path(sqlite.FileName)+"?_txlock=immediate&_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	defer other.Close()
	lock, err := other.Begin()
	require.NoError(t, err)
	for began := time.Now(); time.Since(began) < 2*lease; {
		require.Equal(t, http.StatusServiceUnavailable, c.Do(http.MethodPost, "/companies", fields{"name": "Other"}).Status)
	}
	require.NoError(t, lock.Rollback())

	c.Write("go", "")
	require.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
	texts := c.Texts(run.ID)
	require.Equal(t, numbers(1, len(texts)), texts)
}

func TestFolderExcludesItsLinksParentsAndChildren(t *testing.T) {
	c := start(t)
	middle := filepath.Join(c.Dir, "a")
	link := filepath.Join(harness.TempDir(t), "link")
	for _, dir := range []string{filepath.Join(middle, "b"), middle + "-sibling"} {
		require.NoError(t, os.MkdirAll(dir, 0o700))
	}
	require.NoError(t, os.Symlink(middle, link))
	in := func(company *harness.Company, dir, script string) model.Task {
		return company.Assign(company.Script(script, fields{"workspaceId": company.AddWorkspace(dir).ID}))
	}
	holder := in(c, middle, "echo working; "+gate)
	c.Said(holder.ID, "working")

	var waiting []model.Task
	for _, dir := range []string{c.Dir, middle, link, filepath.Join(middle, "b")} {
		waiting = append(waiting, in(c, dir, "true"))
	}
	waiting = append(waiting, in(c.NewCompany(), middle, "true"))
	c.Settled(in(c, middle+"-sibling", "true").ID, model.TaskDone)
	for _, task := range waiting {
		require.Equal(t, &model.Waiting{For: model.WaitFolder, Text: "The folder is held by Ada for ACME-1."}, c.Task(task.ID).Waiting)
	}

	c.Write("a/go", "")
	for _, task := range waiting {
		c.Settled(task.ID, model.TaskDone)
	}
}

func TestTwentyResumesAtOnceStartOneProcess(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script(`echo x >> starts; echo working; ` + gate))
	c.Said(task.ID, "working")
	stop(c, task)

	var all sync.WaitGroup
	for range 20 {
		all.Go(func() { assert.Equal(t, http.StatusOK, c.Do(http.MethodPost, "/tasks/"+task.ID+"/resume", nil).Status) })
	}
	all.Wait()
	c.Said(task.ID, "working")
	c.Write("go", "")
	c.Settled(task.ID, model.TaskDone)
	require.Equal(t, 2, strings.Count(c.Read("starts"), "x"))
}
