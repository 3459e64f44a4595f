// Package home is the data folder: where it is, who holds it, and how its app is reached.
package home

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"

	"github.com/agentco/agentco/connectors/disk"
)

// Variable names the data folder, if it is not in the platform's usual place.
const Variable = "AGENTCO_HOME"

// Dir is the real path of a data folder.
type Dir string

// Default returns the user's data folder, and makes it if it is missing.
func Default() (Dir, error) {
	chosen, usual := os.Getenv(Variable), filepath.Join(xdg.DataHome, "agentco")
	if runtime.GOOS == "darwin" && usual == inApplicationSupport(xdg.Home) {
		return At(OnMac(xdg.Home, chosen))
	}
	return At(cmp.Or(chosen, usual))
}

// At makes path a data folder that only its owner can enter.
func At(path string) (Dir, error) {
	resolved, err := makePrivateFolder(path)
	if err != nil {
		return "", fmt.Errorf("cannot use %s as the data folder (set %s to choose another): %w", path, Variable, err)
	}
	return Dir(resolved), nil
}

// makePrivateFolder makes a folder with mode 0700, or gives one that mode, and returns its real path.
func makePrivateFolder(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(absolute, 0o700); err != nil {
		return "", err
	}
	if err := os.Chmod(absolute, 0o700); err != nil {
		return "", err
	}
	return disk.RealPath(absolute)
}

// Path returns the path of a file in the folder.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// ErrHeld says that another app has the data folder.
var ErrHeld = errors.New("another Agentco is using this data folder")

const lockFile = "app.lock"

// Lock makes the caller the folder's one app, until it calls release or dies.
func (d Dir) Lock() (release func() error, err error) {
	// An app that was just killed, or a command that calls Held, lets go in a moment.
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	lock := flock.New(d.Path(lockFile))
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w: %s", ErrHeld, d)
	}
	return lock.Close, err
}

// Held reports whether an app has the folder.
func (d Dir) Held() bool {
	probe := flock.New(d.Path(lockFile))
	defer func() { _ = probe.Close() }()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Server says how to reach the folder's app. It stays when the app has gone,
// so that the next one can take the same port and token.
type Server struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
}

const serverFile = "server.json"

// Server returns what the last app to listen wrote.
func (d Dir) Server() (server Server, err error) {
	text, err := disk.ReadFile(d.Path(serverFile))
	if err != nil {
		return server, err
	}
	return server, json.Unmarshal(text, &server)
}

// Announce writes server.json. A full disk has no room for a new file, so there
// the last app's is written over: without it no command could stop an agent.
func (d Dir) Announce(server Server) error {
	err := WritePrivate(d.Path(serverFile), server)
	if err != nil && overwrite(d.Path(serverFile), server) == nil {
		return nil
	}
	return err
}

// overwrite replaces a JSON file within the room that it has.
func overwrite(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	written, err := file.Write(append(text, '\n'))
	if err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(file.Truncate(int64(written)), file.Close())
}

// WritePrivate replaces a JSON file in one step, with mode 0600.
func WritePrivate(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := disk.WriteFile(path, append(text, '\n')); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}
