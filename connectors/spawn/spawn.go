// Package spawn is the one place where child processes are made, so that none
// of them opens a console on Windows.
package spawn

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Command is exec.CommandContext for a child without a console. Its Wait does
// not hang on a grandchild that keeps the output open.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = attributes(false)
	cmd.WaitDelay = time.Second
	return cmd
}

// Foreground returns a command that shares its parent's terminal.
func Foreground(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdin, os.Stdout, os.Stderr, &syscall.SysProcAttr{}
	return cmd
}

// Detached returns a command that outlives its parent and the parent's terminal.
func Detached(path string, args ...string) *exec.Cmd {
	cmd := Command(context.Background(), path, args...)
	cmd.SysProcAttr = attributes(true)
	return cmd
}
