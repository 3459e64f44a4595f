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

const knockPatience = 30 * time.Second

// Seat is the right to be a data folder's one window. A later launch knocks by
// making a file, and the holder answers by removing it.
type Seat struct {
	lock    *flock.Flock
	knock   string
	watcher *fsnotify.Watcher
}

// Take returns the seat, or ErrRaised once its holder has answered. A
// holder that is closing does not answer, so the new launch takes its place.
func Take(ctx context.Context, folder string) (*Seat, error) {
	s := &Seat{lock: flock.New(filepath.Join(folder, "lock")), knock: filepath.Join(folder, "knock")}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if err := s.await(ctx); err != nil {
		return nil, err
	}
	_ = os.Remove(s.knock)
	var err error
	s.watcher, err = fsnotify.NewWatcher()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", folder, err), s.lock.Close())
	}
	if err := s.watcher.Add(folder); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", folder, err), s.Leave())
	}
	return s, nil
}

func (s *Seat) await(ctx context.Context) error {
	patience := time.After(knockPatience)
	for knocked := false; ; knocked = true {
		if taken, err := s.lock.TryLock(); taken || err != nil {
			return err
		}
		if !knocked {
			if err := os.WriteFile(s.knock, nil, 0o600); err != nil {
				return err
			}
		} else if _, err := os.Stat(s.knock); errors.Is(err, fs.ErrNotExist) {
			return ErrRaised
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-patience:
			return errors.New("another window has this data folder and does not answer: end it, then try again")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Answer calls raise for each knock that it takes, until the seat is left.
// While willing reports false it takes none.
func (s *Seat) Answer(willing func() bool, raise func()) {
	for open := true; open; {
		if willing() && os.Remove(s.knock) == nil {
			raise()
		}
		select {
		case _, open = <-s.watcher.Events:
		case _, open = <-s.watcher.Errors:
		}
	}
}

// Leave frees the seat.
func (s *Seat) Leave() error { return errors.Join(s.watcher.Close(), s.lock.Close()) }
