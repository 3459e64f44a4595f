package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/agentco/agentco/db/model"
)

// tx is one transaction, with one timestamp and one actor.
type tx struct {
	sql   *sqlx.Tx
	ctx   context.Context //nolint:containedctx // It lives for one call.
	store *Store
	pool  *pool
	now   model.Time
	actor model.Actor
	// unkept are the statements that the pool did not have.
	unkept map[string]bool
	// What the commit announces.
	wroteEvents, wroteState, rewound bool
}

// write runs fn in a transaction that holds the write lock. Once it has begun,
// a caller that goes away no longer cancels it.
func (s *Store) write(ctx context.Context, fn func(*tx) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-time.After(turnWait):
		return model.Errorf(model.Unavailable, "The database is busy. Try again in a moment.")
	case <-ctx.Done():
		return ctx.Err()
	}
	outage := s.Outage()
	if model.OrZero(outage).Damaged {
		return outage.Refusal()
	}
	if err := s.setPatience(ctx, outage == nil); err != nil {
		return s.fault(err)
	}
	return s.transact(ctx, s.writer, fn)
}

// setPatience says whether a write waits for another process's lock. Once one has waited in vain, the others fail at once.
func (s *Store) setPatience(ctx context.Context, patient bool) error {
	if patient != s.impatient {
		return nil
	}
	wait := time.Duration(0)
	if s.impatient = !patient; patient {
		wait = lockWait
	}
	_, err := s.writer.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf("PRAGMA busy_timeout = %d", wait.Milliseconds()))
	return err
}

// read runs fn on one snapshot.
func (s *Store) read(ctx context.Context, fn func(*tx) error) error {
	return s.transact(ctx, s.readers, fn)
}

func (s *Store) transact(ctx context.Context, pool *pool, fn func(*tx) error) error {
	ctx = context.WithoutCancel(ctx)
	sqlTx, err := pool.BeginTxx(ctx, nil)
	if err != nil {
		return s.fault(err)
	}
	t := &tx{sql: sqlTx, ctx: ctx, store: s, pool: pool, now: model.At(time.Now()), actor: actorOf(ctx), unkept: map[string]bool{}}
	defer pool.keep(ctx, t.unkept)
	defer func() { _ = sqlTx.Rollback() }()
	if err := fn(t); err != nil {
		return s.fault(err)
	}
	commit := sqlTx.Commit
	if t.wroteEvents {
		commit = func() error { return s.histories.commit(t.rewound, sqlTx.Commit) }
	}
	if err := commit(); err != nil {
		return s.fault(err)
	}
	if t.wroteState {
		s.stateChanged.fire()
	}
	if t.wroteEvents {
		s.changed.fire()
	}
	return nil
}

// writing and reading are write and read for a function with a result.
func writing[R any](ctx context.Context, s *Store, fn func(*tx) (R, error)) (result R, err error) {
	err = s.write(ctx, func(t *tx) (err error) { result, err = fn(t); return err })
	return result, err
}

func reading[R any](ctx context.Context, s *Store, fn func(*tx) (R, error)) (result R, err error) {
	err = s.read(ctx, func(t *tx) (err error) { result, err = fn(t); return err })
	return result, err
}

// use calls fn with a compiled statement.
func (t *tx) use(query string, fn func(*sqlx.Stmt) error) (err error) {
	statement, room := t.pool.find(query)
	if statement != nil {
		statement = t.sql.StmtxContext(t.ctx, statement)
	} else if statement, err = t.sql.PreparexContext(t.ctx, query); err != nil {
		return err
	} else if room {
		t.unkept[query] = true
	}
	defer func() { _ = statement.Close() }()
	return fn(statement)
}

func (t *tx) exec(query string, args ...any) error {
	return t.use(query, func(s *sqlx.Stmt) error { _, err := s.ExecContext(t.ctx, args...); return err })
}

// first returns the first row, and whether there was one.
func first[R any](t *tx, query string, args ...any) (row R, found bool, err error) {
	err = t.use(query, func(s *sqlx.Stmt) error { return s.GetContext(t.ctx, &row, args...) })
	if errors.Is(err, sql.ErrNoRows) {
		return row, false, nil
	}
	return row, err == nil, err
}

// scalar returns the first row, or the zero value if there is none.
func scalar[R any](t *tx, query string, args ...any) (R, error) {
	row, _, err := first[R](t, query, args...)
	return row, err
}

func all[R any](t *tx, query string, args ...any) ([]R, error) {
	rows := []R{}
	err := t.use(query, func(s *sqlx.Stmt) error { return s.SelectContext(t.ctx, &rows, args...) })
	return rows, err
}
