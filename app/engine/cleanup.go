package engine

import (
	"context"
	"time"
)

// cleanupPause gathers a burst of changes into one look.
const cleanupPause = 200 * time.Millisecond

// cleanupLoop clears worktrees away after changes of state. It has a goroutine of its
// own, since removing a large one must not hold up a run.
func (e *Engine) cleanupLoop(ctx context.Context) {
	faults := retryLog{log: e.Log, what: "clearing worktrees away"}
	for first := true; ; first = false {
		changed := e.Store.StateChanged()
		err := e.Folders.CleanUp(ctx, first)
		var again <-chan time.Time
		faults.note(ctx, err)
		if err != nil {
			changed, again = nil, time.After(sweepEvery)
		}
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(cleanupPause):
		case <-ctx.Done():
			return
		}
	}
}
