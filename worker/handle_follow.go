package worker

import (
	"context"
	"runtime"
	"time"
)

// A live run's batches are small, so that no other write waits long behind a
// flood of output. An ended run's are large, since its workspace stays locked until they are stored.
const (
	liveBatch  = 500
	drainBatch = 10_000
)

// windowsTick is how often a journal is read on Windows, where nothing tells of a write.
const windowsTick = 100 * time.Millisecond

// JournalStore is where the app keeps the journal of one run. Follow and Finish
// may use it at the same time.
type JournalStore interface {
	// Offset returns how much of the journal is stored, and whether the run is
	// still live. Nothing is stored for a run that is not.
	Offset(ctx context.Context) (offset int64, live bool, err error)
	// Append stores a batch and moves the offset to the batch's End, both or
	// neither. If the offset is no longer at from, it stores nothing and
	// returns false. That is what stores each record exactly once.
	Append(ctx context.Context, from int64, batch Batch) (stored bool, err error)
}

// Follow stores the journal as it is written, until ctx ends. It gives the result
// of each try to report, and after an error tries again on the next tick.
func (h *Handle) Follow(ctx context.Context, tick time.Duration, store JournalStore, report func(context.Context, error)) {
	// On Windows fsnotify can close a handle twice when a watch is removed, and so close some other file or connection.
	if runtime.GOOS == "windows" {
		tick = min(tick, windowsTick)
	} else {
		h.pool.notifyOfWrites(ctx, h)
	}
	// A notice of a write can be lost, which the next tick makes up for.
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		_, err := h.storeJournal(ctx, store, liveBatch)
		report(ctx, err)
		wrote := h.wrote
		if err != nil {
			wrote = nil
		}
		select {
		case <-wrote:
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// storeJournal stores what the journal has beyond the stored offset, and returns the journal's outcome if it has one.
func (h *Handle) storeJournal(ctx context.Context, store JournalStore, batchSize int) (*Outcome, error) {
	for {
		offset, live, err := store.Offset(ctx)
		if err != nil || !live {
			return nil, err
		}
		batch, err := readJournal(h.folder.path(journalFile), offset, batchSize)
		if err != nil {
			return nil, err
		}
		if len(batch.Records) == 0 {
			return batch.Outcome, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		stored, err := store.Append(ctx, offset, batch)
		if err != nil {
			return nil, err
		}
		if stored {
			// A worker that is far ahead waits for this number to grow.
			h.folder.set(ingestedFile, batch.End)
		}
	}
}
