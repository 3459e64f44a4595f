//go:build windows

package windows_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestFolderIsLockedHoweverItIsSpelt(t *testing.T) {
	c := start(t)
	first := c.Assign(actor(c, "say:working", "await:go", "write:first"))
	c.Said(first.ID, "working")
	other := c.NewCompany()
	configure(other, fields{"localPath": strings.ToUpper(c.Dir)})
	second := other.Assign(actor(other, "need:first"))
	harness.Until(t, "the second task to wait", func() bool { return c.Task(second.ID).Waiting != nil })

	c.Write("go", "")

	c.Settled(second.ID, model.TaskDone)
}

func TestBackupIsRestoredUnlessTheDatabaseIsOpenElsewhere(t *testing.T) {
	c := start(t)
	add := func(title string) { harness.Post[model.Task](c, c.Path("tasks"), fields{"title": title}) }
	tasks := func() []model.Task { return harness.List[model.Task](c, c.Path("tasks")) }
	add("Before the backup")
	backup := filepath.Join(c.Dir, "копия #1 100%.db")
	made := c.Exec(c.Dir, "backup", backup)
	require.Zero(t, made.Code, made.Stderr)
	// After the kill, this task is only in the database's log.
	add("After the backup")
	c.Kill()

	database := holdOpen(t, c.Home.Path(sqlite.FileName))
	require.NotZero(t, c.Exec(c.Dir, "restore", backup).Code)
	require.NoError(t, database.Close())
	c.Start()
	require.Len(t, tasks(), 2)
	c.Kill()

	restored := c.Exec(c.Dir, "restore", backup)
	require.Zero(t, restored.Code, restored.Stderr)
	c.Start()
	require.Len(t, tasks(), 1)
}

func TestFileIsReplacedOnceItsReaderHasClosedItAlsoOnALongPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat(`a folder with a long name\`, 12))
	require.NoError(t, os.MkdirAll(dir, 0o700))
	path := filepath.Join(dir, "state")
	require.NoError(t, disk.WriteFile(path, []byte("old")))
	reader := holdOpen(t, path)
	require.Error(t, os.Remove(path), "an open file cannot be removed")
	time.AfterFunc(50*time.Millisecond, func() { _ = reader.Close() })

	require.NoError(t, disk.WriteFile(path, []byte("new")))

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "new", string(content))
}

func TestFullDiskIsKnown(t *testing.T) {
	for _, code := range []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED} {
		require.True(t, disk.IsFull(&os.PathError{Op: "write", Err: code}), code)
	}
}
