package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

// runInForeground gives this command's terminal to a program outside any sandbox, and returns its exit status as an error.
func runInForeground(ctx context.Context, command connectors.Command, dir string) error {
	// Ctrl-C reaches both processes, and is meant for the program.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	// KillWithParent follows the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd := spawn.Foreground(ctx, command.Path, command.Args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(command.Env, []string{"PWD=" + dir})
	cmd.Cancel, cmd.WaitDelay = func() error { return proctree.Interrupt(cmd.Process, syscall.SIGHUP) }, 2*time.Second
	proctree.KillWithParent(cmd)
	err := cmd.Run()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return exitStatus(max(exit.ExitCode(), 1))
	}
	return err
}
