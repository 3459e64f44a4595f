// Package takeover is what the app and the command "agentco task takeover" share of a takeover's terminal.
//
// The command holds a flock in the data folder for as long as the terminal is open, so the app knows
// that also after a restart, and knows when the command was killed. It then asks the app for a Job, and runs it.
package takeover

import (
	"context"
	"crypto/subtle"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
	"github.com/agentco/agentco/worker/sandbox"
)

// Job is what a terminal runs. It holds secrets, and is never stored.
type Job struct {
	// CLI names the CLI whose conversation it reopens. It is empty for a shell.
	CLI     string             `json:"cli"`
	Command connectors.Command `json:"command"`
	Dir     string             `json:"dir"`
	// Note, if set, is what the person must know before it starts.
	Note string `json:"note,omitempty"`
	// Sandbox is nil if it runs without one. Hosts are those that the person has allowed it.
	Sandbox *sandbox.Plan `json:"sandbox,omitempty"`
	Hosts   []string      `json:"hosts,omitempty"`
	// Executable is the binary that the sandbox shows, which may be another than the command's own.
	Executable string `json:"executable"`
}

// Terminal is the folder of one task's terminal.
type Terminal string

// TerminalOf returns that of a task.
func TerminalOf(data home.Dir, taskID string) Terminal {
	return Terminal(filepath.Join(data.Path("takeovers"), taskID))
}

func (t Terminal) path(name string) string { return filepath.Join(string(t), name) }

// ScratchDir is for the files that a connector writes for its CLI.
func (t Terminal) ScratchDir() string { return t.path("scratch") }

// SandboxDir is for a sandbox's own files.
func (t Terminal) SandboxDir() string { return t.path("sandbox") }

// Marker is what the terminal's processes carry.
func (t Terminal) Marker() string { return "takeover in " + string(t) }

const (
	lockFile = "lock"
	// ticketFile is there from the opening of a terminal until it is left in good order.
	ticketFile = "ticket"
)

// Open takes the terminal for this process, and returns the ticket with which it gets its Job. Only someone
// who can write the data folder has one. leave ends that; without orderly, the app ends the processes that are left.
func (t Terminal) Open(ctx context.Context) (ticket string, leave func(orderly bool), err error) {
	if err := os.MkdirAll(string(t), 0o700); err != nil {
		return "", nil, err
	}
	// IsOpen holds the lock for a moment.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := flock.New(t.path(lockFile))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return "", nil, model.Errorf(model.Busy, "This task is open in another terminal. Leave that one first.")
	} else if err != nil {
		return "", nil, err
	}
	ticket = model.NewSecret()
	if err := os.WriteFile(t.path(ticketFile), []byte(ticket), 0o600); err != nil {
		return "", nil, errors.Join(err, lock.Close())
	}
	return ticket, func(orderly bool) {
		if orderly {
			_ = os.Remove(t.path(ticketFile))
		}
		_ = lock.Close()
	}, nil
}

// IsOpen reports whether a process has the terminal.
func (t Terminal) IsOpen() bool {
	probe := flock.New(t.path(lockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = probe.Close() }()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Admits reports whether a ticket is that of the process which has the terminal.
func (t Terminal) Admits(ticket string) bool {
	want, err := os.ReadFile(t.path(ticketFile))
	return err == nil && ticket != "" && subtle.ConstantTimeCompare(want, []byte(ticket)) == 1 && t.IsOpen()
}

// ClearUp ends what a killed terminal has left running, and removes the files of its sandbox. After
// an orderly end it spares what the person has started on purpose, such as an editor.
func (t Terminal) ClearUp(ctx context.Context) error {
	if _, err := os.Stat(t.path(ticketFile)); err == nil {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		if err := proctree.New(t.Marker()).End(ctx, time.Second); err != nil {
			return err
		}
	}
	sandboxes, _ := os.ReadDir(t.SandboxDir())
	for _, own := range sandboxes {
		if err := sandbox.CleanUp(filepath.Join(t.SandboxDir(), own.Name())); err != nil {
			return err
		}
	}
	return os.RemoveAll(t.ScratchDir())
}
