package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

// Handle is all that the app knows of a worker: it can start it, read its
// journal from an offset, send to it, tell if it is alive, and bury it.
type Handle struct {
	pool   *Pool
	runID  string
	folder folder
	lock   *flock.Flock
	wrote  chan struct{}
	// child and childID are set if this process started the worker. Only Start writes them,
	// since answers and output are still being passed on when a worker is buried.
	child   *os.Process
	childID proctree.ID
	reaping sync.Once
}

// Start starts the worker. One that dies at once is no error: it leaves a
// journal without Started.
func (h *Handle) Start(spec Spec) error {
	if err := errors.Join(os.MkdirAll(string(h.folder), 0o700), h.folder.touch(journalFile), h.give(spec.Given), h.writePermits(spec.Permits)); err != nil {
		return err
	}
	log, err := os.OpenFile(h.folder.path(logFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd := spawn.Detached(h.pool.executable, Subcommand, string(h.folder))
	cmd.Dir, cmd.Stderr = h.pool.dir, log
	// One processor is enough for copying lines. Under this GOGC a worker starts without a collection.
	cmd.Env = append(os.Environ(), proctree.MarkerVariable+"="+h.runID, "GOMAXPROCS=1", "GOGC=100")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	h.child = cmd.Process
	h.childID, _ = proctree.Identify(cmd.Process.Pid)
	// In the background, because a worker that is frozen reads nothing.
	go func() { _ = errors.Join(json.NewEncoder(stdin).Encode(spec), stdin.Close()) }()
	return nil
}

// Watch returns a channel that tells of writes to the journal, until ctx ends.
// It may miss one, so its reader also looks on every tick.
func (h *Handle) Watch(ctx context.Context) <-chan struct{} {
	path := h.folder.path(journalFile)
	h.pool.watched.Store(path, h)
	_ = h.pool.watcher.Add(path)
	context.AfterFunc(ctx, func() {
		h.pool.watched.Delete(path)
		_ = h.pool.watcher.Remove(path)
	})
	return h.wrote
}

func (h *Handle) wake() {
	select {
	case h.wrote <- struct{}{}:
	default:
	}
}

// Read returns up to limit records of the journal from an offset.
func (h *Handle) Read(offset int64, limit int) (Stretch, error) {
	return readJournal(h.folder.path(journalFile), offset, limit)
}

// LeftOutcome returns the outcome of a worker that could not write the end of its journal, or nil.
func (h *Handle) LeftOutcome() (outcome *Outcome) {
	text, _ := os.ReadFile(h.folder.path(outcomeFile))
	_ = json.Unmarshal(text, &outcome)
	return outcome
}

// Ingested tells the worker how far its journal is stored.
func (h *Handle) Ingested(offset int64) { h.folder.set(ingestedFile, offset) }

// Beat gives the worker a heartbeat, and returns the worker's own. That value
// keeps changing while the worker runs.
func (h *Handle) Beat() int64 {
	h.folder.beat(appBeatFile)
	return h.folder.get(workerBeatFile)
}

// Stop asks the worker to end its agent.
func (h *Handle) Stop() error {
	if err := h.folder.touch(stopFile); err != nil {
		return err
	}
	h.nudge()
	return nil
}

// nudge has the worker look at its folder before its next tick.
func (h *Handle) nudge() {
	if ids := h.processes(); len(ids) > 0 {
		ids[0].Signal(proctree.Nudge)
	}
}

// processes returns the worker and then the agent, as far as they are known.
func (h *Handle) processes() (ids []proctree.ID) {
	if h.child != nil {
		ids = append(ids, h.childID)
	}
	head, _ := h.Read(0, 2)
	for _, record := range head.Records {
		switch {
		case record.Started != nil:
			ids = append(ids, record.Started.Worker)
		case record.Agent != nil:
			ids = append(ids, *record.Agent)
		}
	}
	return ids
}

// Alive reports whether anyone holds the worker's flock.
func (h *Handle) Alive() bool {
	probe := flock.New(h.folder.path(lockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = probe.Close() }()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Seize takes the worker's flock if it is free. From then on no worker can start here.
func (h *Handle) Seize() bool {
	_ = os.MkdirAll(string(h.folder), 0o700)
	seized, _ := h.lock.TryLock()
	return seized
}

// Wait returns when the worker has exited or ctx ends.
func (h *Handle) Wait(ctx context.Context) {
	for {
		if ids := h.processes(); len(ids) > 0 {
			proctree.Wait(ctx, ids[0])
			return
		}
		// An adopted worker that has yet to write its first record.
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return
		}
		if h.Seize() {
			return
		}
	}
}

// Bury leaves a tombstone, takes the flock, and kills what is left of the run,
// the worker included. After it the journal is final. It can be repeated.
func (h *Handle) Bury(ctx context.Context) error {
	kill := func() error {
		if h.copied() {
			return nil
		}
		return proctree.New(h.runID, h.processes()...).End(ctx, 0)
	}
	for !h.Seize() {
		if err := kill(); err != nil {
			return err
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("cannot lock %s: %w", h.folder, ctx.Err())
		}
	}
	// The processes end even if a full disk leaves no room for the tombstone.
	if err := errors.Join(h.folder.touch(tombstoneFile), kill()); err != nil {
		return err
	}
	if h.child != nil {
		h.reaping.Do(func() { _, _ = h.child.Wait() })
	}
	return nil
}

// MarkForeign says that the run was live in another data folder. Unless its worker's journal has come along, its processes are not this app's to end.
func (h *Handle) MarkForeign() error {
	return errors.Join(os.MkdirAll(string(h.folder), 0o700), h.folder.touch(foreignFile))
}

// copied reports whether the run's processes belong to the app of another data
// folder, as when this folder is a copy of one that still exists.
func (h *Handle) copied() bool {
	head, _ := h.Read(0, 1)
	if len(head.Records) == 0 || head.Records[0].Started == nil {
		_, err := os.Stat(h.folder.path(foreignFile))
		return err == nil
	}
	original, originalErr := os.Stat(head.Records[0].Started.Folder)
	own, ownErr := os.Stat(string(h.folder))
	return originalErr == nil && ownErr == nil && !os.SameFile(original, own)
}

// Log returns the start of what the worker itself complained of.
func (h *Handle) Log() string {
	text, _ := os.ReadFile(h.folder.path(logFile))
	line, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return line
}

// Release lets go of the flock, if Seize or Bury took it.
func (h *Handle) Release() { _ = h.lock.Close() }

// Remove deletes the folder of a buried worker. The journal goes before the
// tombstone, so a worker that starts late always misses one or finds the other.
func (h *Handle) Remove() error {
	err := os.Remove(h.folder.path(journalFile))
	h.Release()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(string(h.folder))
}
