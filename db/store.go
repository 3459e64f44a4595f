// Package db keeps Agentco's records in SQLite. Each exported method is one
// transaction, and each that changes something writes its own event.
package db

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/agentco/agentco/db/model"
)

//go:embed migrations/*.sql
var migrations embed.FS

// FileName is the database's name in the data folder.
const FileName = "agentco.db"

const (
	// lockWait is how long a write waits for another process's lock, and
	// turnWait for the writes ahead of it in this one.
	lockWait       = 2 * time.Second
	turnWait       = 5 * time.Second
	upgradeBackups = 5
	readOnly       = "mode=ro"
	maxReaders     = 4
)

// Store is the database: one writing connection beside a pool of readers.
type Store struct {
	dir     string
	writer  *pool
	readers *pool
	// turn queues writers first come, first served, which database/sql does
	// not: a stop must not starve behind a flood of output.
	turn         chan struct{}
	changed      signal
	stateChanged signal
	histories    sharedReads
	health       health
	// impatient is set while the writer does not wait for a lock. Whoever has the turn has it.
	impatient bool
	closing   sync.Once
}

// Open opens the database in the data folder dir, and creates or migrates it. It
// fails with Unavailable for a cause that passes, and changes no file that it refuses.
func Open(ctx context.Context, dir string) (*Store, error) {
	s, err := newStore(dir)
	if err != nil {
		return nil, err
	}
	if err = s.bringUpToDate(ctx); err == nil {
		return s, nil
	}
	_ = s.Close()
	switch outage := outageOf(dir, err); {
	case outage != nil && outage.Damaged:
		return nil, model.Errorf(model.Conflict, "%s", outage.Detail)
	case outage != nil:
		return nil, outage.Refusal()
	case model.CodeOf(err) == model.Internal:
		return nil, fmt.Errorf("cannot open %s: %w", filepath.Join(dir, FileName), err)
	default:
		return nil, err
	}
}

// newStore does not touch the file yet.
func newStore(dir string) (*Store, error) {
	path := filepath.Join(dir, FileName)
	writer, err := connect(path, 1, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	readers, err := connect(path, maxReaders, readOnly)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &Store{dir: dir, writer: writer, readers: readers, turn: make(chan struct{}, 1), health: health{closed: make(chan struct{})}}, nil
}

func (s *Store) bringUpToDate(ctx context.Context) error {
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if err := s.followDataFolder(ctx); err != nil {
		return err
	}
	return s.followStoredTasks(ctx)
}

func (s *Store) migrate(ctx context.Context) error {
	format, err := s.inspect(ctx)
	if err != nil || format == Format() {
		return err
	}
	// A database that is locked gets no backup at each attempt.
	lock, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := lock.Rollback(); err != nil {
		return err
	}
	if format > 0 {
		if _, err := BackUp(ctx, s.dir, model.BackupUpgrade, ""); err != nil {
			return err
		}
		_ = Rotate(s.dir, model.BackupUpgrade, upgradeBackups)
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer.DB.DB, files, goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// Close closes every connection. It can be called again.
func (s *Store) Close() error {
	s.closing.Do(func() { close(s.health.closed) })
	return errors.Join(s.readers.Close(), s.writer.Close())
}
