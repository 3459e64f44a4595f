package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/worker/proctree"
)

// Main is the worker process. Its one argument is its folder, and its Spec is
// on stdin. It returns the exit status.
func Main(args []string) int {
	if len(args) != 1 {
		fmt.Fprintln(os.Stderr, "A worker is started by the app, not by hand.")
		return 2
	}
	if err := work(folder(args[0])); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// work claims the folder, journals that it has started, runs the agent, and journals the outcome.
func work(f folder) error {
	// Linux kills the agent when the thread that started it exits, so that has to be the main thread.
	runtime.LockOSThread()
	proctree.CloseInherited()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, proctree.Nudge, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	var spec Spec
	if err := json.NewDecoder(os.Stdin).Decode(&spec); errors.Is(err, io.EOF) {
		return nil // The app went before it had a job to give.
	} else if err != nil {
		return fmt.Errorf("cannot read the job: %w", err)
	}
	lock := flock.New(f.path(lockFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if f.has(tombstoneFile) {
		return errors.New("the app gave this run up before it started")
	}
	journal, err := openJournal(f)
	if err != nil {
		return err
	}
	if err := proctree.Contain(spec.RunID); err != nil {
		return fmt.Errorf("cannot keep track of the run's processes: %w", err)
	}
	if err := f.reserveSpace(); err != nil {
		return err
	}
	clean := newCleaner(spec.Secrets)
	if err := f.writeFingerprints(clean.secrets); err != nil {
		return err
	}
	self, _ := proctree.Identify(os.Getpid())
	started := Started{Version: journalVersion, Worker: self, BaseCommit: spec.BaseCommit, Folder: string(f), Sandboxed: spec.Sandbox != nil}
	if err := journal.append(Record{Started: &started}, true); err != nil {
		return err
	}
	f.sync()

	r := &run{
		spec: spec, folder: f, journal: journal, clean: clean, signals: signals, tree: proctree.New(spec.RunID, self),
		approvals: &approvalGate{folder: f, journal: journal, clean: clean, allowed: map[string]Rule{}}, overspent: make(chan struct{}, 1),
	}
	r.inbox = connectors.NewInbox(r.noteDelivery)
	outcome := r.execute()
	outcome.Message = r.clean.text(outcome.Message)
	return journal.finish(outcome, spec.Limits.Orphan)
}
