//go:build unix

package clis

import (
	"os"
	"syscall"
	"time"
)

// killGroup ends a detached process together with the commands that it waits for. It hangs up first,
// as a closed terminal does: pyenv, if it is killed outright, leaves a lock on which every later shell waits for a minute.
func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGHUP)
	time.AfterFunc(time.Second, func() { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) })
}
