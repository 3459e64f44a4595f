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
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "foreign_keys": "1"} {
		require.NoError(t, file.Update(t.Context(), func(tx *sqlite.Tx) error {
			got, err := sqlite.Scalar[string](tx, "PRAGMA "+pragma)
			require.Equal(t, want, got, pragma)
			return err
		}))
	}
}
