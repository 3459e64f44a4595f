package restore_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/restore"
	"github.com/agentco/agentco/db/sqlite"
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

func TestARestoreTakesNoSpendBack(t *testing.T) {
	f := dbtest.New(t)
	live := f.Spend(f.StartRun(f.NewTask(f.NewWorkspace())), 100, 1)
	later := f.NewTask(f.NewWorkspace())
	for _, id := range []string{live.TaskID, later.ID} {
		dbtest.Must(f.UpdateTask(t.Context(), id, dbtest.Set[model.TaskFields](dbtest.Fields{"budgetUsd": 50})))
	}
	backup := dbtest.Must(f.BackUp(t.Context(), model.BackupDaily))
	f.Spend(live, 300, 2.5)
	f.Spend(f.StartRun(later), 40, 4)
	f.Spend(f.StartRun(f.NewTask(f.NewWorkspace())), 7, -1)
	spent := func(s *db.Store) map[string]model.Budget {
		budgets := map[string]model.Budget{}
		for _, b := range dbtest.Must(s.Budgets(t.Context(), f.Acme.ID, true, model.Page{Limit: 100})).Items {
			budgets[b.OwnerID] = b
		}
		return budgets
	}
	before := spent(f.Store)
	require.EqualValues(t, 347, before[f.Acme.ID].Tokens.Spent)

	restoration := dbtest.Must(restore.Prepare(t.Context(), f.Folder, backup.Path))
	require.NoError(t, f.Close())
	dbtest.Must(restoration.KeepProgress(t.Context()))
	dbtest.Must(restoration.Apply())

	after := spent(f.OpenAgain())
	for _, owner := range []string{f.Acme.ID, *live.AgentID, live.TaskID, later.ID} {
		require.NotZero(t, after[owner].USD.Spent)
		require.Equal(t, before[owner], after[owner])
	}
}

func TestARestoreOverDamagedTasksPausesWhatWouldResumeByItself(t *testing.T) {
	f := dbtest.New(t)
	f.StartRun(f.NewTask(f.NewWorkspace()))
	require.NoError(t, f.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec("UPDATE agents SET auto_resume = 1") }))
	backup := dbtest.Must(f.BackUp(t.Context(), model.BackupDaily))
	restoration := dbtest.Must(restore.Prepare(t.Context(), f.Folder, backup.Path))
	require.NoError(t, f.Close())
	damageTasks(t, filepath.Join(f.Folder, sqlite.FileName))

	held, err := restoration.KeepProgress(t.Context())
	require.NoError(t, err)
	require.Equal(t, []string{f.Acme.Name}, held.Companies)
}

func TestARestoreOverADatabaseThatNeverHadTheCompanyPausesIt(t *testing.T) {
	f := dbtest.New(t)
	f.NewTask(f.NewWorkspace())
	backup := dbtest.Must(f.BackUp(t.Context(), model.BackupDaily))
	require.NoError(t, f.Close())
	require.NoError(t, os.Remove(filepath.Join(f.Folder, sqlite.FileName)))
	require.NoError(t, f.OpenAgain().Close())

	restoration := dbtest.Must(restore.Prepare(t.Context(), f.Folder, backup.Path))
	require.Equal(t, []string{f.Acme.Name}, dbtest.Must(restoration.KeepProgress(t.Context())).Companies)
}

// damageTasks spoils the first page of that table and of each of its indexes.
func damageTasks(t *testing.T, path string) {
	pool := dbtest.Must(sqlite.Connect(path, 1, ""))
	var offsets []int64
	require.NoError(t, pool.SelectContext(t.Context(), &offsets,
		"SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE tbl_name = 'tasks' AND rootpage > 0"))
	require.NoError(t, pool.Close())
	content := dbtest.Must(os.ReadFile(path))
	for _, offset := range offsets {
		copy(content[offset:], "not a page")
	}
	require.NoError(t, os.WriteFile(path, content, 0o600))
}
