//go:build desktop

package desktop

import (
	"context"
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func screens(native context.Context) (sizes []size) {
	all, _ := runtime.ScreenGetAll(native)
	for _, screen := range all {
		sizes = append(sizes, size{screen.Size.Width, screen.Size.Height})
	}
	return sizes
}

// show shows the hidden window as it was, or else in the middle of its screen.
func (p placement) show(native context.Context) {
	fitted, reachable := p.on(screens(native))
	if fitted != p.size {
		runtime.WindowSetSize(native, fitted.Width, fitted.Height)
		runtime.WindowCenter(native)
	}
	if reachable {
		x, y := origin(native)
		if goruntime.GOOS == "linux" {
			// The window manager would place it anew if it were moved while hidden.
			runtime.WindowShow(native)
		}
		runtime.WindowSetPosition(native, p.X-x, p.Y-y)
		awaitMove(native)
	}
	runtime.WindowShow(native)
	if p.Maximised {
		runtime.WindowMaximise(native)
	}
}

// origin moves the window to find out what WindowSetPosition counts from:
// the window's screen, whereas WindowGetPosition counts from the desktop.
func origin(native context.Context) (x, y int) {
	// On Linux the two are the same with one screen, and a window manager that has yet to make the move would tell the old place.
	if goruntime.GOOS == "linux" && len(screens(native)) == 1 {
		return 0, 0
	}
	runtime.WindowSetPosition(native, 0, 0)
	awaitMove(native)
	return runtime.WindowGetPosition(native)
}

// awaitMove returns when a move has been made. On Linux that passes through the main loop twice.
func awaitMove(native context.Context) {
	runtime.WindowGetSize(native)
	runtime.WindowGetSize(native)
}

// updated returns the placement as it is now. A window that is not in its
// normal state keeps the size and place to which it would return.
func (p placement) updated(native context.Context) placement {
	if runtime.WindowIsMinimised(native) || runtime.WindowIsFullscreen(native) {
		return p
	}
	p.Maximised = runtime.WindowIsMaximised(native)
	if !p.Maximised {
		p.Width, p.Height = runtime.WindowGetSize(native)
		p.X, p.Y = runtime.WindowGetPosition(native)
		p.Screens = screens(native)
	}
	return p
}
