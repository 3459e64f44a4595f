package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
)

// ErrNoApp says that no app has the data folder.
var ErrNoApp = errors.New("no app is running on this data folder")

// LogFile is where, in the data folder, an app that StartServe started says why it could not start, or crashed.
const LogFile = "serve.log"

// startTimeout is how long an app may take from its start to its first answer.
const startTimeout = 30 * time.Second

// Find returns the live app of a data folder, or ErrNoApp. It waits for one
// that is starting or closing.
func Find(ctx context.Context, dir home.Dir) (home.Server, error) {
	patience, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for dir.Held() {
		if server, err := dir.Server(); err == nil && answers(patience, server) {
			return server, nil
		}
		if pause(patience) != nil {
			return home.Server{}, cmp.Or(ctx.Err(), model.Errorf(model.Unavailable,
				"An Agentco holds %s and has not answered for %s. If it is suspended, continue it; otherwise end it.", dir, startTimeout))
		}
	}
	return home.Server{}, ErrNoApp
}

// answers asks without the token: server.json outlives its app, and another
// program may have the port by now.
func answers(ctx context.Context, server home.Server) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"/health", nil)
	if err != nil {
		return false
	}
	response, err := direct(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	var health api.Health
	return json.NewDecoder(response.Body).Decode(&health) == nil && health.PID == server.PID
}

// Await is Find that waits until there is an app, or ctx ends.
func Await(ctx context.Context, dir home.Dir) (home.Server, error) {
	for {
		if server, err := Find(ctx, dir); err == nil {
			return server, nil
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return home.Server{}, ctx.Err()
		}
	}
}

// StartServe returns the app of a data folder. If there is none, it starts the
// folder's service, or else "serve" from executable, to outlive the caller.
func StartServe(ctx context.Context, dir home.Dir, executable string) (home.Server, error) {
	if server, err := StartService(ctx, dir); !errors.Is(err, ErrNoApp) {
		return server, err
	}
	done, err := takeTurn(ctx, dir)
	if err != nil {
		return home.Server{}, err
	}
	defer done()
	if server, err := Find(ctx, dir); !errors.Is(err, ErrNoApp) {
		return server, err
	}
	exited, err := spawnServe(dir, executable)
	if err != nil {
		return home.Server{}, fmt.Errorf("cannot start Agentco: %w", err)
	}
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); {
		// Its exit is looked at before Find: it also exits when a window got there first.
		gone := len(exited) > 0
		if server, err := Find(ctx, dir); !errors.Is(err, ErrNoApp) {
			return server, err
		}
		if gone {
			said, _ := os.ReadFile(dir.Path(LogFile))
			return home.Server{}, model.Errorf(model.Unavailable, "Agentco could not start: %s", cmp.Or(strings.TrimSpace(string(said)), <-exited))
		}
		if err := pause(ctx); err != nil {
			return home.Server{}, err
		}
	}
	return home.Server{}, model.Errorf(model.Unavailable, "Agentco did not come up within %s. See %s.", startTimeout, dir.Path(LogFile))
}

// HeadlessBeside returns the agentco in the folder of self, or else self. A
// process without WebKit starts faster, and takes a tenth of the memory.
func HeadlessBeside(self string) string {
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), "agentco")); err == nil {
		return path
	}
	return self
}

// takeTurn makes any number of callers end up with one app.
func takeTurn(ctx context.Context, dir home.Dir) (done func(), err error) {
	turn := flock.New(dir.Path("start.lock"))
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot start Agentco in %s: %w", dir, err)
	}
	return func() { _ = turn.Close() }, nil
}

// setLogAside keeps the last log, which may say why that app went away.
func setLogAside(dir home.Dir) { _ = os.Rename(dir.Path(LogFile), dir.Path(LogFile+".1")) }

// NewLog appends to the log of an app in the background, so that a service's next attempt keeps the cause of its last.
func NewLog(dir home.Dir) (*os.File, error) {
	return os.OpenFile(dir.Path(LogFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// spawnServe returns a channel that will say how the app exited.
func spawnServe(dir home.Dir, executable string) (exited <-chan string, err error) {
	setLogAside(dir)
	log, err := NewLog(dir)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := spawn.Detached(executable, "serve", "--detached")
	// In the caller's folder it would keep that from being unmounted or removed.
	cmd.Dir, cmd.Stderr = string(dir), log
	cmd.Env = append(cmd.Environ(), home.Variable+"="+string(dir))
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	state := make(chan string, 1)
	go func() {
		_ = cmd.Wait()
		state <- cmd.ProcessState.String()
	}()
	return state, nil
}
