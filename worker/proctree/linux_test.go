//go:build linux

package proctree

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGroupThatHoldsAStrangerIsSpared(t *testing.T) {
	sleepIn := func(group int) (*exec.Cmd, ID) {
		cmd := exec.Command("sleep", "600")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		id, _ := Identify(cmd.Process.Pid)
		return cmd, id
	}
	_, founder := sleepIn(0)
	stranger, _ := sleepIn(founder.PID)

	require.NoError(t, New("a-run", founder).End(t.Context(), 0))

	require.False(t, founder.Alive())
	require.NoError(t, stranger.Process.Signal(syscall.SIGTERM))
	require.EqualError(t, stranger.Wait(), "signal: terminated")
}
