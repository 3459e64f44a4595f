//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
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
	stopTyping := passTyping(outer)
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		_, _ = io.Copy(os.Stdout, outer)
	}()
	options.Stdio, options.Terminal = [3]*os.File{inner, inner, inner}, true
	return func() {
		signal.Stop(resized)
		stopTyping()
		_ = inner.Close()
		<-shown
		_ = term.Restore(int(os.Stdin.Fd()), before)
	}, nil
}

// passTyping copies this command's input to a terminal until stop is called. It reads only what is there
// already, since a read that still waited would swallow the answer to the next question.
func passTyping(to io.Writer) (stop func()) {
	var reading sync.Mutex
	stopped := false
	read := func(keys []byte) (int, error) {
		reading.Lock()
		defer reading.Unlock()
		if stopped {
			return 0, io.EOF
		}
		return os.Stdin.Read(keys)
	}
	go func() {
		for keys := make([]byte, 4096); ; {
			// On macOS, poll does not work on a terminal.
			var input unix.FdSet
			input.Set(syscall.Stdin)
			if _, err := unix.Select(syscall.Stdin+1, &input, nil, nil, nil); errors.Is(err, unix.EINTR) {
				continue
			}
			n, err := read(keys)
			if err != nil {
				return
			}
			_, _ = to.Write(keys[:n])
		}
	}()
	return func() {
		reading.Lock()
		defer reading.Unlock()
		stopped = true
	}
}
