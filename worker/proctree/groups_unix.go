//go:build unix

package proctree

import "golang.org/x/sys/unix"

// killGroups kills the process groups of a run's processes, except groups that also hold a process
// from outside the run. A process that keeps forking and exiting is gone before a signal to its pid
// arrives, but it cannot outrun one to its group.
func (c snapshot) killGroups(leaders []ID) {
	groups := map[int]bool{}
	for _, id := range leaders {
		if id.Boot == bootID() {
			groups[id.PID] = true
		}
	}
	for _, process := range c.own {
		groups[process.group] = true
	}
	for _, other := range c.others {
		// A process that has gone does not count. It may have been the run's own, with a marker that could no
		// longer be read.
		if groups[other.group] && other.Alive() {
			delete(groups, other.group)
		}
	}
	delete(groups, unix.Getpgrp())
	for group := range groups {
		// To kill, 0 and -1 mean the caller's group and everyone.
		if group > 1 {
			_ = unix.Kill(-group, unix.SIGKILL)
		}
	}
}
