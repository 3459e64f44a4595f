package sqlite_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/sqlite"
)

func TestWritesAreDurable(t *testing.T) {
	file, err := sqlite.New(t.TempDir(), func() {})
	require.NoError(t, err)
	defer file.Close()
	const full = "2"
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "fullfsync": "1", "checkpoint_fullfsync": "1", "foreign_keys": "1"} {
		require.NoError(t, file.Update(t.Context(), func(tx *sqlite.Tx) error {
			got, err := sqlite.Scalar[string](tx, "PRAGMA "+pragma)
			require.Equal(t, want, got, pragma)
			return err
		}))
	}
}

func TestSlowReadsDoNotHoldUpAnother(t *testing.T) {
	file, err := sqlite.New(t.TempDir(), func() {})
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, file.Update(t.Context(), func(tx *sqlite.Tx) error { return tx.Exec("CREATE TABLE notes (text)") }))

	// Each read stays open until those after it have ended.
	const readers = 4
	ended := 0
	var read func(depth int) error
	read = func(depth int) error {
		return file.View(t.Context(), func(tx *sqlite.Tx) error {
			if _, err := sqlite.Scalar[int](tx, "SELECT count(*) FROM notes"); err != nil {
				return err
			}
			defer func() { ended++ }()
			if depth == readers {
				return nil
			}
			return read(depth + 1)
		})
	}
	require.NoError(t, read(1))
	require.Equal(t, readers, ended)
}

func TestKeptStatementOutlastsAFailureAndAChangeOfSchema(t *testing.T) {
	file, err := sqlite.New(t.TempDir(), func() {})
	require.NoError(t, err)
	defer file.Close()
	exec := func(query string, args ...any) error {
		return file.Update(t.Context(), func(tx *sqlite.Tx) error { return tx.Exec(query, args...) })
	}
	const insert = "INSERT INTO notes (text) VALUES (?)"
	require.NoError(t, exec("CREATE TABLE notes (text UNIQUE)"))
	require.NoError(t, exec(insert, "first"))
	require.ErrorContains(t, exec(insert, "first"), "UNIQUE")
	require.NoError(t, exec("ALTER TABLE notes ADD COLUMN author"))
	require.NoError(t, exec(insert, "second"))
	require.NoError(t, file.View(t.Context(), func(tx *sqlite.Tx) error {
		texts, err := sqlite.All[string](tx, "SELECT text FROM notes ORDER BY text")
		require.Equal(t, []string{"first", "second"}, texts)
		return err
	}))
}
