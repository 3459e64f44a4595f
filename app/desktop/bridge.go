//go:build desktop

package desktop

import (
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/agentco/agentco/app/home"
)

// Bridge is what the page can call. frontend/src/desktop/bridge.ts declares it.
type Bridge struct{ window *window }

// Connect says how to reach the app. If that has gone, the window takes over.
func (b *Bridge) Connect() (home.Server, error) { return b.window.link.Connect(b.window.life) }

// Show lets the window appear. Only the first call has an effect.
func (b *Bridge) Show() { b.window.appear() }

// OpenLink opens a link in the system's browser or mail program.
func (b *Bridge) OpenLink(url string) error {
	url, err := outsideLink(url)
	if err != nil {
		return err
	}
	// Wails' BrowserOpenURL silently drops a link that has a ~ or a bracket.
	return browser.OpenURL(url)
}

// ChooseFolder returns the folder that the person picks, or "" if they cancel.
func (b *Bridge) ChooseFolder() (string, error) {
	return runtime.OpenDirectoryDialog(b.window.native(), runtime.OpenDialogOptions{Title: "Choose a folder", CanCreateDirectories: true})
}

// SaveFile asks where to save a file, and writes it there unless the person cancels.
func (b *Bridge) SaveFile(name string, content []byte) error {
	path, err := runtime.SaveFileDialog(b.window.native(), runtime.SaveDialogOptions{DefaultFilename: filepath.Base(name), CanCreateDirectories: true})
	if err != nil || path == "" {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// command is something that the page is asked to do. frontend/src/desktop/commands.ts declares it.
type command struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
}

func (w *window) send(c command) { runtime.EventsEmit(w.native(), "command", c) }
