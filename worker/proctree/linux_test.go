//go:build linux

package proctree

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGroupWithAProcessFromOutsideTheRunIsSpared(t *testing.T) {
	sleepIn := func(group int) (*exec.Cmd, ID) {
		cmd := exec.Command("sleep", "600")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		id, _ := Identify(cmd.Process.Pid)
		return cmd, id
	}
	_, leader := sleepIn(0)
	other, _ := sleepIn(leader.PID)

	require.NoError(t, New("a-run", leader).End(t.Context(), 0))

	require.False(t, leader.Alive())
	require.NoError(t, other.Process.Signal(syscall.SIGTERM))
	require.EqualError(t, other.Wait(), "signal: terminated")
}
