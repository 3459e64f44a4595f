//go:build unix

package awake

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors/spawn"
)

const (
	// grantTimeout is how long the system may take to grant a lock.
	grantTimeout = 5 * time.Second
	// exitTimeout is how long a child may take to exit once its pipe is closed.
	exitTimeout = 500 * time.Millisecond
)

// holdWith starts a program that holds a lock for as long as a command runs. The command prints a line,
// which shows that the lock was granted, and then waits for the end of its stdin.
func holdWith(ctx context.Context, program string, args ...string) (*Lock, error) {
	// Away from the terminal, it cannot ask for a password there.
	cmd := spawn.Detached(program, append(args, "/bin/sh", "-c", "echo; read -r line")...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = "/", &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	granted, ended := make(chan struct{}), make(chan struct{})
	go func() {
		if n, _ := stdout.Read(make([]byte, 1)); n > 0 {
			close(granted)
		}
	}()
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	lock := &Lock{By: program, ended: ended, release: func() {
		_ = stdin.Close()
		select {
		case <-ended:
		case <-time.After(exitTimeout):
			_ = cmd.Process.Kill()
		}
	}}

	ctx, cancel := context.WithTimeout(ctx, grantTimeout)
	defer cancel()
	select {
	case <-granted:
		return lock, nil
	case <-ended:
		said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return nil, fmt.Errorf("%s failed: %s", filepath.Base(program), cmp.Or(strings.TrimSuffix(said, "."), cmd.ProcessState.String()))
	case <-ctx.Done():
		lock.Release()
		return nil, fmt.Errorf("%s did not answer", filepath.Base(program))
	}
}
