//go:build unix

package clis

import (
	"os"
	"syscall"
)

// killGroup ends a detached process together with the commands that it waits for.
func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
