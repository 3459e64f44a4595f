//go:build unix

package rest_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

// tamper changes the database behind the app's back.
func tamper(c *harness.Company, statements string) {
	raw, err := sql.Open("sqlite", c.Home.Path(sqlite.FileName)+"?_pragma=busy_timeout(60000)")
	require.NoError(c.T, err)
	defer raw.Close()
	_, err = raw.ExecContext(c.T.Context(), statements)
	require.NoError(c.T, err)
}

func TestDoctorFixRepairsWhatItCanAndSaysWhatItCannot(t *testing.T) {
	c := start(t)
	failed := c.Settled(c.Assign(c.Script("false")).ID, model.TaskBlocked)
	live := c.Said(c.Assign(c.Script("echo working; sleep 600", fields{"workspaceId": c.AddWorkspace(harness.TempDir(t)).ID})).ID, "working")
	assert.Contains(t, c.Exec(c.Dir, "doctor", "--fix").Stdout, "There was nothing that this command repairs.")

	leftover := filepath.Join(c.Home.Path("runs"), failed.ID+".1")
	require.NoError(t, os.Mkdir(leftover, 0o700))
	require.NoError(t, os.Remove(*failed.HandoffPath))
	require.NoError(t, os.Chmod(c.Home.Path("server.json"), 0o644))
	tamper(c, `INSERT INTO leases (resource, holder, label, granted_at) VALUES ('folder:`+c.Dir+`/', '`+failed.ID+`', 'Ada for ACME-1', '2026-01-01T00:00:00.000Z');
		INSERT INTO tasks_text (tasks_text) VALUES ('delete-all')`)
	found := c.Exec(c.Dir, "doctor")
	assert.Equal(t, 1, found.Code)
	for _, words := range []string{"which has ended", "search index of tasks", "mode 0644", "Folders of runs", "Handoff files are missing", "agentco doctor --fix"} {
		assert.Contains(t, found.Stdout, words)
	}
	assert.DirExists(t, leftover, "a check changes nothing")

	fixed := c.Exec(c.Dir, "doctor", "--fix", "--json")
	require.Zero(t, fixed.Code, fixed.Stdout)
	var report engine.Report
	require.NoError(t, json.Unmarshal([]byte(fixed.Stdout), &report))
	assert.Equal(t, []string{
		"Set the mode of " + c.Home.Path("server.json") + " to 0600.",
		"Removed the folders of runs that had ended, with any processes that they left: 1.",
		"Wrote the missing handoff files from the database: 1.",
		"Rebuilt the search index of tasks.",
		"Freed what was still held by Ada for ACME-1.",
	}, report.Repairs)
	for _, check := range report.Checks {
		assert.False(t, check.Repairable, check.Detail)
	}
	assert.NoDirExists(t, leftover)
	assert.FileExists(t, *failed.HandoffPath)
	assert.Equal(t, model.RunRunning, harness.Get[model.Run](c, "/runs/"+live.ID).Status)
	done := c.Settled(c.Assign(c.Script("true")).ID, model.TaskDone)

	// With no app, a dead run and an index that keeps the next app from starting.
	c.Kill()
	harness.Kill(t, *live.WorkerPID)
	tamper(c, "UPDATE tasks_text_data SET block = zeroblob(length(block)) WHERE id > 10")
	assert.Contains(t, c.Exec(c.Dir, "doctor").Stdout, "To rebuild it, run: agentco doctor --fix")
	fixed = c.Exec(c.Dir, "doctor", "--fix")
	require.Zero(t, fixed.Code, fixed.Stdout)
	assert.Regexp(t, `fixed +Rebuilt the search index of tasks.\nfixed +server.json named an app that is not running`, fixed.Stdout)
	c.Connect()
	assert.Equal(t, model.RunInterrupted, c.Settled(live.TaskID, model.TaskBlocked).Status)
	assert.Len(t, harness.Get[model.List[model.Task]](c, c.Path("tasks?q=work")).Items, 3)

	tamper(c, `UPDATE runs SET status = 'running', ended_at = NULL WHERE id = '`+done.ID+`';
		UPDATE operations SET status = 'running' WHERE id = '`+done.OperationID+`'; UPDATE tasks SET status = 'in_progress' WHERE id = '`+done.TaskID+`'`)
	assert.Contains(t, c.Exec(c.Dir, "doctor", "--fix").Stdout, "Closed run "+done.ID+", which had no worker.")
	assert.Equal(t, model.RunInterrupted, harness.Get[model.Run](c, "/runs/"+done.ID).Status)

	tamper(c, "UPDATE tasks SET project_id = 'missing' WHERE key = 'ACME-1'")
	beyond := c.Exec(c.Dir, "doctor", "--fix")
	assert.Equal(t, 1, beyond.Code)
	assert.Regexp(t, `(?s)fail +records +The database is damaged.*agentco restore.*cannot be repaired by this command`, beyond.Stdout)
}

func TestCommandsFindTheAppAgainAfterServerJSONIsSpoilt(t *testing.T) {
	c := start(t)
	require.NoError(t, os.WriteFile(c.Home.Path("server.json"), []byte("{"), 0o600))
	result := c.Exec(c.Dir, "doctor", "--fix")
	require.Zero(t, result.Code, result.Stdout)
	assert.Contains(t, result.Stdout, "server.json named an app that is not running, or none.")
	server, err := c.Home.Server()
	require.NoError(t, err)
	assert.Equal(t, []any{c.PID(), c.Token}, []any{server.PID, server.Token})
}
