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

// Desk grants reservations, and remembers the releases that are still owed.
type Desk struct {
	Store *db.Store
	// Owing, if set, is called when a release has become owed.
	Owing func()

	mu   sync.Mutex
	owed []string
}

// With does work while it holds a reservation, and returns work's error. A
// release that fails stays owed, and until Repair has made it others get Busy.
func (d *Desk) With(ctx context.Context, r db.Reservation, work func() error) error {
	owed := d.Owed()
	if err := d.Store.Reserve(ctx, r, owed); err != nil {
		// Any other error may have come after the commit.
		if model.CodeOf(err) != model.Busy {
			d.owe(r.Holder)
		}
		return err
	}
	d.settle(owed)
	defer d.release(ctx, r.Holder)
	return work()
}

func (d *Desk) release(ctx context.Context, holder string) {
	for try := 0; try < releaseTries && ctx.Err() == nil; try++ {
		if d.Store.Release(ctx, holder) == nil {
			return
		}
	}
	d.owe(holder)
}

// Repair makes the releases that are owed.
func (d *Desk) Repair(ctx context.Context) error {
	owed := d.Owed()
	if len(owed) == 0 {
		return nil
	}
	if err := d.Store.Release(ctx, owed...); err != nil {
		return err
	}
	d.settle(owed)
	return nil
}

// Owed returns the holders whose release is owed.
func (d *Desk) Owed() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.owed)
}

func (d *Desk) owe(holder string) {
	d.mu.Lock()
	d.owed = append(d.owed, holder)
	d.mu.Unlock()
	if d.Owing != nil {
		d.Owing()
	}
}

func (d *Desk) settle(paid []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.owed = slices.DeleteFunc(d.owed, func(holder string) bool { return slices.Contains(paid, holder) })
}
