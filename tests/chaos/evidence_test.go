//go:build linux

package chaos_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// openRecords opens the database read-only, with none of the product's code.
func (c *company) openRecords() {
	records, err := sqlx.Open("sqlite", fmt.Sprintf("file:%s?mode=ro&_pragma=busy_timeout(%d)", c.Home.Path(sqlite.FileName), harness.Patience.Milliseconds()))
	require.NoError(c.T, err)
	c.records = records
	c.T.Cleanup(func() { require.NoError(c.T, records.Close()) })
}

// leaveRecords closes the connection until its next use. While one is open, a new app need not recover SQLite's log.
func (c *company) leaveRecords() {
	c.records.SetMaxIdleConns(0)
	c.records.SetMaxIdleConns(1)
}

func query[T any](c *company, sql string, args ...any) (rows []T) {
	c.T.Helper()
	require.NoError(c.T, c.records.Select(&rows, sql, args...), sql)
	return rows
}

func (c *company) count(from string, args ...any) int {
	c.T.Helper()
	return query[int](c, "SELECT count(*) FROM "+from, args...)[0]
}

type run struct {
	Seq                        int64
	ID, Task, Agent, Folder    string
	Step                       model.Step
	Status                     model.RunStatus
	Reason                     model.Reason
	Detail, StartedAt, EndedAt string
	Worker, Lease              int
}

func (r run) hasShortLease() bool { return int64(r.Lease) < usualLease.Milliseconds() }

func (c *company) runs(where string, args ...any) []run {
	c.T.Helper()
	return query[run](c, `SELECT seq, id, task_id task, agent_name agent, folder, step, status, coalesce(reason, '') reason, detail,
		coalesce(started_at, '') startedat, coalesce(ended_at, '') endedat, coalesce(worker_pid, 0) worker, lease_ttl_ms lease FROM runs WHERE `+where, args...)
}

func (c *company) run(id string) run { return stored(c, "run "+id, c.runs("id = ?", id)) }

// stored returns the first of some records, of which the app has shown or acknowledged one.
func stored[T any](c *company, what string, records []T) T {
	c.T.Helper()
	require.NotEmpty(c.T, records, "an acknowledged write is lost: %s", what)
	return records[0]
}

type task struct {
	ID, Key string
	Status  model.TaskStatus
}

// idleTasks returns the tasks of a status that wait for the person.
func (c *company) idleTasks(status model.TaskStatus) []task {
	return query[task](c, `SELECT id, key, status FROM tasks t WHERE status = ?
		AND NOT EXISTS (SELECT 1 FROM operations WHERE task_id = t.id AND status IN ('running', 'stopping')) ORDER BY seq`, status)
}

func (c *company) storedLines(runID string) []string {
	return query[string](c, "SELECT text FROM events WHERE run_id = ? AND type = 'text' ORDER BY id", runID)
}

// ledger is what an agent wrote down of its own run. It notes a line after it has printed it.
type ledger struct {
	starts, pid, printed int
	done                 bool
}

func (c *company) ledgerPath(runID string) string { return filepath.Join(c.root, "ledger", runID) }

func (c *company) ledger(runID string) (l ledger) {
	text, _ := os.ReadFile(c.ledgerPath(runID))
	for line := range strings.Lines(string(text)) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "start":
			l.starts++
			l.pid, _ = strconv.Atoi(rest)
		case "done":
			l.done = true
		default:
			l.printed++
		}
	}
	return l
}

// agentPID returns the process of a run's agent. In a sandbox it knows itself by another number.
func (c *company) agentPID(runID string) int {
	own := "\t" + strconv.Itoa(c.ledger(runID).pid) + "\nNSpgid:"
	for _, process := range harness.Processes(c.T, runID) {
		if status, _ := os.ReadFile("/proc/" + strconv.Itoa(process.PID) + "/status"); strings.Contains(string(status), own) {
			return process.PID
		}
	}
	require.FailNow(c.T, "run "+runID+" has no agent")
	return 0
}

// linkJournals keeps the journals of the agents in sandboxes, until the test ends.
func (c *company) linkJournals(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		folders, _ := filepath.Glob(c.Home.Path("runs/*/sandbox"))
		for _, folder := range folders {
			runID, _, _ := strings.Cut(filepath.Base(filepath.Dir(folder)), ".")
			if c.ledger(runID).starts > 0 {
				_ = os.Link(filepath.Join(folder, "..", "journal"), c.ledgerPath(runID)+".journal")
			}
		}
	}
}

// journal returns how many whole lines of output a run's worker wrote, and whether it lived to write the outcome.
func (c *company) journal(runID string) (lines int, complete bool) {
	text, _ := os.ReadFile(c.ledgerPath(runID) + ".journal")
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	return bytes.Count(text, []byte(`"event":{"type":"text"`)), bytes.Contains(text, []byte(`"outcome":{`))
}

// hasProcesses asks the kernel whether the agent of a run, or any of its descendants, still has the lock on its ledger.
func (c *company) hasProcesses(runID string) bool {
	file, err := os.Open(c.ledgerPath(runID))
	if err != nil {
		return false
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// workers returns the live workers of this data folder, by run.
func (c *company) workers() map[string]proctree.ID {
	entries, err := os.ReadDir("/proc")
	require.NoError(c.T, err)
	workers := map[string]proctree.ID{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		line, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		args := strings.Split(string(line), "\x00")
		if len(args) < 3 || args[0] != harness.Binary || filepath.Dir(args[2]) != c.Home.Path("runs") {
			continue
		}
		runID, _, _ := strings.Cut(filepath.Base(args[2]), ".")
		// Until it has become the agent, a worker's child looks like the worker.
		id, alive := proctree.Identify(pid)
		if other, twin := workers[runID]; alive && (!twin || id.Start < other.Start) {
			workers[runID] = id
		}
	}
	return workers
}

func isFrozen(pid int) bool {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return bytes.Contains(status, []byte("State:\tT"))
}
