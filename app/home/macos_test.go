//go:build unix

package home

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mac is a user's home, and the two places of the data folder in it.
type mac struct {
	t             *testing.T
	home          string
	former, usual Dir
}

func newMac(t *testing.T) mac {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return mac{t, home, Dir(home + "/Library/Application Support/agentco"), Dir(home + "/.local/share/agentco")}
}

func (m mac) fill(dir Dir) {
	require.NoError(m.t, os.MkdirAll(dir.Path("runs"), 0o700))
	require.NoError(m.t, os.WriteFile(dir.Path("agentco.db"), []byte(dir), 0o600))
}

func (m mac) open(chosen Dir) Dir {
	dir, err := At(OnMac(m.home, string(chosen)))
	assert.NoError(m.t, err)
	return dir
}

func TestANewDataFolderOnAMacHasNoSpaceInItsPath(t *testing.T) {
	m := newMac(t)
	require.Equal(t, m.usual, m.open(""))
	require.NoDirExists(t, m.home+"/Library")
	require.Equal(t, []Dir{m.usual}, m.usual.Names(m.home))
}

func TestADataFolderLeavesApplicationSupportOnceNothingUsesIt(t *testing.T) {
	m := newMac(t)
	m.fill(m.former)
	other := Dir(m.home + "/other")
	require.Equal(t, other, m.open(other))
	release, err := m.former.Lock()
	require.NoError(t, err)
	require.Equal(t, m.former, m.open(""), "an app has it")
	require.NoError(t, os.Mkdir(m.former.Path("runs/1"), 0o700))
	require.NoError(t, release())
	require.Equal(t, m.former, m.open(""), "a worker has it")
	require.NoError(t, os.Remove(m.former.Path("runs/1")))

	var commands sync.WaitGroup
	for i := range 16 {
		// A service names the folder as it was when the service was installed.
		chosen := []Dir{"", m.former}[i%2]
		commands.Go(func() { assert.Equal(t, m.usual, m.open(chosen)) })
	}
	commands.Wait()

	require.FileExists(t, m.usual.Path("agentco.db"))
	require.FileExists(t, m.former.Path("agentco.db"))
	require.Equal(t, []Dir{m.usual, m.former}, m.usual.Names(m.home))
}

func TestADataFolderStaysInApplicationSupportIfAnotherHasItsPlace(t *testing.T) {
	m := newMac(t)
	m.fill(m.former)
	m.fill(m.usual)
	require.Equal(t, m.former, m.open(""))
	for _, dir := range []Dir{m.former, m.usual} {
		text, err := os.ReadFile(dir.Path("agentco.db"))
		require.NoError(t, err)
		require.Equal(t, string(dir), string(text))
	}
}

func TestAFileOfTheFindersDoesNotKeepADataFolderFromMoving(t *testing.T) {
	m := newMac(t)
	m.fill(m.former)
	require.NoError(t, os.WriteFile(m.former.Path("runs/.DS_Store"), nil, 0o600))
	require.Equal(t, m.usual, m.open(""))
}

func TestAServiceFindsTheMovedDataFolderWhenAnEndOfTheLinkIsDeleted(t *testing.T) {
	for _, end := range []string{"link", "folder"} {
		t.Run(end, func(t *testing.T) {
			m := newMac(t)
			m.fill(m.former)
			require.Equal(t, m.usual, m.open(""))
			deleted := map[string]Dir{"link": m.former, "folder": m.usual}[end]
			require.NoError(t, os.RemoveAll(string(deleted)))
			require.Equal(t, m.usual, m.open(m.former), "the service")
			require.Equal(t, m.usual, m.open(""), "a command")
		})
	}
}
