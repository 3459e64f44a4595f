// Package link ties the window to the app of its data folder: the one that is
// running, or else one in the window's own process.
package link

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/logs"
	"github.com/agentco/agentco/app/server"
	"github.com/agentco/agentco/db/model"
)

var errClosing = errors.New("the window is closing")

// Link is safe for use by several goroutines.
type Link struct {
	home       home.Dir
	executable string
	log        *slog.Logger
	ended      func()

	mu      sync.Mutex
	own     *server.Server
	closing bool
}

// New returns a link for the binary at self. It calls ended if the window's own
// app is shut down from outside.
func New(dir home.Dir, self string, log *slog.Logger, ended func()) *Link {
	return &Link{home: dir, executable: client.HeadlessBeside(self), log: log, ended: ended}
}

// Connect returns the app that is running, or else starts the folder's service, or else an app in this process.
func (l *Link) Connect(ctx context.Context) (home.Server, error) {
	for {
		if found, err := client.Find(ctx, l.home); !errors.Is(err, client.ErrNoApp) {
			return found, err
		}
		if own, err := l.start(ctx); !errors.Is(err, home.ErrHeld) {
			return own, err
		}
	}
}

func (l *Link) start(ctx context.Context) (home.Server, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closing {
		return home.Server{}, errClosing
	}
	if l.own != nil {
		return l.own.Server, nil
	}
	if found, err := client.StartService(ctx, l.home); !errors.Is(err, client.ErrNoApp) {
		return found, err
	}
	log, err := logs.Open(l.home, nil)
	if err != nil {
		return home.Server{}, err
	}
	own, err := server.Start(ctx, server.Options{Home: l.home, Executable: l.executable, Log: log})
	if err != nil {
		return home.Server{}, err
	}
	l.own = own
	l.log.Info("listening", "url", own.URL)
	go func() {
		<-own.Done
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.own == own && !l.closing {
			l.closing = true
			l.ended()
		}
	}()
	return own.Server, nil
}

// setClosing says whether Connect is barred from starting an app.
func (l *Link) setClosing(closing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closing = closing
}

// LiveRuns counts the live runs of every company.
func (l *Link) LiveRuns(ctx context.Context) (count int, err error) {
	found, err := l.Connect(ctx)
	if err != nil {
		return 0, err
	}
	c := client.New(found)
	companies, err := client.List[model.Company](ctx, c, "/companies")
	for _, company := range companies {
		// In the order of a run's life, so that one which starts meanwhile is not missed.
		live := map[string]bool{}
		for _, status := range []model.RunStatus{model.RunQueued, model.RunRunning} {
			runs, err := client.List[model.Run](ctx, c, "/companies/"+company.ID+"/runs?status="+string(status))
			if err != nil {
				return 0, err
			}
			for _, run := range runs {
				live[run.ID] = true
			}
		}
		count += len(live)
	}
	return count, err
}

// Close ends the window's own app, if it has one. Workers go on.
func (l *Link) Close() error {
	l.mu.Lock()
	own := l.own
	l.own, l.closing = nil, true
	l.mu.Unlock()
	if own == nil {
		return nil
	}
	return own.Close()
}

// HandOver leaves the live runs to an app in the background. If it fails, the link can connect again.
func (l *Link) HandOver(ctx context.Context) error {
	if err := l.Close(); err != nil {
		return l.stayOpen("the runs cannot go on in the background", err)
	}
	if _, err := client.StartServe(ctx, l.home, l.executable); err != nil {
		return l.stayOpen("the runs cannot go on in the background", err)
	}
	return nil
}

// StopAll stops every run, and then the app, whoever started it. If it fails, the link can connect again.
func (l *Link) StopAll(ctx context.Context) error {
	found, err := l.Connect(ctx)
	if err != nil {
		return l.stayOpen("the runs cannot be stopped", err)
	}
	l.setClosing(true)
	if _, err := client.Post[struct{}](ctx, client.New(found), "/shutdown?stopRuns=true", nil); err != nil {
		return l.stayOpen("the runs cannot be stopped", err)
	}
	return nil
}

// stayOpen lets the link connect again after a close has failed, and returns that failure.
func (l *Link) stayOpen(what string, cause error) error {
	l.setClosing(false)
	return fmt.Errorf("%s: %w", what, cause)
}
