package engine

import (
	"context"
	"time"
)

// tidyPause gathers a burst of changes into one look.
const tidyPause = 200 * time.Millisecond

// tidy clears worktrees away after changes of state. It has a goroutine of its
// own, since removing a large one must not hold up a run.
func (e *Engine) tidy(ctx context.Context) {
	faults := faultLog{log: e.Log, what: "clearing worktrees away"}
	for first := true; ; first = false {
		changed := e.Store.StateChanged()
		err := e.Folders.Tidy(ctx, first)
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
		case <-time.After(tidyPause):
		case <-ctx.Done():
			return
		}
	}
}
