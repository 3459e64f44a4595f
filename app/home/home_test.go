package home

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADataFolderBecomesPrivateAndIsKnownByItsRealPath(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.Chmod(folder, 0o755))
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(folder, link))

	dir, err := At(link)
	require.NoError(t, err)
	require.Equal(t, Dir(folder), dir)
	info, err := os.Stat(folder)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}

func TestOnlyOneAppHoldsAFolder(t *testing.T) {
	dir := Dir(t.TempDir())
	release, err := dir.Lock()
	require.NoError(t, err)
	require.True(t, dir.Held())
	_, err = dir.Lock()
	require.ErrorIs(t, err, ErrHeld)
	require.NoError(t, release())
	require.False(t, dir.Held())
}

func TestAShorterServerFileLeavesNothingOfTheLast(t *testing.T) {
	dir := Dir(t.TempDir())
	require.NoError(t, dir.Announce(Server{URL: "http://127.0.0.1:12345", Token: "a long token", PID: 100000}))
	next := Server{URL: "http://127.0.0.1:1", Token: "t", PID: 2}
	require.NoError(t, overwrite(dir.Path(serverFile), next))
	read, err := dir.Server()
	require.NoError(t, err)
	require.Equal(t, next, read)
}
