// Package server is the running app: it holds the data folder, opens the
// engine, and serves the API on loopback.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// DefaultAddr asks for the port of the last app, or else any that is free.
const DefaultAddr = "127.0.0.1:0"

// Options say how to start.
type Options struct {
	Home home.Dir
	// Addr is DefaultAddr if it is empty.
	Addr string
	// Executable is the binary that workers are started from.
	Executable string
	Log        *slog.Logger
}

// Server is an app that listens.
type Server struct {
	home.Server
	// Done is closed when a client has asked for a shutdown, or serving has failed.
	Done <-chan struct{}
	// Close ends the streams and lets go of the data folder, within two
	// seconds. Workers go on. It can be called again.
	Close func() error
}

// Start starts the app of a data folder. It fails with home.ErrHeld if there is one already.
func Start(ctx context.Context, options Options) (_ *Server, err error) {
	release, err := options.Home.Lock()
	if err != nil {
		return nil, err
	}
	// The heap is a few megabytes, and at the default a tenth of the app's work goes into collecting it.
	debug.SetGCPercent(200)
	closers := []func() error{release}
	closeAll := sync.OnceValue(func() (err error) {
		for _, closer := range slices.Backward(closers) {
			err = errors.Join(err, closer())
		}
		return err
	})
	defer func() {
		if err != nil {
			_ = closeAll()
		}
	}()

	// Live workers and open pages know the last app's address and token.
	last, _ := options.Home.Server()
	listener, err := listen(cmp.Or(options.Addr, DefaultAddr), last.URL)
	if err != nil {
		return nil, err
	}
	closers = append(closers, func() error { _ = listener.Close(); return nil })
	access := home.Server{URL: "http://" + listener.Addr().String(), Token: cmp.Or(last.Token, model.NewSecret()), PID: os.Getpid()}
	done := make(chan struct{})
	finish := sync.OnceFunc(func() { close(done) })
	demos := newDemos(options, access)
	var handler relay
	closeEngine, err := openEngine(ctx, engine.Options{Home: options.Home, URL: access.URL, Executable: options.Executable, Log: options.Log},
		&handler, api.Options{Token: access.Token, Shutdown: finish, Demo: demos.start})
	if err != nil {
		return nil, err
	}
	closers = append(closers, closeEngine, serve(listener, &handler, options.Log, finish), demos.close)
	if err := options.Home.Announce(access); err != nil {
		return nil, err
	}
	closers = append(closers, keepAnnounced(options.Home, access, options.Log))
	options.Log.Info("listening", "url", access.URL, "data", options.Home, "pid", access.PID, "version", version.Number)
	return &Server{Server: access, Done: done, Close: closeAll}, nil
}

// announceEvery is well within the time for which a command waits for an app to answer.
const announceEvery = 5 * time.Second

// keepAnnounced writes server.json again if it is removed or changed, until stop
// is called. No command could ask for that, since none would find the app.
func keepAnnounced(dir home.Dir, access home.Server, log *slog.Logger) (stop func() error) {
	ticker, stopping := time.NewTicker(announceEvery), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ticker.C:
			case <-stopping:
				return
			}
			if found, _ := dir.Server(); found != access && dir.Announce(access) == nil {
				log.Warn("server.json did not name this app, and was written again")
			}
		}
	})
	return func() error {
		ticker.Stop()
		close(stopping)
		running.Wait()
		return nil
	}
}

func listen(addr, lastURL string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil || !api.IsLoopback(host) {
		return nil, fmt.Errorf("cannot listen on %q: the address must be on loopback, with a port, such as %s", addr, DefaultAddr)
	}
	if last, err := url.Parse(lastURL); port == "0" && err == nil && last.Port() != "" {
		if listener, err := net.Listen("tcp", net.JoinHostPort(host, last.Port())); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", addr)
}

// requestTimeout is how long a shutdown waits for the requests under way.
const requestTimeout = 500 * time.Millisecond

// serve serves in the background until stop is called, and calls ended when it no longer does.
func serve(listener net.Listener, handler http.Handler, log *slog.Logger, ended func()) (stop func() error) {
	requests, endRequests := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return requests },
	}
	served := make(chan error, 1)
	go func() {
		defer ended()
		served <- server.Serve(listener)
	}()
	return func() error {
		endRequests()
		ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
		if err := <-served; !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
}
