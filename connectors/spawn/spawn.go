// Package spawn is the one place where child processes are made, so that none
// of them opens a console on Windows, or has its arguments read by cmd.exe.
package spawn

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Command is exec.CommandContext for a child without a console. Its Wait does
// not hang on a grandchild that keeps the output open.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := newCommand(ctx, path, args, attributes(false))
	cmd.WaitDelay = time.Second
	return cmd
}

// Foreground returns a command that shares its parent's terminal.
func Foreground(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := newCommand(ctx, path, args, &syscall.SysProcAttr{})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// Detached returns a command that outlives its parent and the parent's terminal.
func Detached(path string, args ...string) *exec.Cmd {
	cmd := newCommand(context.Background(), path, args, attributes(true))
	cmd.WaitDelay = time.Second
	return cmd
}

func newCommand(ctx context.Context, path string, args []string, system *syscall.SysProcAttr) *exec.Cmd {
	var refusal error
	if runtime.GOOS == "windows" {
		path, args = skipShims(path, args)
		if isBatch(path) {
			path, refusal = runAsBatch(system, path, args)
		}
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = system
	if refusal != nil {
		cmd.Err = refusal
	}
	return cmd
}
