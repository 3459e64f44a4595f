package proctree

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheKernelNumbersProcessesAndBoots(t *testing.T) {
	own, parent := serialNumbers(os.Getpid())
	parentsOwn, _ := serialNumbers(os.Getppid())
	require.Greater(t, own, parent)
	require.Equal(t, parentsOwn, parent)
	require.NotEmpty(t, bootID())
}

func TestAnOrphanWithoutAMarkerIsEndedFromTheRecordOfItsRun(t *testing.T) {
	shell := exec.Command("/bin/sh", "-c", `read -r line; (env -i /bin/sleep 600 & echo $!); read -r line`)
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := shell.StdinPipe()
	require.NoError(t, err)
	stdout, err := shell.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, shell.Start())
	leader, _ := Identify(shell.Process.Pid)
	record := filepath.Join(t.TempDir(), "lineage")
	New("a-run", leader).Follow(record)

	_, err = fmt.Fprintln(stdin)
	require.NoError(t, err)
	var pid int
	_, err = fmt.Fscanln(bufio.NewReader(stdout), &pid)
	require.NoError(t, err)
	orphan, alive := Identify(pid)
	require.True(t, alive)
	t.Cleanup(func() { orphan.Signal(os.Kill) })
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(record)
		return strings.Contains(string(text), fmt.Sprintf(`"pid":%d,`, pid))
	}, time.Minute, time.Millisecond, "the fork is noticed")
	require.NoError(t, shell.Process.Kill())
	require.Error(t, shell.Wait())

	tree := New("a-run")
	tree.Recall(record)
	require.NoError(t, tree.End(t.Context(), 0))
	require.False(t, orphan.Alive())
}
