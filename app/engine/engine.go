// Package engine makes things happen: it starts the tasks that are ready,
// supervises their workers, stores their output, and ends every run.
//
// The faces change records, through the stores or a method here, and never start a run. The
// dispatcher (dispatch.go) wakes at each change of state, claims what is ready, and gives each
// run a supervisor (supervise.go). That starts the worker (launch.go), stores its
// journal (ingest.go), and ends the run (finish.go). After a restart, recover.go gives
// the last app's runs a supervisor too, so they end in the same way.
//
// Git is in package folders, the agent CLIs of this computer in package clis, and
// what a run's sandbox holds in package confine. The person's own work on a task is in
// takeover.go and open.go, and package preview serves a task's work. Package github follows pull requests and issues.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/engine/github"
	"github.com/agentco/agentco/app/engine/metrics"
	"github.com/agentco/agentco/app/engine/preview"
	"github.com/agentco/agentco/app/engine/reserve"
	"github.com/agentco/agentco/app/engine/scheduler"
	"github.com/agentco/agentco/app/engine/settings"
	"github.com/agentco/agentco/app/engine/webhooks"
	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/a2atask"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/inbox"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
	"github.com/agentco/agentco/db/routine"
	"github.com/agentco/agentco/db/webhook"
	"github.com/agentco/agentco/worker"
)

// Options are what an engine needs from its app.
type Options struct {
	Home home.Dir
	// URL is where agents reach the API.
	URL string
	// Executable is the binary that workers are started from.
	Executable string
	Log        *slog.Logger
	// StoppedAll, if set, reports whether everything was stopped while the database could not be opened.
	StoppedAll func() bool
}

// Engine is the app without its faces. Records are changed through Store; the
// engine sees each commit, and acts on it.
type Engine struct {
	Options
	Store *db.Store
	// These are the leaves of db, on the same database as Store.
	A2ATasks *a2atask.Store
	Access   *access.Store
	Health   *doctor.Store
	Importer *importer.Store
	Inbox    *inbox.Store
	Library  *library.Store
	Reports  *report.Store
	Routines *routine.Store

	CLIs     *clis.Registry
	Settings *settings.Settings
	Folders  *folders.Manager
	GitHub   *github.Follower
	Webhooks *webhooks.Sender
	Metrics  *metrics.Collector
	Previews *preview.Manager

	pool            *worker.Pool
	sandbox         sandboxTool
	ports           ports
	recovered       recoveryCounter
	pendingStops    pendingStops
	dispatcherCalls chan func(*dispatcher)
	// supervised maps the id of each live run to its watched.
	supervised sync.Map
	// takeoverLocks maps a task's id to the mutex of its takeover.
	takeoverLocks sync.Map
	// life ends when the engine closes.
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	// starting is held while a run is claimed, and guards halted.
	starting sync.Mutex
	halted   bool
}

// Open opens a data folder, recovers the runs that an earlier app left, and
// starts to dispatch.
func Open(ctx context.Context, options Options) (*Engine, error) {
	store, err := db.Open(ctx, string(options.Home))
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	e := &Engine{
		Options:         options,
		Store:           store,
		A2ATasks:        a2atask.New(store),
		Access:          access.New(store),
		Health:          doctor.New(store),
		Importer:        importer.New(store),
		Inbox:           inbox.New(store),
		Library:         library.New(store),
		Reports:         report.New(store),
		Routines:        routine.New(store),
		Metrics:         metrics.New(store),
		dispatcherCalls: make(chan func(*dispatcher)),
		life:            life,
		end:             end,
	}
	if err := e.start(life); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) start(ctx context.Context) (err error) {
	e.Settings, err = settings.Load(ctx, e.Store)
	if err != nil {
		return err
	}
	e.Store.OutagePause = func() time.Duration { return e.Settings.Get().OutagePause }
	vault := secrets.In(e.Home)
	e.CLIs, err = clis.Open(ctx, e.Store, vault)
	if err != nil {
		return err
	}
	e.Store.HasSandbox = func() bool { return e.Sandbox(ctx).Available }
	e.Webhooks = &webhooks.Sender{Store: e.Store, Records: webhook.New(e.Store), Vault: vault, PageURL: e.PageURL}
	if err := e.Webhooks.MoveAddresses(ctx); err != nil {
		e.Log.Warn("cannot move the webhooks' addresses out of the database until the next start", "error", err)
	}
	e.pool, err = worker.NewPool(e.Home.Path("runs"), e.Executable)
	if err != nil {
		return err
	}
	d := &dispatcher{Engine: e, supervisors: map[string]*supervisor{}, jobs: map[string]*latch{}, woken: make(chan struct{}, 1)}
	e.Folders = &folders.Manager{Store: e.Store, Library: e.Library, CLIs: e.CLIs, Reserver: &reserve.Reserver{Store: e.Store, OnPending: d.wake}, Home: e.Home, Log: e.Log}
	e.Store.IsForeign = e.Folders.IsForeign
	e.Folders.MaxWarmBytes = func() int64 { return int64(e.Settings.Get().WarmFoldersMB) << 20 }
	e.Folders.Forge = &forge.Client{Find: e.CLIs.Find, Env: e.CLIs.PersonsEnvironment}
	e.GitHub = &github.Follower{Store: e.Store, Folders: e.Folders, Forge: e.Folders.Forge, Pause: func() model.OutagePause { return model.OutagePause(e.Store.OutagePause()) }}
	if e.StoppedAll != nil && e.StoppedAll() {
		e.pendingStops.add(func() error { return e.Store.StopAll(ctx) })
	}
	if err := d.recover(ctx); err != nil {
		return err
	}
	if err := e.recoverTakeovers(ctx); err != nil {
		return err
	}
	e.startPreviews(ctx)
	e.Store.OnOutage(e.logOutage)
	e.running.Go(func() { d.loop(ctx) })
	e.running.Go(func() { e.upkeepLoop(ctx) })
	e.running.Go(func() { e.digestLoop(ctx) })
	e.running.Go(func() { e.Webhooks.Run(ctx, (&retryLog{log: e.Log, what: "queueing webhooks"}).note) })
	e.running.Go(func() { e.cleanupLoop(ctx) })
	e.running.Go(func() { e.watchTargets(ctx) })
	e.running.Go(func() { e.GitHub.Run(ctx, (&retryLog{log: e.Log, what: "following GitHub"}).note) })
	e.running.Go(func() { e.keepAwakeLoop(ctx) })
	faults := retryLog{log: e.Log, what: "firing routines and heartbeats"}
	e.running.Go(func() {
		scheduler.Scheduler{Store: e.Store, Routines: e.Routines, Now: time.Now, Report: faults.note}.Run(ctx)
	})
	e.running.Go(func() {
		if err := vault.SyncKeychain(); err != nil {
			e.Log.Warn("cannot bring the keychain up to date", "error", err)
		}
	})
	return nil
}

// closeTimeout bounds Close. What is cut short is done again at the next start.
const closeTimeout = time.Second

// Close lets go of the runs. Their workers go on, and the next app adopts them.
func (e *Engine) Close() error {
	e.end()
	closed := make(chan error, 1)
	go func() {
		e.running.Wait()
		var err error
		if e.pool != nil {
			err = e.pool.Close()
		}
		closed <- errors.Join(err, e.Store.Close())
	}()
	select {
	case err := <-closed:
		return err
	case <-time.After(closeTimeout):
		return nil
	}
}
