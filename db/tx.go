package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Tx is one transaction of the store, with one timestamp and one actor.
// Only this package and its leaves use it.
type Tx struct {
	*sqlite.Tx
	Store *Store
	Actor model.Actor

	// These say who has to be woken after the commit.
	wroteEvents, wroteState bool
	// hidEvents is set if events that a reader may have seen are no longer to be shown.
	hidEvents bool
}

// Write runs fn in a transaction that holds the write lock.
func (s *Store) Write(ctx context.Context, fn func(*Tx) error) error {
	return s.Update(ctx, func(begun *sqlite.Tx) error {
		t := s.newTx(begun)
		if err := fn(t); err != nil {
			return err
		}
		return t.updateQueue()
	})
}

// Read runs fn on one snapshot.
func (s *Store) Read(ctx context.Context, fn func(*Tx) error) error {
	return s.View(ctx, func(begun *sqlite.Tx) error { return fn(s.newTx(begun)) })
}

func (s *Store) newTx(begun *sqlite.Tx) *Tx {
	t := &Tx{Tx: begun, Store: s, Actor: actorOf(begun.Context())}
	begun.AroundCommit = t.commitAndWake
	return t
}

// commitAndWake commits, and only then wakes those who wait for a change.
func (t *Tx) commitAndWake(commit func() error) error {
	var err error
	if t.wroteEvents {
		err = t.Store.histories.commit(t.hidEvents, commit)
	} else {
		err = commit()
	}
	if err != nil {
		return err
	}
	if t.wroteState {
		t.Store.stateChanged.fire()
	}
	if t.wroteEvents {
		t.Store.changed.fire()
	}
	return nil
}

// MarkStateChanged has the commit count as a change of state, for one that writes no event.
func (t *Tx) MarkStateChanged() { t.wroteState = true }

// Writing is write for a function with a result.
func Writing[R any](ctx context.Context, s *Store, fn func(*Tx) (R, error)) (result R, err error) {
	err = s.Write(ctx, func(t *Tx) error {
		result, err = fn(t)
		return err
	})
	return result, err
}

// Reading is read for a function with a result.
func Reading[R any](ctx context.Context, s *Store, fn func(*Tx) (R, error)) (result R, err error) {
	err = s.Read(ctx, func(t *Tx) error {
		result, err = fn(t)
		return err
	})
	return result, err
}
