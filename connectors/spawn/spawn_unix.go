//go:build unix

package spawn

import "syscall"

func attributes(detached bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: detached}
}

// setCommandLine does nothing: only Windows passes arguments as one line.
func setCommandLine(*syscall.SysProcAttr, string) {}
