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
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// FileName is the database's name in the data folder.
const FileName = "agentco.db"

const (
	// lockWait is how long a write waits for another process's lock, and again
	// for the writes ahead of it in this one.
	lockWait   = 3 * time.Second
	maxReaders = 4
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
}

// Open opens the database in the data folder dir, and creates or migrates it.
func Open(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, FileName)
	writer, err := connect(path, 1, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	readers, err := connect(path, maxReaders, "_pragma=query_only(ON)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	s := &Store{dir: dir, writer: writer, readers: readers, turn: make(chan struct{}, 1)}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), s.Close())
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer.DB.DB, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, target, err := provider.GetVersions(ctx)
	if err != nil || current == target {
		return err
	}
	if current > target {
		return fmt.Errorf("a newer Agentco wrote it (format %d, and this one reads up to %d); upgrade Agentco", current, target)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes every connection.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.Close())
}

// Ping fails unless a write could begin now.
func (s *Store) Ping(ctx context.Context) error {
	return s.write(ctx, func(*tx) error { return nil })
}
