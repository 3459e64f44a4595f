package db_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
)

// race runs eight jobs at once, each on a handle of its own, and counts their codes.
func (f *fixture) race(job func(n int, store *db.Store) error) map[db.Code]int {
	var mu sync.Mutex
	var all sync.WaitGroup
	codes, start := map[db.Code]int{}, make(chan struct{})
	for n := range 8 {
		store := f.open()
		all.Go(func() {
			<-start
			err := job(n, store)
			// A busy machine can keep a racer from the write lock for longer than it waits.
			for db.CodeOf(err) == db.Unavailable {
				err = job(n, store)
			}
			mu.Lock()
			defer mu.Unlock()
			codes[db.CodeOf(err)]++
		})
	}
	close(start)
	all.Wait()
	return codes
}

func TestOneOfEightRacersWins(t *testing.T) {
	f := newFixture(t)
	oneTask, workspace := slices.Repeat([]db.Task{f.task(f.workspace())}, 8), f.workspace()
	var oneFolder []db.Task
	for range 8 {
		oneFolder = append(oneFolder, f.task(workspace))
	}
	for _, tasks := range [][]db.Task{oneTask, oneFolder} {
		require.Equal(t, map[db.Code]int{"": 1, db.Busy: 7}, f.race(func(n int, store *db.Store) error {
			_, err := store.Claim(t.Context(), tasks[n].ID, newClaim())
			return err
		}))
	}
	require.Len(t, must(f.LiveRuns(t.Context())), 2)
	require.Empty(t, must(f.Audit(t.Context())))
}

func TestFencingTokensRiseAcrossRestarts(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	var highest int64
	for range 3 {
		run := f.claim(task)
		leases := must(f.Leases(t.Context()))
		require.Len(t, leases, 2)
		require.Greater(t, leases[0].Token, highest)
		highest = leases[1].Token

		f.end(run, lost)
		must(f.Resume(t.Context(), task.ID, db.Resumption{}))
		require.NoError(t, f.Close())
		f.Store = f.open()
	}
}

func TestLateHolderCanNeitherFreeNorWrite(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	old := f.claim(task)
	f.end(old, lost)
	must(f.Resume(t.Context(), task.ID, db.Resumption{}))
	successor := f.claim(task)
	leases, events := must(f.Leases(t.Context())), must(f.LastEventID(t.Context()))

	require.False(t, must(f.EndRun(t.Context(), old.ID, db.Ending{}, handoff)))
	err := f.Ingest(t.Context(), old.ID, db.Batch{To: 10, Events: []db.Event{{Type: db.EventText, Text: "late"}}})
	require.Equal(t, db.Stale, db.CodeOf(err))

	require.Equal(t, leases, must(f.Leases(t.Context())))
	require.Equal(t, events, must(f.LastEventID(t.Context())))
	require.Equal(t, &successor.ID, must(f.Task(t.Context(), task.ID)).CheckoutRunID)
}

func TestBatchIsStoredByOneOfEightRacers(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	require.Equal(t, map[db.Code]int{"": 1, db.Stale: 7}, f.race(func(_ int, store *db.Store) error {
		return store.Ingest(t.Context(), run.ID, db.Batch{To: 10, Events: []db.Event{{Type: db.EventText, Text: "once"}}})
	}))
	require.Len(t, must(f.History(t.Context(), run.ID, db.HistoryPage{Text: "once"})).Items, 1)
}
