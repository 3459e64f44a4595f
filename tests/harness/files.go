package harness

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FilesWith returns the files below dir whose bytes have a text in them, by their paths from dir.
func FilesWith(t testing.TB, dir, text string) (paths []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
		// A file may go while the app runs.
		if content, _ := os.ReadFile(filepath.Join(dir, path)); bytes.Contains(content, []byte(text)) {
			paths = append(paths, path)
		}
		return nil
	}))
	return paths
}

// FilesWith is the same for the data folder: the database and its log, journals, handoffs and backups.
func (a *App) FilesWith(text string) []string {
	a.T.Helper()
	require.NotContains(a.T, a.Log(), text)
	return FilesWith(a.T, string(a.Home), text)
}
