package db_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (f *fixture) tamper(statement string) {
	raw := must(sql.Open("sqlite", filepath.Join(f.dir, sqlite.FileName)))
	defer raw.Close()
	must(raw.Exec(statement))
}

func TestAuditFindsBrokenInvariants(t *testing.T) {
	f := newFixture(t)
	f.claim(f.task(f.workspace()))
	f.tamper("UPDATE runs SET status = 'failed', ended_at = created_at")
	faults := must(f.doctor.Audit(t.Context()))
	require.Len(t, faults, 4)
	require.Contains(t, faults, "ACME-1 is in progress without a live run.")
	require.Contains(t, faults[0], "which has ended or does not exist")
}

func TestDatabaseOfANewerVersionIsRefused(t *testing.T) {
	f := newFixture(t)
	f.tamper("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	_, err := db.Open(t.Context(), f.dir)
	require.ErrorContains(t, err, "from a newer Agentco")
}

func TestDataFolderMayHaveAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Zoë's 100% #1")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, must(db.Open(t.Context(), dir)).Close())
	require.FileExists(t, filepath.Join(dir, sqlite.FileName))
}

func TestTaskKeysAreUniqueAcrossCompanies(t *testing.T) {
	f := newFixture(t)
	for _, want := range [][2]string{{"acme labs", "ACME2-1"}, {"会社", "TASK-1"}, {"A.I.", "AI-1"}} {
		company := must(f.CreateCompany(t.Context(), set[model.CompanyFields](fields{"name": want[0]})))
		require.Equal(t, want[1], must(f.CreateTask(t.Context(), company.ID, set[model.TaskFields](fields{"title": "Work"}))).Key)
	}
}
