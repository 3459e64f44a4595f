// Package singleinstance keeps a data folder to one window, with nothing but files.
package singleinstance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
)

// ErrRaised says that the data folder has a window already, which has come to the front.
var ErrRaised = errors.New("the window is open already")

const raiseTimeout = 30 * time.Second

// Instance is the right to be a data folder's one window. A later launch asks for that
// window to be raised by making a file, and the holder answers by removing it.
type Instance struct {
	lock    *flock.Flock
	request string
	watcher *fsnotify.Watcher
}

// Acquire takes the lock, or returns ErrRaised once its holder has answered. A
// holder that is closing does not answer, so the new launch takes its place.
func Acquire(ctx context.Context, folder string) (*Instance, error) {
	instance := &Instance{lock: flock.New(filepath.Join(folder, "lock")), request: filepath.Join(folder, "knock")}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if err := instance.await(ctx); err != nil {
		return nil, err
	}
	_ = os.Remove(instance.request)
	var err error
	instance.watcher, err = fsnotify.NewWatcher()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", folder, err), instance.lock.Close())
	}
	if err := instance.watcher.Add(folder); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", folder, err), instance.Release())
	}
	return instance, nil
}

func (instance *Instance) await(ctx context.Context) error {
	timeout := time.After(raiseTimeout)
	for requested := false; ; requested = true {
		if taken, err := instance.lock.TryLock(); taken || err != nil {
			return err
		}
		if !requested {
			if err := os.WriteFile(instance.request, nil, 0o600); err != nil {
				return err
			}
		} else if _, err := os.Stat(instance.request); errors.Is(err, fs.ErrNotExist) {
			return ErrRaised
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-timeout:
			return errors.New("another window has this data folder and does not answer: end it, then try again")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// ServeRaiseRequests calls raise for each later launch, until Release.
// While accepting reports false it answers none.
func (instance *Instance) ServeRaiseRequests(accepting func() bool, raise func()) {
	for open := true; open; {
		if accepting() && os.Remove(instance.request) == nil {
			raise()
		}
		select {
		case _, open = <-instance.watcher.Events:
		case _, open = <-instance.watcher.Errors:
		}
	}
}

// Release frees the lock.
func (instance *Instance) Release() error {
	return errors.Join(instance.watcher.Close(), instance.lock.Close())
}
