package reserve_test

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/reserve"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*reserve.Reserver
	t    *testing.T
	home home.Dir
	task model.Task
	dir  string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T) *fixture {
	t.Setenv("SHELL", "")
	t.Setenv("AGENTCO_KEEP_AWAKE", "false")
	t.Setenv("AGENTCO_MAX_RUNS", "0")
	ctx, f := t.Context(), &fixture{t: t, home: must(home.At(t.TempDir())), dir: must(filepath.EvalSymlinks(t.TempDir()))}
	store := must(db.Open(ctx, string(f.home)))
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	require.NoError(t, store.EnsureConnector(ctx, "claude_local", "Claude Code"))
	company := must(store.CreateCompany(ctx, func(c *model.CompanyFields) error { c.Name = "Acme"; return nil }))
	must(store.CreateWorkspace(ctx, company.ID, func(w *model.WorkspaceFields) error { w.LocalPath, w.IsPrimary = f.dir, true; return nil }))
	agent := must(store.CreateAgent(ctx, company.ID, func(a *model.AgentFields) error { a.Name = "Ada"; return nil }))
	f.task = must(store.CreateTask(ctx, company.ID, func(k *model.TaskFields) error { k.Title, k.AssigneeAgentID = "Work", &agent.ID; return nil }))
	f.Reserver = &reserve.Reserver{Store: store}
	return f
}

func (f *fixture) reservation() db.Reservation {
	return db.NewReservation(f.task.ID, f.dir, "a rewind of ACME-1")
}

// lock takes the database's write lock from a second handle, until unlock is called.
func (f *fixture) lock() (unlock func()) {
	other := must(sql.Open("sqlite", "file:"+f.home.Path(sqlite.FileName)+"?_txlock=immediate&_pragma=busy_timeout(60000)"))
	tx := must(other.Begin())
	return func() { require.NoError(f.t, errors.Join(tx.Rollback(), other.Close())) }
}

// addPending leaves a release owed, by cancelling it.
func (f *fixture) addPending(desk *reserve.Reserver) {
	ctx, cancel := context.WithCancel(f.t.Context())
	require.NoError(f.t, desk.With(ctx, f.reservation(), func() error { cancel(); return nil }))
}

func (f *fixture) requireHeld() {
	_, err := f.Store.Claim(f.t.Context(), f.task.ID, db.Claim{})
	require.Equal(f.t, model.Busy, model.CodeOf(err))
	require.ErrorContains(f.t, err, "held by a rewind of ACME-1")
}

func TestReservationHoldsTheFolderAsARunDoesWhateverOnBusySays(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, os.MkdirAll(filepath.Join(f.dir, ".git", "objects"), 0o700))
	require.NoError(t, f.With(t.Context(), f.reservation(), func() error {
		f.requireHeld()
		require.Equal(t, model.Busy, model.CodeOf(f.With(t.Context(), f.reservation(), nil)))
		for _, onBusy := range []model.OnBusy{model.OnBusyReject, model.OnBusyInterrupt, model.OnBusyRollback} {
			_, err := f.Store.StartOperation(t.Context(), f.task.ID, model.StartOptions{OnBusy: onBusy})
			require.Equal(t, model.Busy, model.CodeOf(err), onBusy)
		}
		must(f.Store.StartOperation(t.Context(), f.task.ID, model.StartOptions{OnBusy: model.OnBusyQueue}))
		f.requireHeld()
		return nil
	}))
	require.Equal(t, f.task.ID, must(f.Store.NextReady(t.Context(), nil)))
}

func TestFailedReleaseStaysOwedAndTheWorksOwnErrorIsReported(t *testing.T) {
	f := newFixture(t)
	var unlock func()
	fault := errors.New("the work failed")
	require.Equal(t, fault, f.With(t.Context(), f.reservation(), func() error { unlock = f.lock(); return fault }))
	unlock()
	require.Len(t, f.Pending(), 1)
	f.requireHeld()

	require.NoError(t, f.ReleasePending(t.Context()))
	require.Empty(t, f.Pending())
	require.Empty(t, must(f.Store.Leases(t.Context())))
}

func TestOneOfTheAdmissionsThatRaceWithARepairGetsIn(t *testing.T) {
	f := newFixture(t)
	f.addPending(f.Reserver)
	f.requireHeld()
	stale := f.Pending()

	var admitted atomic.Int32
	var decided, all sync.WaitGroup
	decided.Add(4)
	all.Go(func() { _ = f.ReleasePending(t.Context()) })
	for range 4 {
		all.Go(func() {
			if err := f.With(t.Context(), f.reservation(), func() error {
				admitted.Add(1)
				decided.Done()
				decided.Wait()
				// A repair that is slower still frees only what was owed.
				if err := f.Store.Release(t.Context(), stale...); err == nil && len(must(f.Store.Leases(t.Context()))) != 2 {
					t.Error("a late repair freed the successor's lease")
				}
				return nil
			}); err != nil {
				decided.Done()
			}
		})
	}
	all.Wait()
	require.EqualValues(t, 1, admitted.Load())
}

func TestEngineRepairsByItselfAndTheNextStartClearsWhatShutdownLeft(t *testing.T) {
	f := newFixture(t)
	open := func() *engine.Engine {
		return must(engine.Open(t.Context(), engine.Options{Home: f.home, Log: slog.New(slog.DiscardHandler)}))
	}
	e := open()
	f.addPending(e.Folders.Reserver)
	for changed := e.Store.StateChanged(); len(must(e.Store.Leases(t.Context()))) > 0; changed = e.Store.StateChanged() {
		<-changed
	}

	var unlock func()
	ctx, cancel := context.WithCancel(t.Context())
	require.NoError(t, e.Folders.Reserver.With(ctx, f.reservation(), func() error { unlock = f.lock(); cancel(); return nil }))
	require.NoError(t, e.Close())
	unlock()
	// The closed engine's last try may still come through, so there is one more that nobody owes.
	require.NoError(t, f.Store.Reserve(t.Context(), f.reservation(), must(f.Store.Reservations(t.Context()))))

	e = open()
	defer e.Close()
	require.Empty(t, must(e.Store.Leases(t.Context())))
	require.Equal(t, engine.Recovery{}, e.Recovered())
	require.Equal(t, model.TaskTodo, must(e.Store.Task(t.Context(), f.task.ID)).Status)
}
