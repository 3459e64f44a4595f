package db_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func TestAuditFindsBrokenInvariants(t *testing.T) {
	f := newFixture(t)
	f.StartRun(f.NewTask(f.NewWorkspace()))
	f.Tamper("UPDATE runs SET status = 'failed', ended_at = created_at")
	faults := dbtest.Must(f.Doctor.Audit(t.Context()))
	require.Len(t, faults, 4)
	require.Contains(t, faults, "ACME-1 is in progress without a live run.")
	require.Contains(t, faults[0], "which has ended or does not exist")
}

func TestDatabaseOfANewerVersionIsRefused(t *testing.T) {
	f := newFixture(t)
	f.Tamper("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	_, err := db.Open(t.Context(), f.Folder)
	require.ErrorContains(t, err, "from a newer Agentco")
}

func TestDataFolderMayHaveAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Zoë's 100% #1")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, dbtest.Must(db.Open(t.Context(), dir)).Close())
	require.FileExists(t, filepath.Join(dir, sqlite.FileName))
}

func TestTaskKeysAreUniqueAcrossCompanies(t *testing.T) {
	f := newFixture(t)
	for _, want := range [][2]string{{"acme labs", "ACME2-1"}, {"会社", "TASK-1"}, {"A.I.", "AI-1"}} {
		company := dbtest.Must(f.CreateCompany(t.Context(), dbtest.Set[model.CompanyFields](dbtest.Fields{"name": want[0]})))
		require.Equal(t, want[1], dbtest.Must(f.CreateTask(t.Context(), company.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Work"}))).Key)
	}
}
