package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agentco/agentco/worker"
)

// Recovery counts what an app has recovered since it started.
type Recovery struct {
	Adopted     int `json:"adopted" doc:"Runs whose worker outlived the last app."`
	Finished    int `json:"finished" doc:"Runs that came to their end while no app was running."`
	Interrupted int `json:"interrupted" doc:"Runs whose worker or agent died or froze."`
	Requeued    int `json:"requeued" doc:"Runs that were started again because their agent had never started."`
}

type recoveryCounter struct {
	mu     sync.Mutex
	counts Recovery
}

func (t *recoveryCounter) add(count func(*Recovery)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	count(&t.counts)
}

// Recovered returns the counts so far.
func (e *Engine) Recovered() (counts Recovery) {
	e.recovered.add(func(r *Recovery) { counts = *r })
	return counts
}

// recoverTimeout is how long the start waits for dead runs to be closed. A
// slower recovery goes on behind a working app.
const recoverTimeout = 2 * time.Second

// recover takes over the runs of the last app, so that the first answer of
// this one already shows none as running that is dead.
func (d *dispatcher) recover(ctx context.Context) error {
	// Before any supervisor or new run, since a stray may still write to a folder.
	if err := d.sweep(ctx); err != nil {
		d.Log.Error("cannot clear up after the last app", "error", err)
	}
	if err := d.clearReservations(ctx); err != nil {
		return err
	}
	live, err := d.reconcile(ctx)
	if err != nil || len(live) == 0 {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, recoverTimeout)
	defer cancel()
	for _, run := range live {
		if s := d.supervisors[run.ID]; !s.adopted {
			select {
			case <-s.attemptClosed.fired:
			case <-patience.Done():
			}
		}
	}
	counts := d.Recovered()
	d.Log.Info("recovered runs", "adopted", counts.Adopted, "finished", counts.Finished, "interrupted", counts.Interrupted, "requeued", counts.Requeued)
	return nil
}

// clearReservations frees what the last app held outside any run.
func (d *dispatcher) clearReservations(ctx context.Context) error {
	holders, err := d.Store.Reservations(ctx)
	if err != nil {
		return err
	}
	for _, holder := range holders {
		err = errors.Join(err, d.Folders.AwaitLeftoverGit(ctx, holder), d.Store.Release(ctx, holder))
	}
	return err
}

// sweep clears away the folders and processes of runs that are no longer live,
// and writes the handoff files that are missing.
func (d *dispatcher) sweep(ctx context.Context) error {
	return errors.Join(d.clearStrays(ctx), d.repairHandoffs(ctx))
}

// strays returns the folders of runs that are not live.
func (d *dispatcher) strays(ctx context.Context) ([]*worker.Handle, error) {
	live, err := d.Store.LiveRuns(ctx)
	if err != nil {
		return nil, err
	}
	owned := map[string]bool{}
	for _, run := range live {
		owned[run.ID] = true
	}
	for id := range d.supervisors {
		owned[id] = true
	}
	return d.pool.Strays(owned)
}

func (d *dispatcher) clearStrays(ctx context.Context) error {
	strays, err := d.strays(ctx)
	for _, stray := range strays {
		err = errors.Join(err, stray.Discard(ctx))
	}
	return err
}
