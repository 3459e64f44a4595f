//go:build unix

package recovery_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker"
	"github.com/agentco/agentco/worker/proctree"
)

func journalOf(c *harness.Company, run model.Run) string {
	return filepath.Join(c.Home.Path("runs"), run.ID+".1", "journal")
}

// rewriteJournal changes the processes that a dead worker recorded. Each line
// keeps its length, so the stored offset stays right.
func rewriteJournal(c *harness.Company, run model.Run, change func(*proctree.ID)) {
	text, err := os.ReadFile(journalOf(c, run))
	require.NoError(c.T, err)
	var rewritten []byte
	for line := range bytes.Lines(text) {
		var record worker.Record
		require.NoError(c.T, json.Unmarshal(line, &record))
		if record.Started != nil {
			change(&record.Started.Worker)
		} else if record.Agent != nil {
			change(record.Agent)
		}
		// Without its time a line is shorter than before, whatever the new pid.
		record.At = 0
		changed, err := json.Marshal(record)
		require.NoError(c.T, err)
		rewritten = slices.Concat(rewritten, changed, bytes.Repeat([]byte(" "), len(line)-1-len(changed)), []byte("\n"))
	}
	require.NoError(c.T, os.WriteFile(journalOf(c, run), rewritten, 0o600))
}

// crashWith kills the app and the worker, as if the worker had last written some more.
func crashWith(c *harness.Company, run model.Run, tail string, events ...connectors.Event) {
	c.Kill()
	harness.Kill(c.T, *run.WorkerPID)
	file, err := os.OpenFile(journalOf(c, run), os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(c.T, err)
	for _, event := range events {
		require.NoError(c.T, json.NewEncoder(file).Encode(worker.Record{Event: &event}))
	}
	_, err = file.WriteString(tail)
	require.NoError(c.T, err)
	require.NoError(c.T, file.Close())
	c.Start()
}

func TestEachOpenToolCallGetsOneInterruptedResult(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script(hangsOnce))
	call := func(id string) connectors.Event {
		return connectors.Event{Type: connectors.EventToolCall, CallID: id, Tool: "shell", Text: "make " + id}
	}
	crashWith(c, c.Said(task.ID, "working"), "", call("a"), call("b"), call("c"),
		connectors.Event{Type: connectors.EventToolResult, CallID: "b", Text: "built"})
	c.Kill()
	c.Start()

	run := c.Settled(task.ID, model.TaskBlocked)
	results := c.History(run.ID, model.EventToolResult)
	require.Len(t, results, 3)
	for i, id := range []string{"a", "c"} {
		result := results[1+i]
		require.Equal(t, id, *result.CallID)
		require.True(t, result.IsError)
		require.Contains(t, result.Text, "interrupted")
		require.Contains(t, handoffOf(t, run), "`make "+id+"` was cut off")
	}
	require.NotContains(t, handoffOf(t, run), "`make b` was cut off")
	history := c.History(run.ID)
	require.Equal(t, "run.ended", history[len(history)-1].Type)
}

func TestDamagedJournalLineCostsOnlyItself(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script(hangsOnce))
	crashWith(c, c.Said(task.ID, "working"), "\x00\x00garbage\n"+`{"event":{"type":"text","text":"after"}}`+"\n"+`{"event":{"type":"te`)

	run := c.Settled(task.ID, model.TaskBlocked)
	require.Equal(t, []string{"working", "after"}, c.Texts(run.ID))
	require.Contains(t, c.History(run.ID, "error")[0].Text, "damaged")
	requireFree(c, run)
}

func TestMissingHandoffFileIsWrittenAtTheNextStart(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script("kill -9 $$"))
	run := c.Settled(task.ID, model.TaskBlocked)
	handoff := handoffOf(t, run)
	c.Kill()
	require.NoError(t, os.RemoveAll(filepath.Dir(*run.HandoffPath)))
	c.Start()
	require.Equal(t, handoff, handoffOf(t, run))
}

func TestOnlyTheHandoffsOfRemovedRunsAreClearedAway(t *testing.T) {
	c := start(t)
	run := c.Settled(c.Assign(c.Script("exit 1")).ID, model.TaskBlocked)
	harness.Call[any](c, http.MethodDelete, "/tasks/"+run.TaskID, nil)
	c.Kill()
	notes := filepath.Join(filepath.Dir(*run.HandoffPath), "notes.md")
	require.NoError(t, os.WriteFile(notes, nil, 0o600))
	for _, path := range []string{notes, *run.HandoffPath} {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	c.Start()
	require.NoFileExists(t, *run.HandoffPath)
	require.FileExists(t, notes)
}

func TestJournalIsDeletedOnceItIsStored(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script("echo working; " + gate))
	journal := journalOf(c, c.Said(task.ID, "working"))
	require.FileExists(t, journal)
	c.Write("go", "")
	harness.Until(t, "the run's folder to go", func() bool {
		_, err := os.Stat(filepath.Dir(journal))
		return os.IsNotExist(err)
	})
	c.Settled(task.ID, model.TaskDone)
}
