package harness

import (
	"bufio"
	"fmt"
	"sync"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/sqlite"
)

// The statements with which another process can hold the database. The second keeps readers out too.
const (
	WriteLock = "BEGIN IMMEDIATE;"
	WholeLock = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
)

// HoldDatabase has the sqlite3 program take a lock, and keep it until release is called or the test ends.
func (a *App) HoldDatabase(lock string) (release func()) {
	a.T.Helper()
	cmd := spawn.Command(a.T.Context(), "sqlite3", "-bail", "-init", "/dev/null", a.Home.Path(sqlite.FileName))
	stdin, err := cmd.StdinPipe()
	require.NoError(a.T, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(a.T, err)
	require.NoError(a.T, cmd.Start())
	release = sync.OnceFunc(func() { _ = stdin.Close(); _ = cmd.Wait() })
	a.T.Cleanup(release)
	fmt.Fprintf(stdin, ".timeout %d\n%s\nSELECT 'held';\n", Patience.Milliseconds(), lock)
	for lines := bufio.NewScanner(stdout); lines.Text() != "held"; {
		require.True(a.T, lines.Scan(), "sqlite3 could not take the lock")
	}
	return release
}
