// Package sqlite is the database's plumbing. It knows no record, but for the clearing of
// old webhook addresses from the file (webhook_addresses.go).
//
// A DB has one writing connection and a pool of readers (pool.go). Update and View run
// a function in a transaction (tx.go), and a Table maps a struct to rows (table.go).
// Open checks the format (format.go) and migrates. A locked database or a full disk
// becomes an outage, which ends by itself when its cause has gone (outage.go).
package sqlite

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
	queueWait      = 5 * time.Second
	upgradeBackups = 5
	ReadOnly       = "mode=ro"
	maxReaders     = 4
)

// DB is one writing connection beside a pool of readers.
type DB struct {
	dir     string
	writer  *Pool
	readers *Pool
	// readTurns says how many of the readers are in use at once.
	readTurns readTurns
	// writeLock queues writers first come, first served, which database/sql does
	// not: a stop must not starve behind a flood of output.
	writeLock chan struct{}
	// impatient is set while the writer does not wait for another process's lock. Guarded by writeLock.
	impatient bool
	health    health
	closing   sync.Once
}

// Dir returns the data folder.
func (d *DB) Dir() string { return d.dir }

// OpenError turns a failure to open the database of a data folder into what the person is told.
// It is Unavailable for a cause that passes.
func OpenError(dir string, err error) error {
	outage := outageOf(dir, err)
	switch {
	case outage != nil && outage.Damaged:
		return model.Errorf(model.Conflict, "%s", outage.Detail)
	case outage != nil:
		return outage.Refusal()
	case model.CodeOf(err) == model.Internal:
		return fmt.Errorf("cannot open %s: %w", filepath.Join(dir, FileName), err)
	default:
		return err
	}
}

// New returns the database of a data folder, and does not touch its file yet.
// outageChanged is called when an outage begins or ends.
func New(dir string, outageChanged func()) (*DB, error) {
	path := filepath.Join(dir, FileName)
	writer, err := Connect(path, 1, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	readers, err := Connect(path, maxReaders, ReadOnly)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &DB{
		dir: dir, writer: writer, readers: readers, readTurns: newReadTurns(maxReaders), writeLock: make(chan struct{}, 1),
		health: health{changed: outageChanged, closed: make(chan struct{})},
	}, nil
}

// Migrate creates the database, or brings it to this version's format after a backup. It changes no file that it refuses.
func (d *DB) Migrate(ctx context.Context) error {
	format, err := d.inspect(ctx)
	if err != nil || format == Format() {
		return err
	}
	// A database that is locked gets no backup at each attempt.
	lock, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := lock.Rollback(); err != nil {
		return err
	}
	if format > 0 {
		if _, err := BackUp(ctx, d.dir, model.BackupUpgrade, ""); err != nil {
			return err
		}
		_ = RotateBackups(d.dir, model.BackupUpgrade, upgradeBackups)
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, d.writer.DB.DB, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes every connection. It can be called again.
func (d *DB) Close() error {
	d.closing.Do(func() { close(d.health.closed) })
	return errors.Join(d.readers.Close(), d.writer.Close())
}
