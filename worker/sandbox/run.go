package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/agentco/agentco/connectors"
)

// Run runs a command in a sandbox to its end, and returns its exit status as a shell would give it.
// It then kills what the command has left running, as it does when ctx ends. It makes options.Folder itself.
func Run(ctx context.Context, plan Plan, options Options) (status int, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	options.Folder, err = os.MkdirTemp(options.Folder, "sandbox-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, CleanUp(options.Folder)) }()
	s, err := Start(plan, options)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, s.system.kill)()
	if options.Started != nil {
		options.Started(s)
	}
	reaped := make(chan struct{})
	ended := s.Wait(func(process *os.Process) (none syscall.WaitStatus, err error) {
		defer close(reaped)
		state, err := process.Wait()
		if err != nil {
			return none, err
		}
		return state.Sys().(syscall.WaitStatus), nil
	})
	s.system.kill()
	<-reaped
	if ended.Signaled() {
		return 128 + int(ended.Signal()), s.Close()
	}
	return ended.ExitStatus(), s.Close()
}

// Check starts a sandbox with nothing in it, and returns why that fails. find looks for a program on the PATH.
// It returns the Tool of a plan.
func Check(ctx context.Context, find func(name string) (string, error), executable string) (tool string, err error) {
	tool, err = findTool(find)
	if err != nil {
		return "", err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return "", err
	}
	defer null.Close()
	plan := Plan{Tool: tool, Mounts: append(SystemMounts(), Mount{Path: executable, Access: Read})}
	status, err := Run(ctx, plan, Options{
		Command: connectors.Command{Path: "/bin/sh", Args: []string{"-c", "exit"}}, Dir: "/", Stdio: [3]*os.File{null, null, null}, Executable: executable,
	})
	if err != nil {
		return "", err
	}
	if status != 0 {
		return "", fmt.Errorf("a shell in the sandbox ended with status %d", status)
	}
	return tool, nil
}
