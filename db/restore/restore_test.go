package restore_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/restore"
)

func TestARestoreBringsRecordsBackAndNoRevokedToken(t *testing.T) {
	f := dbtest.New(t)
	kept := f.AddTask(dbtest.Fields{"title": "Before the backup"})
	token := dbtest.Must(f.Access.CreateToken(t.Context(), "CI", "secret", []model.Scope{model.ScopeRead}))
	backup := dbtest.Must(f.BackUp(t.Context(), model.BackupDaily))
	require.NoError(t, f.RemoveTask(t.Context(), kept.ID))
	require.NoError(t, f.Access.RemoveToken(t.Context(), token.ID))

	restoration := dbtest.Must(restore.Prepare(t.Context(), f.Folder, backup.Path))
	require.NoError(t, f.Close())
	dbtest.Must(restoration.KeepRevocations(t.Context()))
	require.FileExists(t, dbtest.Must(restoration.Apply()))

	restored := f.OpenAgain()
	require.Equal(t, kept.Title, dbtest.Must(restored.Task(t.Context(), kept.ID)).Title)
	_, err := access.New(restored).Bearer(t.Context(), "secret")
	require.Equal(t, model.Unauthorized, model.CodeOf(err))
}

func TestAFileThatIsNoBackupIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	require.NoError(t, os.WriteFile(path, []byte("These are notes."), 0o600))
	_, err := restore.Prepare(t.Context(), t.TempDir(), path)
	require.ErrorContains(t, err, "Nothing has been changed.")
}
