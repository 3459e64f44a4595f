package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

const (
	// reopenEvery is the pause between attempts at a database that is away.
	reopenEvery = 250 * time.Millisecond
	// closeTimeout keeps an attempt that waits for a lock from holding up a shutdown.
	closeTimeout = 1200 * time.Millisecond
)

// relay serves with one handler, and later with another.
type relay struct{ current atomic.Pointer[http.Handler] }

func (r *relay) use(handler http.Handler) { r.current.Store(&handler) }

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	(*r.current.Load()).ServeHTTP(w, request)
}

// openEngine opens the engine and gives handler its API. While the database is
// away the app serves without one, and goes on trying. If the database then turns
// out to be refused, the app shuts down, and closeEngine says why.
func openEngine(ctx context.Context, options engine.Options, handler *relay, faces api.Options) (closeEngine func() error, err error) {
	e, err := engine.Open(ctx, options)
	if away, ok := errors.AsType[*model.Error](err); ok && away.Code == model.Unavailable {
		return serveWithoutEngine(ctx, options, handler, faces, away), nil
	}
	if err != nil {
		return nil, err
	}
	handler.use(api.New(e, faces))
	return e.Close, nil
}

// serveWithoutEngine answers requests with the outage, and opens the engine in the background once it can.
func serveWithoutEngine(ctx context.Context, options engine.Options, handler *relay, faces api.Options, away *model.Error) (closeEngine func() error) {
	away.Reference = cmp.Or(away.Reference, model.NewReference())
	options.Log.Error(engine.OutageBegun, "reference", away.Reference, "cause", away.Message)
	var stopped atomic.Bool
	options.StoppedAll = stopped.Load
	handler.use(api.Waiting(away, faces, func() error {
		stopped.Store(true)
		return engine.StopWorkers(options.Home, away)
	}))
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	result := make(chan error, 1)
	go func() {
		e, err := awaitEngine(ctx, options)
		if e != nil {
			e.Metrics.Outage()
			options.Log.Info(engine.OutageOver, "reference", away.Reference)
			handler.use(api.New(e, faces))
			if stopped.Load() {
				// It may have come while the engine opened. If this fails, the engine owes it.
				_ = e.StopAll(ctx)
			}
			<-ctx.Done()
			err = e.Close()
		}
		result <- err
		faces.Shutdown()
	}()
	return func() error {
		cancel()
		select {
		case err := <-result:
			return err
		case <-time.After(closeTimeout):
			return nil
		}
	}
}

// awaitEngine returns nil if ctx ends first.
func awaitEngine(ctx context.Context, options engine.Options) (*engine.Engine, error) {
	for {
		select {
		case <-time.After(reopenEvery):
		case <-ctx.Done():
			return nil, nil //nolint:nilnil // Closing is no error.
		}
		if e, err := engine.Open(ctx, options); model.CodeOf(err) != model.Unavailable && (e != nil || ctx.Err() == nil) {
			return e, err
		}
	}
}
