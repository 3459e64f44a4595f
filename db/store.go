package db

import (
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Store keeps the records of one data folder.
type Store struct {
	*sqlite.DB
	// HasSandbox, if set, reports whether this computer can start a sandbox. It decides the autonomy of new agents.
	HasSandbox func() bool
	// IsForeign, if set, reports whether a worktree's folder has gone to another task.
	IsForeign func(model.Worktree) bool
	// OutagePause, if set, returns the setting of that name.
	OutagePause  func() time.Duration
	changed      signal
	stateChanged signal
	histories    sharedReads
}

// Open opens the database in the data folder dir, and creates or migrates it. It
// fails with Unavailable for a cause that passes, and changes no file that it refuses.
func Open(ctx context.Context, dir string) (*Store, error) {
	s := &Store{}
	file, err := sqlite.New(dir, s.outageChanged)
	if err != nil {
		return nil, err
	}
	s.DB = file
	if err := s.bringUpToDate(ctx); err != nil {
		_ = s.Close()
		return nil, sqlite.OpenError(dir, err)
	}
	return s, nil
}

func (s *Store) bringUpToDate(ctx context.Context) error {
	if err := s.Migrate(ctx); err != nil {
		return err
	}
	if err := s.followDataFolder(ctx); err != nil {
		return err
	}
	if err := s.followStoredTasks(ctx); err != nil {
		return err
	}
	return s.catchUpQueue(ctx)
}

func (s *Store) outageChanged() {
	s.stateChanged.fire()
	s.changed.fire()
}
