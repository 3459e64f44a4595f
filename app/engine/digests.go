package engine

import (
	"context"
	"time"
)

// digestLoop stores each day's digest once the day is over. It sets a timer only
// on a day on which something changed, so an idle app neither wakes nor writes.
func (e *Engine) digestLoop(ctx context.Context) {
	faults := retryLog{log: e.Log, what: "storing the daily digests"}
	var due time.Time
	for {
		changed := e.Store.StateChanged()
		// The wall clock decides, since a timer stands still while the computer sleeps.
		if now := time.Now(); !now.Before(due) {
			var err error
			due, err = e.Reports.StoreDigests(ctx, now)
			faults.note(ctx, err)
			if err != nil {
				due = now.Add(sweepEvery)
			}
		}
		var dayEnds <-chan time.Time
		if !due.IsZero() {
			dayEnds = time.After(time.Until(due))
		}
		select {
		case <-changed:
		case <-dayEnds:
		case <-ctx.Done():
			return
		}
	}
}
