//go:build !linux

package proctree

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// KillWithParent does nothing: only Linux has a signal for a parent's death.
func KillWithParent(*exec.Cmd) {}

// Childless always reports false: only on Linux do orphans become the worker's children, so elsewhere
// it cannot know.
func Childless() bool { return false }

// Reap waits for a child.
func Reap(child *os.Process) (status syscall.WaitStatus, err error) {
	state, err := child.Wait()
	if err != nil {
		return status, err
	}
	status, _ = state.Sys().(syscall.WaitStatus)
	return status, nil
}

// Wait returns when a process, which need not be a child, has gone or ctx ends.
func Wait(ctx context.Context, id ID) { pollUntilGone(ctx, id) }
