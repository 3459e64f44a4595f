//go:build windows

package proctree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Nudge cannot be sent on Windows, where a worker finds a stop on its next tick.
var Nudge os.Signal = syscall.Signal(0)

// askToEnd kills: a process without a console cannot be asked.
func askToEnd(id ID) { id.Signal(os.Kill) }

// CloseInherited does nothing: a child inherits only the handles that it is given.
func CloseInherited() {}

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return ID{}, false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var created, unused windows.Filetime
	state, _ := windows.WaitForSingleObject(process, 0)
	if state == windows.WAIT_OBJECT_0 || windows.GetProcessTimes(process, &created, &unused, &unused, &unused) != nil {
		return ID{}, false
	}
	return ID{PID: pid, Start: uint64(created.Nanoseconds())}, true
}

func list() ([]entry, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	var table []entry
	process := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &process); err == nil; err = windows.Process32Next(snapshot, &process) {
		if id, ok := Identify(int(process.ProcessID)); ok {
			table = append(table, entry{ID: id, parent: int(process.ParentProcessID)})
		}
	}
	if errors.Is(err, windows.ERROR_NO_MORE_FILES) {
		err = nil
	}
	return table, err
}

// marker recognises the members of the run's job object.
func marker(runID string) func(pid int) bool {
	var members struct {
		assigned, listed uint32
		pids             [4096]uintptr
	}
	inJob := map[int]bool{}
	if job, err := openJob(runID); err == nil {
		_ = windows.QueryInformationJobObject(job, windows.JobObjectBasicProcessIdList,
			uintptr(unsafe.Pointer(&members)), uint32(unsafe.Sizeof(members)), nil)
		_ = windows.CloseHandle(job)
		for _, pid := range members.pids[:members.listed] {
			inJob[int(pid)] = true
		}
	}
	return func(pid int) bool { return inJob[pid] }
}

// openJob returns the job object of a run, which is new and empty unless another handle is open.
func openJob(runID string) (windows.Handle, error) {
	// A name has no backslash, and its length is limited.
	name, err := windows.UTF16PtrFromString(fmt.Sprintf("agentco-%x", sha256.Sum256([]byte(runID))))
	if err != nil {
		return 0, err
	}
	return windows.CreateJobObject(nil, name)
}

// openKillingJob is openJob, after which Windows kills the members once the last handle has closed.
func openKillingJob(runID string) (windows.Handle, error) {
	job, err := openJob(runID)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// Contain puts the calling process, and so all that it starts, in the run's job object.
// The handle stays open until the caller dies, and the others die with it.
func Contain(runID string) error {
	job, err := openKillingJob(runID)
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}
