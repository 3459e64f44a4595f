//go:build desktop

package desktop

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/agentco/agentco/app/desktop/dialog"
	"github.com/agentco/agentco/app/desktop/link"
	"github.com/agentco/agentco/app/desktop/singleinstance"
	"github.com/agentco/agentco/app/home"
)

// pageTimeout is how long the window stays hidden for a page that does not call Show.
const pageTimeout = 3 * time.Second

type window struct {
	link     *link.Link
	instance *singleinstance.Instance
	log      *slog.Logger
	// life ends at a signal, or when the window's own app is shut down.
	life context.Context
	end  context.CancelFunc

	placement     placement
	placementPath string

	started       chan struct{}
	wails         context.Context
	appearing     sync.Once
	shown         atomic.Bool
	closeRequests chan struct{}
	leaving       atomic.Bool
}

// native returns the context that Wails' functions take, once the app has started.
func (w *window) native() context.Context {
	<-w.started
	return w.wails
}

// run is the window's life, from the start of the app to its end.
func (w *window) run(native context.Context) error {
	if _, err := w.link.Connect(w.life); err != nil {
		_ = w.link.Close()
		if w.life.Err() != nil {
			return nil
		}
		w.log.Error("cannot start", "cause", err)
		return refuse(w.life, native, err)
	}
	w.wails = native
	close(w.started)
	defer time.AfterFunc(pageTimeout, w.appear).Stop()
	go w.instance.ServeRaiseRequests(func() bool { return !w.leaving.Load() }, w.raise)
	go w.notify()

	for closed := false; !closed; {
		select {
		case <-w.life.Done():
			closed = true
		case <-w.closeRequests:
			closed = w.mayClose()
		}
	}
	w.leaving.Store(true)
	w.end()
	w.rememberPlacement()
	return w.link.Close()
}

func (w *window) appear() {
	w.appearing.Do(func() {
		w.placement.show(w.native())
		w.shown.Store(true)
		w.log.Info("shown", "pid", os.Getpid())
	})
}

func (w *window) raise() {
	w.appear()
	// On Windows, WindowShow restores a minimised window, and WindowUnminimise would undo a maximised one.
	if goruntime.GOOS != "windows" {
		runtime.WindowUnminimise(w.native())
	}
	runtime.WindowShow(w.native())
}

func (w *window) rememberPlacement() {
	if !w.shown.Load() {
		return
	}
	if err := home.WritePrivate(w.placementPath, w.placement.updated(w.native())); err != nil {
		w.log.Warn("cannot store the window's place", "cause", err)
	}
}

// requestClose never blocks, since Windows calls it from the event loop.
func (w *window) requestClose() {
	select {
	case w.closeRequests <- struct{}{}:
	default:
	}
}

// mayClose decides what becomes of the live runs, and reports false if the window stays.
func (w *window) mayClose() bool {
	live, err := w.link.LiveRuns(w.life)
	if err != nil {
		// An app that does not answer must not keep the window open. Its workers go on.
		w.log.Warn("cannot count the live runs", "cause", err)
	}
	if live == 0 {
		return true
	}
	w.raise()
	leaveRuns := w.link.HandOver
	switch await(w.life, func() dialog.Choice { return dialog.AskToClose(w.native(), working(live)) }) {
	case dialog.Cancel:
		return false
	case dialog.Stop:
		leaveRuns = w.link.StopAll
		runtime.WindowSetTitle(w.native(), title+": stopping the runs")
	case dialog.KeepWorking:
	}
	w.leaving.Store(true)
	if err := leaveRuns(w.life); err != nil && w.life.Err() == nil {
		w.leaving.Store(false)
		w.log.Error("cannot close", "cause", err)
		runtime.WindowSetTitle(w.native(), title)
		await(w.life, func() bool { dialog.Tell(w.native(), "Agentco stays open", err.Error()); return true })
		return false
	}
	return true
}

func working(runs int) string {
	if runs == 1 {
		return "An agent is still working"
	}
	return fmt.Sprintf("%d agents are still working", runs)
}
