package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/worker/proctree"
	"github.com/agentco/agentco/worker/sandbox"
)

// EndTimeout is how long the app tries to end a run's processes, before it reports an error.
const EndTimeout = 10 * time.Second

// End is how an attempt ended, as far as its worker has said.
type End struct {
	// Outcome is nil if the worker did not get as far as recording one.
	Outcome *Outcome
	// Log is then the first line of the worker's own standard error, if there is any.
	Log string
}

// Finish ends the processes that are left of the run, the worker included, stores
// the rest of the journal, and returns how the attempt ended. From then on no worker
// can start in the folder. It can be repeated until Discard, also by another app.
//
// fromElsewhere says that the run was live in another data folder. Unless its
// journal has come along, its processes are then left alone.
func (h *Handle) Finish(ctx context.Context, store JournalStore, fromElsewhere bool) (End, error) {
	if fromElsewhere {
		if err := h.markForeign(); err != nil {
			return End{}, err
		}
	}
	if err := h.endProcesses(ctx); err != nil {
		return End{}, err
	}
	outcome, err := h.storeJournal(ctx, store, drainBatch)
	if err != nil {
		return End{}, err
	}
	if outcome == nil {
		outcome = h.folder.fallbackOutcome()
	}
	if outcome == nil {
		return End{Log: h.folder.firstLogLine()}, nil
	}
	return End{Outcome: outcome}, nil
}

// Discard deletes the worker's folder with its journal, and closes the handle.
// If Finish has not ended the run's processes, it does that first.
func (h *Handle) Discard(ctx context.Context) error {
	defer h.Close()
	if !h.ended {
		if err := h.endProcesses(ctx); err != nil {
			return err
		}
	}
	if err := sandbox.CleanUp(h.folder.path(sandboxDir)); err != nil {
		return err
	}
	// The journal goes before the tombstone, so a worker that starts late
	// either finds the tombstone or misses the journal, and exits.
	if err := disk.RemoveAll(h.folder.path(journalFile)); err != nil {
		return err
	}
	// Windows cannot delete a file that is open.
	h.Close()
	return disk.RemoveAll(string(h.folder))
}

// endProcesses takes the flock, leaves a tombstone, and kills what is left of the run. After it the journal is final.
func (h *Handle) endProcesses(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, EndTimeout)
	defer cancel()
	for !h.tryLock() {
		if err := h.kill(ctx); err != nil {
			return err
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("cannot lock %s: %w", h.folder, ctx.Err())
		}
	}
	// The processes end even if a full disk leaves no room for the tombstone.
	if err := errors.Join(h.folder.touch(tombstoneFile), h.kill(ctx)); err != nil {
		return err
	}
	if h.child != nil {
		h.reaping.Do(func() { _, _ = h.child.Wait() })
	}
	h.ended = true
	return nil
}

func (h *Handle) kill(ctx context.Context) error {
	if h.isForeign() {
		return nil
	}
	tree := proctree.New(h.runID, h.processes()...)
	tree.Recall(h.folder.path(lineageFile))
	return tree.End(ctx, 0)
}

// markForeign leaves its mark in the folder, so that a later Discard by another handle knows too.
func (h *Handle) markForeign() error {
	if err := h.folder.create(); err != nil {
		return err
	}
	return h.folder.touch(foreignFile)
}

// isForeign reports whether the run's processes belong to the app of another data
// folder, as when this folder is a copy of one that still exists.
func (h *Handle) isForeign() bool {
	head, _ := readJournal(h.folder.path(journalFile), 0, 1)
	if len(head.Records) == 0 || head.Records[0].Started == nil {
		return h.folder.has(foreignFile)
	}
	original, err := os.Stat(head.Records[0].Started.Folder)
	if err != nil {
		return false
	}
	own, err := os.Stat(string(h.folder))
	if err != nil {
		return false
	}
	return !os.SameFile(original, own)
}
