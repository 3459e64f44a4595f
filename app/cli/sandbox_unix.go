//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/agentco/agentco/worker/sandbox"
)

// attach gives a sandbox this command's input and output. For a terminal it gets one of its own,
// since a program that had the person's could type into their shell.
func attach(options *sandbox.Options) (detach func(), err error) {
	options.Stdio = [3]*os.File{os.Stdin, os.Stdout, os.Stderr}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		// It is in a session of its own, so the terminal is not its controlling one, and takes no typing from it.
		return func() {}, nil
	}
	outer, inner, err := pty.Open()
	if err != nil {
		return nil, err
	}
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return nil, errors.Join(err, outer.Close(), inner.Close())
	}
	_ = pty.InheritSize(os.Stdin, outer)
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			_ = pty.InheritSize(os.Stdin, outer)
		}
	}()
	go func() { _, _ = io.Copy(outer, os.Stdin) }()
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		_, _ = io.Copy(os.Stdout, outer)
	}()
	options.Stdio, options.Terminal = [3]*os.File{inner, inner, inner}, true
	return func() {
		signal.Stop(resized)
		_ = inner.Close()
		<-shown
		_ = term.Restore(int(os.Stdin.Fd()), before)
	}, nil
}
