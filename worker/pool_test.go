package worker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
)

func TestOnlyAFolderNamedAfterARunIsAStray(t *testing.T) {
	dir, live, ended := t.TempDir(), uuid.NewString(), uuid.NewString()
	for _, name := range []string{live + ".1", ended + ".1", "experiment.1", "v1.2-final", ".git"} {
		require.NoError(t, os.Mkdir(filepath.Join(dir, name), 0o700))
	}
	pool, err := NewPool(dir, "")
	require.NoError(t, err)
	defer pool.Close()

	strays, err := pool.Strays(map[string]bool{live: true})

	require.NoError(t, err)
	require.Len(t, strays, 1)
	require.Equal(t, ended, strays[0].runID)
}
