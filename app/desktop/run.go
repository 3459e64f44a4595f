//go:build desktop

package desktop

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/agentco/agentco/app/desktop/dialog"
	"github.com/agentco/agentco/app/desktop/link"
	"github.com/agentco/agentco/app/desktop/singleinstance"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/frontend"
)

// Available reports whether this build has the window.
const Available = true

const title = "Agentco"

//go:embed icon.png
var icon []byte

// Run shows the window until it is closed, and must be called from main. If
// the data folder has a window already, it raises that one and returns.
func Run(ctx context.Context) error {
	ctx, end := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer end()
	w, err := open(ctx)
	switch {
	case errors.Is(err, singleinstance.ErrRaised), errors.Is(err, context.Canceled):
		return nil
	case err != nil:
		// Without a display, the caller's report is the only one.
		_ = runNative(&options.App{}, func(native context.Context) error { return refuse(ctx, native, err) })
		return err
	}
	defer func() { _ = w.instance.Release() }()
	return runNative(&options.App{
		Width: w.placement.Width, Height: w.placement.Height, MinWidth: smallest.Width, MinHeight: smallest.Height,
		Menu: w.menu(), Bind: []any{&Bridge{w}}, EnableDefaultContextMenu: true,
		OnBeforeClose: func(context.Context) (prevent bool) { w.requestClose(); return true },
	}, w.run)
}

func open(ctx context.Context) (*window, error) {
	dir, err := home.Default()
	if err != nil {
		return nil, err
	}
	w := &window{started: make(chan struct{}), closeRequests: make(chan struct{}, 1)}
	w.life, w.end = context.WithCancel(ctx)
	log, err := os.OpenFile(dir.Path("window.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	_ = debug.SetCrashOutput(log, debug.CrashOptions{})
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w.log = slog.New(slog.NewTextHandler(log, nil))
	w.link = link.New(dir, self, w.log, w.end)
	folder := dir.Path("window")
	w.instance, err = singleinstance.Acquire(ctx, folder)
	if err != nil {
		return nil, err
	}
	w.placementPath = filepath.Join(folder, "placement.json")
	w.placement = loadPlacement(w.placementPath)
	return w, nil
}

// refuse shows why Agentco cannot start, since someone who clicked an icon sees no terminal.
func refuse(ctx, native context.Context, cause error) error {
	await(ctx, func() bool { dialog.Tell(native, "Agentco cannot start", cause.Error()); return true })
	return cause
}

// await returns what ask does, or the zero value if ctx ends first.
func await[T any](ctx context.Context, ask func() T) (answer T) {
	answered := make(chan T, 1)
	go func() { answered <- ask() }()
	select {
	case answer = <-answered:
	case <-ctx.Done():
	}
	return answer
}

// runNative runs the platform's event loop, with a hidden window, for as long as body runs.
func runNative(app *options.App, body func(native context.Context) error) (err error) {
	done, result := make(chan struct{}), error(nil)
	app.Title, app.StartHidden = title, true
	app.AssetServer = &assetserver.Options{Assets: frontend.Dist()}
	// With the GPU, WebKitGTK leaves the window blank on many drivers.
	app.Linux = &linux.Options{Icon: icon, ProgramName: "agentco", WebviewGpuPolicy: linux.WebviewGpuPolicyNever}
	app.Mac = &mac.Options{About: &mac.AboutInfo{Title: title, Message: "Version " + version.Number, Icon: icon}}
	beforeClose := app.OnBeforeClose
	app.OnBeforeClose = func(native context.Context) (prevent bool) {
		select {
		case <-done:
			return false
		default:
			return beforeClose == nil || beforeClose(native)
		}
	}
	app.OnStartup = func(native context.Context) {
		result = body(native)
		close(done)
		// A dialog that a signal found open keeps the event loop from returning.
		time.AfterFunc(2*time.Second, func() { exit(result) })
		runtime.Quit(native)
	}
	defer func() {
		// Wails panics where GTK finds no display.
		if cause := recover(); cause != nil {
			err = fmt.Errorf(`cannot open a window (%v): check that there is a display, or run "agentco open" to use a browser`, cause)
		}
	}()
	if err := wails.Run(app); err != nil {
		return fmt.Errorf("cannot open a window: %w", err)
	}
	<-done
	return result
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
