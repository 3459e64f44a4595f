//go:build unix

package proctree

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Nudge is the signal that makes a worker look at its folder at once. A
// process ignores it by default, so it cannot harm one that is still starting.
var Nudge os.Signal = syscall.SIGWINCH

// askToEnd also wakes a stopped process, which could not act on the request.
func askToEnd(id ID) {
	id.Signal(syscall.SIGTERM)
	id.Signal(syscall.SIGCONT)
}

// CloseInherited closes the descriptors that the parent leaked. Those that this
// process opened itself are all close-on-exec, which tells them apart.
func CloseInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, err := strconv.Atoi(entry.Name())
		if err != nil || fd <= 2 {
			continue
		}
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}
