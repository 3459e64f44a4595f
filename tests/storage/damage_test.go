//go:build linux

package storage_test

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestDamagedOrNewerDatabaseIsRefusedUnchangedAndRestored(t *testing.T) {
	c := start(t)
	task := c.Settled(c.Assign(c.Script("echo done")).ID, model.TaskDone).TaskID
	backup := harness.Post[model.Backup](c, "/backups", nil)
	c.Terminate()
	path := c.Home.Path(sqlite.FileName)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	newer := filepath.Join(t.TempDir(), "newer.db")
	require.NoError(t, os.WriteFile(newer, whole, 0o600))
	require.NoError(t, exec.Command("sqlite3", newer, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)").Run())
	future, err := os.ReadFile(newer)
	require.NoError(t, err)
	scribbled := bytes.Clone(whole)
	copy(scribbled[4096*3:], bytes.Repeat([]byte{0xAB}, 4096))

	for _, fault := range []struct {
		content []byte
		cause   string
	}{
		{future, "is from a newer Agentco"},
		{[]byte("Dear diary, this is no database at all."), "is damaged"},
		{[]byte{}, "is damaged: it is empty"},
		{scribbled, "is damaged"},
		{whole[:len(whole)/2], "is damaged"},
	} {
		require.NoError(t, os.WriteFile(path, fault.content, 0o600))
		served := c.Exec(c.Dir, "serve")
		assert.Equal(t, 1, served.Code)
		assert.Contains(t, served.Stderr, fault.cause)
		assert.Contains(t, served.Stderr, backup.Path)
		left, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(fault.content, left), "the file was changed")

		copied := filepath.Join(t.TempDir(), "copy.db")
		require.NoError(t, os.WriteFile(copied, fault.content, 0o600))
		assert.Contains(t, c.Exec(c.Dir, "restore", copied).Stderr, "Nothing has been changed")
	}
	assert.Contains(t, c.Exec(c.Dir, "task", "list").Stderr, "agentco restore", "a command passes the refusal on")
	assert.Equal(t, 1, c.Exec(c.Dir, "backup").Code)

	require.Zero(t, c.Exec(c.Dir, "restore", backup.Path).Code)
	c.Start()
	assert.Equal(t, model.TaskDone, c.Task(task).Status)
	backups := harness.Get[model.List[model.Backup]](c, "/backups").Items
	require.Len(t, backups, 2)
	assert.Equal(t, model.BackupReplaced, backups[0].Kind)
	assert.EqualValues(t, len(whole)/2, backups[0].Size, "the damaged file is kept")
	c.RequireHealthy()
}

func TestDamageThatABackupOrTheDoctorFindsEndsTheWrites(t *testing.T) {
	c := start(t)
	task := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "With a file"})
	// It makes the database too large for a check at the start, and nothing reads its pages unasked.
	harness.Post[any](c, "/tasks/"+task.ID+"/attachments?name=dump", strings.Repeat("\x00\x01", 3<<20))
	backup := harness.Post[model.Backup](c, "/backups", nil)
	c.Terminate()
	path := c.Home.Path(sqlite.FileName)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	copy(content[len(content)/2&^4095:], bytes.Repeat([]byte{0xAB}, 4096))
	for _, check := range [][2]string{{http.MethodPost, "/backups"}, {http.MethodGet, "/doctor"}} {
		require.NoError(t, os.WriteFile(path, content, 0o600))
		c.Start()
		require.Equal(t, http.StatusOK, probe(c.App, "/ready"))
		assert.Contains(t, string(c.Do(check[0], check[1], nil).Body), "is damaged", check)
		refusal := c.Do(http.MethodPost, c.Path("tasks"), fields{"title": "Another"}).Problem()
		assert.Equal(t, model.Unavailable, refusal.Code, check)
		assert.Contains(t, refusal.Detail, backup.Path, check)
		c.Terminate()
	}
}

func TestAcknowledgedWritesSurviveAKillAndAreInABackupMadeMeanwhile(t *testing.T) {
	c := start(t)
	running := c.Said(c.Assign(c.Script("echo up; sleep 600")).ID, "up")
	add := func(n int) { harness.Post[model.Task](c, c.Path("tasks"), fields{"title": strconv.Itoa(n)}) }
	for n := range 20 {
		add(n)
	}
	file := filepath.Join(t.TempDir(), "my backup's.db")
	var backing sync.WaitGroup
	backing.Go(func() { assert.Zero(t, c.Exec(c.Dir, "backup", file).Code) })
	for n := range 40 {
		add(n)
	}
	c.Kill()
	backing.Wait()
	c.Start()
	require.Len(t, harness.List[model.Task](c, c.Path("tasks")), 61)
	assert.Contains(t, c.Exec(c.Dir, "backup", file).Stderr, "exists already")

	add(61)
	assert.Contains(t, c.Exec(c.Dir, "restore", file).Stderr, "ACME-1 is under way")
	restored := c.Exec(c.Dir, "restore", file, "--yes", "--paused")
	require.Zero(t, restored.Code, restored.Stderr)
	c.Connect()
	count := len(harness.List[model.Task](c, c.Path("tasks")))
	assert.True(t, count >= 21 && count <= 61, count)
	assert.Equal(t, model.CompanyPaused, harness.Get[model.Company](c, "/companies/"+c.ID).Status)
	c.Settled(running.TaskID, model.TaskBlocked)
	assert.Empty(t, harness.Processes(t, running.ID))
	c.RequireHealthy()
}

func TestTornLastLineOfAJournalCostsOnlyItself(t *testing.T) {
	c := start(t)
	run := c.Said(c.Assign(c.Script("echo 1; "+gate+"echo 2; echo 3; sleep 600")).ID, "1")
	c.Kill()
	c.Write("go", "")
	journal := c.Home.Path("runs/" + run.ID + ".1/journal")
	var text []byte
	harness.Until(t, "the last line", func() bool { text, _ = os.ReadFile(journal); return bytes.Contains(text, []byte(`"3"`)) })
	harness.Kill(t, *run.WorkerPID)
	require.NoError(t, os.Truncate(journal, int64(len(text)-5)))
	c.Start()
	assert.Equal(t, new(model.ReasonProcessLost), c.Settled(run.TaskID, model.TaskBlocked).Reason)
	assert.Equal(t, numbers(2), c.Texts(run.ID))
	c.RequireHealthy()
}
