package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// tx is one transaction of the store, with one timestamp and one actor.
// Only this package and its leaves use it.
type tx struct {
	*sqlite.Tx
	store *Store
	actor model.Actor

	// These say who has to be woken after the commit.
	wroteEvents, wroteState bool
	// hidEvents is set if events that a reader may have seen are no longer to be shown.
	hidEvents bool
}

// write runs fn in a transaction that holds the write lock.
func (s *Store) write(ctx context.Context, fn func(*tx) error) error {
	return s.Update(ctx, func(begun *sqlite.Tx) error { return fn(s.newTx(begun)) })
}

// read runs fn on one snapshot.
func (s *Store) read(ctx context.Context, fn func(*tx) error) error {
	return s.View(ctx, func(begun *sqlite.Tx) error { return fn(s.newTx(begun)) })
}

func (s *Store) newTx(begun *sqlite.Tx) *tx {
	t := &tx{Tx: begun, store: s, actor: actorOf(begun.Context())}
	begun.AroundCommit = t.commitAndWake
	return t
}

// commitAndWake commits, and only then wakes those who wait for a change.
func (t *tx) commitAndWake(commit func() error) error {
	var err error
	if t.wroteEvents {
		err = t.store.histories.commit(t.hidEvents, commit)
	} else {
		err = commit()
	}
	if err != nil {
		return err
	}
	if t.wroteState {
		t.store.stateChanged.fire()
	}
	if t.wroteEvents {
		t.store.changed.fire()
	}
	return nil
}

// MarkStateChanged has the commit count as a change of state, for one that writes no event.
func (t *tx) MarkStateChanged() { t.wroteState = true }

// writing is write for a function with a result.
func writing[R any](ctx context.Context, s *Store, fn func(*tx) (R, error)) (result R, err error) {
	err = s.write(ctx, func(t *tx) error {
		result, err = fn(t)
		return err
	})
	return result, err
}

// reading is read for a function with a result.
func reading[R any](ctx context.Context, s *Store, fn func(*tx) (R, error)) (result R, err error) {
	err = s.read(ctx, func(t *tx) error {
		result, err = fn(t)
		return err
	})
	return result, err
}
