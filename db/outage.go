package db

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

// health is what a Store knows of its outages.
type health struct {
	mu        sync.Mutex
	current   *model.Outage
	lastFault time.Time
	tell      func(outage model.Outage, over bool)
	closed    chan struct{}
}

// Outage returns the outage that is under way, or nil. Changed and StateChanged also tell of its start and its end.
func (s *Store) Outage() *model.Outage {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	return s.health.current
}

// OnOutage has tell called once at the start of each outage, before any caller
// learns of it, and once at its end. tell must not use the Store.
func (s *Store) OnOutage(tell func(outage model.Outage, over bool)) {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	if s.health.tell = tell; s.health.current != nil {
		tell(*s.health.current, false)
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
		o.Detail, o.Damaged = damaged(dir, cause.Error()).Error(), true
	default:
		return nil
	}
	return o
}

// fault notes an error that begins or continues an outage, and makes it Unavailable. Any other is returned as it is.
func (s *Store) fault(err error) error {
	if seen := outageOf(s.dir, err); seen != nil {
		return s.note(seen)
	}
	return err
}

// noteDamage ends the writes to a database in which a check has found damage.
func (s *Store) noteDamage(detail string) {
	_ = s.note(&model.Outage{Reference: model.NewReference(), Since: model.At(time.Now()), Detail: detail, Damaged: true})
}

// note begins an outage unless one is under way, and returns its refusal.
func (s *Store) note(seen *model.Outage) error {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lastFault = time.Now(); h.current == nil || (seen.Damaged && !h.current.Damaged) {
		if h.current == nil && !seen.Damaged {
			go s.probe()
		}
		s.setOutage(seen)
	}
	return h.current.Refusal()
}

func (s *Store) setOutage(next *model.Outage) {
	h := &s.health
	if h.tell != nil && next != nil {
		h.tell(*next, false)
	} else if h.tell != nil {
		h.tell(*h.current, true)
	}
	h.current = next
	s.stateChanged.fire()
	s.changed.fire()
}

// probe tries to write until the outage is over.
func (s *Store) probe() {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-s.health.closed:
			return
		}
		if s.endOutage(s.takesWrites()) {
			return
		}
	}
}

// takesWrites commits a large row, and removes it again.
func (s *Store) takesWrites() bool {
	exec := func(query string, args ...any) error {
		return s.write(context.Background(), func(t *tx) error { return t.exec(query, args...) })
	}
	return exec("INSERT INTO probe VALUES (zeroblob(?))", probeSize) == nil && exec("DELETE FROM probe") == nil
}

// endOutage reports whether there is nothing more to probe for.
func (s *Store) endOutage(wrote bool) bool {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.current.Damaged {
		return true
	}
	if wrote && time.Since(h.lastFault) >= calm {
		s.setOutage(nil)
	}
	return h.current == nil
}

// Ping fails unless the database takes writes.
func (s *Store) Ping(ctx context.Context) error {
	if outage := s.Outage(); outage != nil {
		return outage.Refusal()
	}
	return s.write(ctx, func(*tx) error { return nil })
}
