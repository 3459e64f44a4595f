package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/agentco/agentco/db/model"
)

// Tx is one transaction, with one timestamp.
type Tx struct {
	// Now is when it began.
	Now model.Time
	// AroundCommit, if set, is called in place of the commit, and must call that.
	AroundCommit func(commit func() error) error

	sql *sqlx.Tx
	ctx context.Context //nolint:containedctx // It lives for one call.
}

// Querier is a transaction, or something that embeds one.
type Querier interface{ transaction() *Tx }

func (t *Tx) transaction() *Tx { return t }

// Context returns the values of the caller's context. It is never cancelled.
func (t *Tx) Context() context.Context { return t.ctx }

// Update runs fn in a transaction that holds the write lock. Once it has begun,
// a caller that goes away no longer cancels it.
func (d *DB) Update(ctx context.Context, fn func(*Tx) error) error {
	select {
	case d.writeLock <- struct{}{}:
		defer func() { <-d.writeLock }()
	case <-time.After(queueWait):
		return model.Errorf(model.Unavailable, "The database is busy. Try again in a moment.")
	case <-ctx.Done():
		return ctx.Err()
	}
	outage := d.Outage()
	if outage != nil && outage.Damaged {
		return outage.Refusal()
	}
	if err := d.setTimeout(ctx, outage == nil); err != nil {
		return d.fault(err)
	}
	return d.transact(ctx, d.writer, fn)
}

// setTimeout says whether a write waits for another process's lock. Once one has waited in vain, the others fail at once.
func (d *DB) setTimeout(ctx context.Context, patient bool) error {
	if patient != d.impatient {
		return nil
	}
	d.impatient = !patient
	wait := time.Duration(0)
	if patient {
		wait = lockWait
	}
	_, err := d.writer.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf("PRAGMA busy_timeout = %d", wait.Milliseconds()))
	return err
}

// View runs fn on one snapshot.
func (d *DB) View(ctx context.Context, fn func(*Tx) error) error {
	d.readTurns.take()
	defer d.readTurns.release()
	return d.transact(ctx, d.readers, fn)
}

// ViewAfresh is View on a new connection, for a check of the file. A connection that has
// searched remembers the index as it then was, and its check would call any later change damage.
func (d *DB) ViewAfresh(ctx context.Context, fn func(*Tx) error) error {
	own, err := Connect(filepath.Join(d.dir, FileName), 1, ReadOnly)
	if err != nil {
		return err
	}
	defer own.Close()
	return d.transact(ctx, own, fn)
}

func (d *DB) transact(ctx context.Context, pool *Pool, fn func(*Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	begun, err := pool.BeginTxx(ctx, nil)
	if err != nil {
		return d.fault(err)
	}
	t := &Tx{sql: begun, ctx: ctx, Now: model.At(time.Now())}
	defer func() { _ = begun.Rollback() }()
	if err := fn(t); err != nil {
		return d.fault(err)
	}
	if t.AroundCommit != nil {
		return d.fault(t.AroundCommit(begun.Commit))
	}
	return d.fault(begun.Commit())
}

// prepare returns a compiled statement, which the caller closes.
func (t *Tx) prepare(query string) (*sqlx.Stmt, error) {
	return t.sql.PreparexContext(t.ctx, query)
}

// Exec runs one statement.
func (t *Tx) Exec(query string, args ...any) error {
	statement, err := t.prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	_, err = statement.ExecContext(t.ctx, bind(args)...)
	return err
}

// ExecScript runs several statements that have no parameters.
func (t *Tx) ExecScript(statements string) error {
	_, err := t.sql.ExecContext(t.ctx, statements)
	return err
}

// First returns the first row, and whether there was one.
func First[R any](q Querier, query string, args ...any) (row R, found bool, err error) {
	t := q.transaction()
	statement, err := t.prepare(query)
	if err != nil {
		return row, false, err
	}
	defer statement.Close()
	err = statement.GetContext(t.ctx, &row, bind(args)...)
	if errors.Is(err, sql.ErrNoRows) {
		return row, false, nil
	}
	if err != nil {
		return row, false, err
	}
	return row, true, nil
}

// Scalar returns the first row, or the zero value if there is none.
func Scalar[R any](q Querier, query string, args ...any) (R, error) {
	row, _, err := First[R](q, query, args...)
	return row, err
}

// All returns every row. Without any, that is an empty list and not nil.
func All[R any](q Querier, query string, args ...any) ([]R, error) {
	t := q.transaction()
	statement, err := t.prepare(query)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	rows := []R{}
	err = statement.SelectContext(t.ctx, &rows, bind(args)...)
	return rows, err
}

// Each calls visit with one row after the other, until that returns false. R is a struct.
func Each[R any](q Querier, visit func(R) bool, query string, args ...any) error {
	t := q.transaction()
	statement, err := t.prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	rows, err := statement.QueryxContext(t.ctx, bind(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row R
		if err := rows.StructScan(&row); err != nil {
			return err
		}
		if !visit(row) {
			return nil
		}
	}
	return rows.Err()
}
