package worker

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/gofrs/flock"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

// Handle is the app's side of one attempt at a run. The app uses it in this order:
//
//  1. Start starts the worker, which Spawn may have made ready. An app that finds the worker Alive skips this.
//  2. Watch waits until the attempt is over. Follow and Answer run beside it.
//  3. Finish ends what is left, stores the rest of the journal, and says how the run ended.
//  4. Discard deletes the worker's folder, once the app has stored that end.
//
// The app may crash at any point. The next one takes a new Handle from its Pool, and goes on with step 2 or 3.
type Handle struct {
	pool   *Pool
	runID  string
	folder folder
	// lock is the worker's flock, which the app takes when the worker is gone.
	lock *flock.Flock
	// wrote tells of writes to the journal.
	wrote chan struct{}
	// spawned is a worker that waits for Start.
	spawned *spawnedWorker
	// child and childID are set if this process started the worker. Only Start
	// writes them, since Follow and Answer may still be running during Finish.
	child   *os.Process
	childID proctree.ID
	reaping sync.Once
	// ended is set once the run's processes are gone and no worker can start.
	ended bool
}

// spawnedWorker is a process that does nothing until it has read its Spec, and exits if the app goes first.
type spawnedWorker struct {
	cmd   *exec.Cmd
	stdin io.WriteCloser
}

// Spawn starts the worker's process ahead of Start, so that it loads while the app readies the run.
// dismiss ends it, unless Start has given it a job. A failure is left to Start, which tries again.
func (h *Handle) Spawn() (dismiss func()) {
	h.spawned, _ = h.spawn()
	return func() {
		if h.spawned != nil {
			_ = h.spawned.cmd.Process.Kill()
			_ = h.spawned.cmd.Wait()
			h.spawned = nil
		}
	}
}

func (h *Handle) spawn() (*spawnedWorker, error) {
	if err := h.folder.create(); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(h.folder.path(logFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd := spawn.Detached(h.pool.executable, Subcommand, string(h.folder))
	cmd.Dir, cmd.Stderr = h.pool.dir, log
	// One processor is enough for copying lines. With GOGC at its default, a worker starts without a
	// garbage collection.
	cmd.Env = append(os.Environ(), proctree.MarkerVariable+"="+h.runID, "GOMAXPROCS=1", "GOGC=100")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &spawnedWorker{cmd, stdin}, nil
}

// Start starts the worker. One that dies at once is no error: it leaves a
// journal without Started.
func (h *Handle) Start(spec Spec) (err error) {
	if err := h.prepareFolder(spec); err != nil {
		return err
	}
	if h.spawned == nil {
		h.spawned, err = h.spawn()
		if err != nil {
			return err
		}
	}
	stdin := h.spawned.stdin
	h.child, h.spawned = h.spawned.cmd.Process, nil
	h.childID, _ = proctree.Identify(h.child.Pid)
	// In the background, because a worker that is frozen reads nothing.
	go func() { _ = errors.Join(json.NewEncoder(stdin).Encode(spec), stdin.Close()) }()
	return nil
}

func (h *Handle) prepareFolder(spec Spec) error {
	if err := h.folder.create(); err != nil {
		return err
	}
	if err := h.folder.touch(journalFile); err != nil {
		return err
	}
	if err := h.writeInputs(spec); err != nil {
		return err
	}
	if spec.Sandbox != nil {
		if err := os.MkdirAll(h.folder.path(sandboxDir), 0o700); err != nil {
			return err
		}
	}
	h.folder.set(portFile, int64(spec.Port))
	return h.folder.writePermits(spec.Permits)
}

// Port returns that of the Spec with which the worker was started, or 0.
func (h *Handle) Port() int { return int(h.folder.get(portFile)) }

// Sandboxed reports whether the worker was started with a sandbox.
func (h *Handle) Sandboxed() bool { return h.folder.has(sandboxDir) }

// Alive reports whether the worker's flock is held: by the worker, or by the
// app between Finish and Discard.
func (h *Handle) Alive() bool {
	probe := flock.New(h.folder.path(lockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = probe.Close() }()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Close lets go of the worker's flock, if the app has taken it. A worker that still runs goes on.
func (h *Handle) Close() { _ = h.lock.Close() }

// tryLock takes the worker's flock if it is free. While the app holds it, no worker can start in this folder.
func (h *Handle) tryLock() bool {
	_ = h.folder.create()
	locked, _ := h.lock.TryLock()
	return locked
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
	head, _ := readJournal(h.folder.path(journalFile), 0, 2)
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
