package sqlite

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/agentco/agentco/db/model"
)

const (
	probeEvery = 250 * time.Millisecond
	// probeSize is more than a nearly full disk has to spare.
	probeSize = 256 << 10
	// calm is how long nothing must fail before an outage is over. The engine
	// retries more often than that, so a disk that takes only small writes stays one outage.
	calm = 1500 * time.Millisecond
)

// health is what a database knows of its outages.
type health struct {
	mu        sync.Mutex
	current   *model.Outage
	lastFault time.Time
	tell      func(outage model.Outage, over bool)
	changed   func()
	closed    chan struct{}
}

// Outage returns the outage that is under way, or nil.
func (d *DB) Outage() *model.Outage {
	d.health.mu.Lock()
	defer d.health.mu.Unlock()
	return d.health.current
}

// OnOutage has tell called once at the start of each outage, before any caller
// learns of it, and once at its end. tell must not use the database.
func (d *DB) OnOutage(tell func(outage model.Outage, over bool)) {
	d.health.mu.Lock()
	defer d.health.mu.Unlock()
	d.health.tell = tell
	if d.health.current != nil {
		tell(*d.health.current, false)
	}
}

// outageOf returns the outage that an error of SQLite stands for, or nil.
func outageOf(dir string, err error) *model.Outage {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	o := &model.Outage{Reference: model.NewReference(), Since: model.At(time.Now())}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_BUSY:
		o.Detail = "The database is locked by another program. Agentco goes on by itself when that lets go."
	case sqlite3.SQLITE_FULL:
		o.Detail = "The disk of the data folder is full. Agentco goes on by itself once there is room."
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		o.Detail = fmt.Sprintf("The database cannot be written: %v. Its disk may be full, read-only or failing.", cause)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		o.Detail, o.Damaged = Damaged(dir, cause.Error()).Error(), true
	default:
		return nil
	}
	return o
}

// fault notes an error that begins or continues an outage, and makes it Unavailable. Any other is returned as it is.
func (d *DB) fault(err error) error {
	if seen := outageOf(d.dir, err); seen != nil {
		return d.note(seen)
	}
	return err
}

// NoteDamage ends the writes to a database in which a check has found damage.
func (d *DB) NoteDamage(detail string) {
	_ = d.note(&model.Outage{Reference: model.NewReference(), Since: model.At(time.Now()), Detail: detail, Damaged: true})
}

// note begins an outage unless one is under way, and returns its refusal.
func (d *DB) note(seen *model.Outage) error {
	h := &d.health
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastFault = time.Now()
	if h.current == nil || (seen.Damaged && !h.current.Damaged) {
		if h.current == nil && !seen.Damaged {
			go d.probe()
		}
		d.setOutage(seen)
	}
	return h.current.Refusal()
}

func (d *DB) setOutage(next *model.Outage) {
	h := &d.health
	if h.tell != nil && next != nil {
		h.tell(*next, false)
	} else if h.tell != nil {
		h.tell(*h.current, true)
	}
	h.current = next
	h.changed()
}

// probe tries to write until the outage is over.
func (d *DB) probe() {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-d.health.closed:
			return
		}
		if d.endOutage(d.takesWrites()) {
			return
		}
	}
}

// takesWrites commits a large row, and removes it again.
func (d *DB) takesWrites() bool {
	exec := func(query string, args ...any) error {
		return d.Update(context.Background(), func(t *Tx) error { return t.Exec(query, args...) })
	}
	return exec("INSERT INTO probe VALUES (zeroblob(?))", probeSize) == nil && exec("DELETE FROM probe") == nil
}

// endOutage reports whether there is nothing more to probe for.
func (d *DB) endOutage(wrote bool) bool {
	h := &d.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.current.Damaged {
		return true
	}
	if wrote && time.Since(h.lastFault) >= calm {
		d.setOutage(nil)
	}
	return h.current == nil
}

// Ping fails unless the database takes writes.
func (d *DB) Ping(ctx context.Context) error {
	if outage := d.Outage(); outage != nil {
		return outage.Refusal()
	}
	return d.Update(ctx, func(*Tx) error { return nil })
}
