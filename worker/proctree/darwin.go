//go:build darwin

package proctree

import (
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// zombie is the state SZOMB.
const zombie = 5

var bootID = sync.OnceValue(func() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
})

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return ID{}, false
	}
	return idOf(info), true
}

func idOf(info *unix.KinfoProc) ID {
	return ID{PID: int(info.Proc.P_pid), Start: uint64(info.Proc.P_starttime.Nano())}
}

func list() ([]entry, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	table := make([]entry, 0, len(infos))
	for i := range infos {
		info := &infos[i]
		process := entry{ID: idOf(info), parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid), exited: info.Proc.P_stat == zombie}
		// Pid 0 is the kernel, and to getsid it means the caller.
		if process.PID == 0 {
			continue
		}
		process.session, _ = unix.Getsid(process.PID)
		process.serial, process.parentSerial = serialNumbers(process.PID)
		table = append(table, process)
	}
	return table, nil
}

// serialNumbers returns the unique ids of a process and of its parent, or zeros. Only a C library wraps
// this call. Its numbers and its struct are in XNU's bsd/sys/proc_info_private.h.
func serialNumbers(pid int) (own, parent uint64) {
	const callPIDInfo, flavorUniqueIdentifiers, alsoZombies = 2, 17, 1
	var info struct {
		_           [16]byte
		own, parent uint64
		_           [24]byte
	}
	size, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPIDInfo, uintptr(pid), flavorUniqueIdentifiers, alsoZombies,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 || size != unsafe.Sizeof(info) {
		return 0, 0
	}
	return info.own, info.parent
}

// marker does not recognise most of the system's own programs, whose environment the kernel leaves out.
func marker(runID string) func(pid int) bool {
	return func(pid int) bool {
		procargs, _ := unix.SysctlRaw("kern.procargs2", pid)
		return procargsHave(procargs, MarkerVariable+"="+runID)
	}
}

// Contain does nothing: macOS has no subreaper. Tree.Follow stands in for one.
func Contain(string) error { return nil }
