package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

func TestFullDiskIsKnownByEachSystemsOwnCodes(t *testing.T) {
	failed := func(code syscall.Errno) error {
		return fmt.Errorf("saving: %w", &fs.PathError{Op: "write", Path: "journal", Err: code})
	}
	for _, code := range []syscall.Errno{39, 112, 1295} {
		require.True(t, isFull("windows", failed(code)), code)
		require.False(t, isFull("linux", failed(code)), code)
	}
	for _, code := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} {
		require.True(t, isFull("linux", failed(code)), code)
		require.False(t, isFull("windows", failed(code)), code)
	}
	require.False(t, IsFull(nil))
}

func TestOnlyWindowsWaitsForAnOpenFileAndNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failing := func(times int, code syscall.Errno) func() error {
			return func() error {
				times--
				if times < 0 {
					return nil
				}
				return &os.LinkError{Op: "rename", Err: code}
			}
		}
		require.NoError(t, retry("windows", failing(5, errSharingViolation)))
		require.NoError(t, retry("windows", failing(5, errAccessDenied)))
		require.ErrorIs(t, retry("windows", failing(1000, errSharingViolation)), errSharingViolation)
		require.ErrorIs(t, retry("windows", failing(1, errDiskFull)), errDiskFull)
		require.ErrorIs(t, retry("linux", failing(1, errSharingViolation)), errSharingViolation)
	})
}

func TestWriteFileKeepsPermissionsAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "state")
	require.NoError(t, os.WriteFile(path, []byte("the old text"), 0o644))
	old, err := os.Stat(path)
	require.NoError(t, err)

	require.NoError(t, WriteFile(path, []byte("new")))

	content, err := ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "new", string(content))
	now, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, old.Mode(), now.Mode())
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	require.ErrorIs(t, WriteFile(filepath.Join(dir, "missing", "state"), nil), fs.ErrNotExist)
}
