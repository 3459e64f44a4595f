//go:build linux

package proctree

import (
	"bytes"
	"context"
	"errors"
	"hash/fnv"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	text, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(text))
})

// Identify returns the ID of a live process.
func Identify(pid int) (ID, bool) {
	process, ok := stat(pid)
	if !ok || process.exited {
		return ID{}, false
	}
	return process.ID, true
}

// The fields of /proc/PID/stat, counted from the command's name.
const (
	statState   = 1
	statParent  = 2
	statGroup   = 3
	statThreads = 18
	statStart   = 20
)

// stat is called for every process at the end of every run. It makes three system calls, where os.ReadFile makes ten.
func stat(pid int) (entry, bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return entry{}, false
	}
	defer func() { _ = unix.Close(fd) }()
	var buffer [1024]byte
	n, _ := unix.Read(fd, buffer[:])
	text := buffer[:max(n, 0)]
	fields := bytes.SplitN(text[bytes.LastIndexByte(text, ')')+1:], []byte(" "), statStart+2)
	if len(fields) <= statStart {
		return entry{}, false
	}
	// A process whose first thread has exited shows as a zombie while its others run.
	threads, _ := strconv.Atoi(string(fields[statThreads]))
	state := fields[statState][0]
	exited := (state == 'Z' || state == 'X') && threads <= 1
	group, _ := strconv.Atoi(string(fields[statGroup]))
	parent, _ := strconv.Atoi(string(fields[statParent]))
	start, _ := strconv.ParseUint(string(fields[statStart]), 10, 64)
	return entry{ID: ID{PID: pid, Start: start, Boot: bootID()}, parent: parent, group: group, exited: exited}, true
}

func list() ([]entry, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(0)
	table := make([]entry, 0, len(names))
	for _, name := range names {
		pid, notPID := strconv.Atoi(name)
		if notPID != nil {
			continue
		}
		if process, ok := stat(pid); ok {
			table = append(table, process)
		}
	}
	return table, err
}

// rlimitMarker is a run's second marker: a value for RLIMIT_LOCKS, which the kernel
// passes on to every descendant and has not enforced since 2.4. Unlike the
// environment, it survives `env -i`.
func rlimitMarker(runID string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(runID))
	return hash.Sum64()>>2 | 1<<62
}

func marker(runID string) func(pid int) bool {
	markerLimit, variable := rlimitMarker(runID), []byte("\x00"+MarkerVariable+"="+runID+"\x00")
	return func(pid int) bool {
		var limit unix.Rlimit
		if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == markerLimit {
			return true
		}
		environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		return bytes.HasPrefix(environment, variable[1:]) || bytes.Contains(environment, variable)
	}
}

// Contain makes the calling process the root of a run's tree: orphans below it become its children,
// and all that it starts carries the run's rlimitMarker.
func Contain(runID string) error {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_LOCKS, &limit) == nil {
		// This fails under a finite hard limit. The other markers remain.
		limit.Cur = rlimitMarker(runID)
		_ = unix.Setrlimit(unix.RLIMIT_LOCKS, &limit)
	}
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// KillWithParent makes the kernel kill cmd when the thread that starts it dies.
func KillWithParent(cmd *exec.Cmd) { cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL }

// Reap waits for a child of a process that called Contain, and meanwhile reaps the orphans that exit.
// No other child may be waited for until it returns.
func Reap(child *os.Process) (syscall.WaitStatus, error) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == child.Pid || (err != nil && !errors.Is(err, syscall.EINTR)) {
			return status, err
		}
	}
}

// Childless reports whether a process that called Contain has no descendant left, living or dead.
func Childless() bool {
	return errors.Is(unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil), unix.ECHILD)
}

// Wait returns when a process, which need not be a child, has gone or ctx ends.
func Wait(ctx context.Context, id ID) {
	waitOnPidfd(ctx, id)
	pollUntilGone(ctx, id)
}

// waitOnPidfd waits without polling. It returns early if the kernel does not allow that.
func waitOnPidfd(ctx context.Context, id ID) {
	fd, err := unix.PidfdOpen(id.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	pidfd := os.NewFile(uintptr(fd), "pidfd")
	defer func() { _ = pidfd.Close() }()
	stop := context.AfterFunc(ctx, func() { _ = pidfd.Close() })
	defer stop()
	conn, err := pidfd.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Read(func(uintptr) bool { return !id.Alive() })
}
