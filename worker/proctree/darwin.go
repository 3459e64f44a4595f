//go:build darwin

package proctree

import (
	"bytes"

	"golang.org/x/sys/unix"
)

const zombie = 5

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return ID{}, false
	}
	return entryOf(info).ID, true
}

func entryOf(info *unix.KinfoProc) entry {
	return entry{ID: ID{PID: int(info.Proc.P_pid), Start: uint64(info.Proc.P_starttime.Nano())}, parent: int(info.Eproc.Ppid)}
}

func list() ([]entry, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []entry
	for i := range infos {
		if infos[i].Proc.P_stat != zombie {
			table = append(table, entryOf(&infos[i]))
		}
	}
	return table, err
}

func marker(runID string) func(pid int) bool {
	variable := []byte("\x00" + MarkerVariable + "=" + runID + "\x00")
	return func(pid int) bool {
		argumentsAndEnvironment, _ := unix.SysctlRaw("kern.procargs2", pid)
		return bytes.Contains(argumentsAndEnvironment, variable)
	}
}

// Contain does nothing: macOS has no subreaper, so an orphan is known only by
// its environment.
func Contain(string) error { return nil }
