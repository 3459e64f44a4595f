package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
	"github.com/google/uuid"
)

// Pool makes the handles of one data folder's workers. They share one file watcher, which tells each
// of them about writes to its journal.
type Pool struct {
	dir, executable string
	watcher         *fsnotify.Watcher
	routing         sync.WaitGroup
	// watched maps a journal's path to its Handle.
	watched sync.Map
}

// NewPool returns a pool that keeps its folders in dir and starts executable.
func NewPool(dir, executable string) (*Pool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	p := &Pool{dir: dir, executable: executable, watcher: watcher}
	p.routing.Go(p.route)
	return p, nil
}

func (p *Pool) route() {
	for {
		select {
		case event, open := <-p.watcher.Events:
			if !open {
				return
			}
			value, _ := p.watched.Load(event.Name)
			if h, ok := value.(*Handle); ok {
				select {
				case h.wrote <- struct{}{}:
				default:
				}
			}
		case <-p.watcher.Errors:
			// Events were dropped. Each handle's next tick makes up for them.
		}
	}
}

// notifyOfWrites tells a handle of the writes to its journal, until ctx ends.
func (p *Pool) notifyOfWrites(ctx context.Context, h *Handle) {
	path := h.folder.path(journalFile)
	p.watched.Store(path, h)
	_ = p.watcher.Add(path)
	context.AfterFunc(ctx, func() {
		p.watched.Delete(path)
		_ = p.watcher.Remove(path)
	})
}

// StopAll asks every worker to end its agent, and does not wait for that.
func (p *Pool) StopAll() error {
	handles, err := p.Strays(nil)
	for _, h := range handles {
		err = errors.Join(err, h.requestStop())
	}
	return err
}

// Close stops watching. The workers go on.
func (p *Pool) Close() error {
	defer p.routing.Wait()
	return p.watcher.Close()
}

// Handle returns the handle of one attempt at a run, whether or not it has a worker.
func (p *Pool) Handle(runID string, attempt int) *Handle {
	return p.handle(runID, fmt.Sprintf("%s.%d", runID, attempt))
}

func (p *Pool) handle(runID, name string) *Handle {
	f := folder(filepath.Join(p.dir, name))
	return &Handle{pool: p, runID: runID, folder: f, lock: flock.New(f.path(lockFile)), wrote: make(chan struct{}, 1)}
}

// Strays returns the handles of the folders that belong to none of the given runs.
// A folder that is not named after a run is the user's, and no stray.
func (p *Pool) Strays(owned map[string]bool) ([]*Handle, error) {
	entries, err := os.ReadDir(p.dir)
	var strays []*Handle
	for _, entry := range entries {
		if runID, _, ok := strings.Cut(entry.Name(), "."); ok && uuid.Validate(runID) == nil && entry.IsDir() && !owned[runID] {
			strays = append(strays, p.handle(runID, entry.Name()))
		}
	}
	return strays, err
}
