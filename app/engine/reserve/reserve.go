// Package reserve holds a folder, as a run does, for what the app does outside any run.
package reserve

import (
	"context"
	"slices"
	"sync"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// releaseTries bounds how long a caller waits for its own release.
const releaseTries = 2

// Reserver grants reservations, and remembers the releases that have failed so far.
type Reserver struct {
	Store *db.Store
	// OnPending, if set, is called when a release has failed, and is pending.
	OnPending func()

	mu      sync.Mutex
	pending []string
}

// With does work while it holds a reservation, and returns work's error. A
// release that fails stays pending, and until ReleasePending has made it others get Busy.
func (r *Reserver) With(ctx context.Context, reservation db.Reservation, work func() error) error {
	pending := r.Pending()
	if err := r.Store.Reserve(ctx, reservation, pending); err != nil {
		// Any other error may have come after the commit.
		if model.CodeOf(err) != model.Busy {
			r.addPending(reservation.Holder)
		}
		return err
	}
	r.dropPending(pending)
	defer r.release(ctx, reservation.Holder)
	return work()
}

func (r *Reserver) release(ctx context.Context, holder string) {
	for try := 0; try < releaseTries && ctx.Err() == nil; try++ {
		if r.Store.Release(ctx, holder) == nil {
			return
		}
	}
	r.addPending(holder)
}

// ReleasePending makes the releases that are pending.
func (r *Reserver) ReleasePending(ctx context.Context) error {
	pending := r.Pending()
	if len(pending) == 0 {
		return nil
	}
	if err := r.Store.Release(ctx, pending...); err != nil {
		return err
	}
	r.dropPending(pending)
	return nil
}

// Pending returns the holders whose release is pending.
func (r *Reserver) Pending() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.pending)
}

func (r *Reserver) addPending(holder string) {
	r.mu.Lock()
	r.pending = append(r.pending, holder)
	r.mu.Unlock()
	if r.OnPending != nil {
		r.OnPending()
	}
}

func (r *Reserver) dropPending(released []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = slices.DeleteFunc(r.pending, func(holder string) bool { return slices.Contains(released, holder) })
}
