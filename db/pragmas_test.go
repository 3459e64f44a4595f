package db

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/sqlite"
)

func TestWritesAreDurable(t *testing.T) {
	store, err := Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer store.Close()
	const full = "2"
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "foreign_keys": "1"} {
		got, err := writing(t.Context(), store, func(t *tx) (string, error) { return sqlite.Scalar[string](t, "PRAGMA "+pragma) })
		require.NoError(t, err)
		require.Equal(t, want, got, pragma)
	}
}
