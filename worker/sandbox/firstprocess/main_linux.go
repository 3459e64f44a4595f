package firstprocess

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// The descriptors that the first process of a sandbox is given.
const (
	// On controlFD it reads a job, and answers with two reports: at the command's start, and at its end.
	controlFD = 3 + iota
	// On handoverFD it reads one of the bytes below, and answers with a descriptor.
	handoverFD
	// stdinFD is followed by the command's standard output and error.
	stdinFD
	_
	_
	// bwrap itself reads its seccomp program from FilterFD.
	FilterFD
)

// What can be asked for on handoverFD. A socket stays in the network in which it was made.
const (
	AskIPv4Socket = '4'
	AskIPv6Socket = '6'
	AskProcFolder = 'p'
)

// Job is the command to start.
type Job struct {
	Path      string
	Args, Env []string
	Terminal  bool
}

// Report says that the command has started, or how it ended.
type Report struct {
	Error  string
	Status syscall.WaitStatus
	// Last is set if no other process is left, so that the sandbox ends now.
	Last bool
}

func init() {
	if len(os.Args) > 1 && os.Args[1] == Command {
		os.Exit(run())
	}
}

// run starts the command, says how that ended, which
// bubblewrap would not for a signal, and stays for as long as any other process does.
func run() int {
	if os.Getpid() != 1 {
		fmt.Fprintln(os.Stderr, "This is started by Agentco, not by hand.")
		return 2
	}
	// A stop asks every process to end. If this one did, the kernel would kill the others at once.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	for fd := controlFD; fd < FilterFD; fd++ {
		unix.CloseOnExec(fd)
	}
	go handOver()
	control := os.NewFile(controlFD, "control")
	reports := json.NewEncoder(control)
	var j Job
	if err := json.NewDecoder(control).Decode(&j); err != nil {
		return 1
	}
	pid, err := startJob(j)
	if err != nil {
		_ = reports.Encode(Report{Error: fmt.Sprintf("%s cannot be run in the sandbox: %v", j.Path, err)})
		return 1
	}
	_ = reports.Encode(Report{})
	for {
		var status syscall.WaitStatus
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return 0
		}
		if ended == pid {
			err := unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil)
			_ = reports.Encode(Report{Status: status, Last: errors.Is(err, unix.ECHILD)})
		}
	}
}

func startJob(j Job) (pid int, err error) {
	stdio := []uintptr{stdinFD, stdinFD + 1, stdinFD + 2}
	defer func() {
		for _, fd := range stdio {
			_ = unix.Close(int(fd))
		}
	}()
	return syscall.ForkExec(j.Path, append([]string{j.Path}, j.Args...), &syscall.ProcAttr{
		Env: j.Env, Files: stdio, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: j.Terminal},
	})
}

func handOver() {
	asked := make([]byte, 1)
	for {
		n, err := unix.Read(handoverFD, asked)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n != 1 {
			return
		}
		fd, err := open(asked[0])
		if err != nil {
			_ = unix.Sendmsg(handoverFD, asked, nil, nil, 0)
			continue
		}
		_ = unix.Sendmsg(handoverFD, asked, unix.UnixRights(fd), nil, 0)
		_ = unix.Close(fd)
	}
}

func open(asked byte) (fd int, err error) {
	switch asked {
	case AskIPv4Socket:
		return unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	case AskIPv6Socket:
		return unix.Socket(unix.AF_INET6, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	default:
		return unix.Open("/proc", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
}
