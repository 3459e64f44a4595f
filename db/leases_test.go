package db_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// race runs eight jobs at once, each on a handle of its own, and counts their codes.
func (f *fixture) race(job func(n int, store *db.Store) error) map[model.Code]int {
	var mu sync.Mutex
	var all sync.WaitGroup
	codes, start := map[model.Code]int{}, make(chan struct{})
	for n := range 8 {
		store := f.OpenAgain()
		all.Go(func() {
			<-start
			err := job(n, store)
			// A busy machine can keep a racer from the write lock for longer than it waits.
			for model.CodeOf(err) == model.Unavailable {
				err = job(n, store)
			}
			mu.Lock()
			defer mu.Unlock()
			codes[model.CodeOf(err)]++
		})
	}
	close(start)
	all.Wait()
	return codes
}

func TestOneOfEightRacersWins(t *testing.T) {
	f := newFixture(t)
	oneTask, workspace := slices.Repeat([]model.Task{f.NewTask(f.NewWorkspace())}, 8), f.NewWorkspace()
	var oneFolder []model.Task
	for range 8 {
		oneFolder = append(oneFolder, f.NewTask(workspace))
	}
	for _, tasks := range [][]model.Task{oneTask, oneFolder} {
		require.Equal(t, map[model.Code]int{"": 1, model.Busy: 7}, f.race(func(n int, store *db.Store) error {
			_, err := store.Claim(t.Context(), tasks[n].ID, dbtest.NewClaim())
			return err
		}))
	}
	require.Len(t, dbtest.Must(f.LiveRuns(t.Context())), 2)
	require.Empty(t, dbtest.Must(f.Doctor.Audit(t.Context())))
}

func TestFencingTokensRiseAcrossRestarts(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	var highest int64
	for range 3 {
		run := f.StartRun(task)
		leases := dbtest.Must(f.Leases(t.Context()))
		require.Len(t, leases, 2)
		require.Greater(t, leases[0].Token, highest)
		highest = leases[1].Token

		f.End(run, dbtest.Lost)
		dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{}))
		require.NoError(t, f.Close())
		f.Store = f.OpenAgain()
	}
}

func TestLateHolderCanNeitherFreeNorWrite(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	old := f.StartRun(task)
	f.End(old, dbtest.Lost)
	dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{}))
	successor := f.StartRun(task)
	leases, events := dbtest.Must(f.Leases(t.Context())), dbtest.Must(f.LastEventID(t.Context()))

	require.False(t, dbtest.Must(f.EndRun(t.Context(), old.ID, model.Ending{}, dbtest.Handoff)))
	err := f.Ingest(t.Context(), old.ID, model.JournalBatch{To: 10, Events: []model.Event{{Type: model.EventText, Text: "late"}}})
	require.Equal(t, model.Stale, model.CodeOf(err))

	require.Equal(t, leases, dbtest.Must(f.Leases(t.Context())))
	require.Equal(t, events, dbtest.Must(f.LastEventID(t.Context())))
	require.Equal(t, &successor.ID, dbtest.Must(f.Task(t.Context(), task.ID)).CheckoutRunID)
}

func TestBatchIsStoredByOneOfEightRacers(t *testing.T) {
	f := newFixture(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.Equal(t, map[model.Code]int{"": 1, model.Stale: 7}, f.race(func(_ int, store *db.Store) error {
		return store.Ingest(t.Context(), run.ID, model.JournalBatch{To: 10, Events: []model.Event{{Type: model.EventText, Text: "once"}}})
	}))
	require.Len(t, dbtest.Must(f.History(t.Context(), run.ID, model.HistoryPage{Text: "once"})).Items, 1)
}
