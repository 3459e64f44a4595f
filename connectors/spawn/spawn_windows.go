package spawn

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// CREATE_NO_WINDOW gives the child a hidden console, which its own children
// inherit. With DETACHED_PROCESS each of them would open a visible one.
func attributes(detached bool) *syscall.SysProcAttr {
	flags := uint32(windows.CREATE_NO_WINDOW)
	if detached {
		flags |= windows.CREATE_NEW_PROCESS_GROUP
	}
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: flags}
}

func setCommandLine(system *syscall.SysProcAttr, line string) { system.CmdLine = line }
