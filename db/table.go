package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Table reads and writes the records of one kind, and writes the event of each change.
type Table[R model.Positioned] struct{ sqlite.Table[*Tx, R] }

// NewTable returns the table with a name. noun is what messages and events call one of its
// records. query selects them, and calls their table r.
func NewTable[R model.Positioned](name, noun, query string) Table[R] {
	return Table[R]{sqlite.Table[*Tx, R]{Name: name, Noun: noun, Query: query}}
}

// NewView returns a table that is only read.
func NewView[R model.Positioned](query string) Table[R] { return NewTable[R]("", "", query) }

// WithFill returns the table with a function that adds to each record what its query cannot.
func (tb Table[R]) WithFill(fill func(*Tx, *R) error) Table[R] {
	tb.Fill = fill
	return tb
}

func (tb Table[R]) Read(ctx context.Context, s *Store, id string) (R, error) {
	return Reading(ctx, s, func(t *Tx) (R, error) { return tb.Get(t, id) })
}

func InCompany(companyID string) sqlite.Filter {
	return sqlite.Filter{Conditions: []string{"r.company_id = ?"}, Args: []any{companyID}}
}

func (tb Table[R]) Page(ctx context.Context, s *Store, f sqlite.Filter, page model.Page) (model.List[R], error) {
	return Reading(ctx, s, func(t *Tx) (model.List[R], error) { return tb.PageIn(t, f, page) })
}

// Save inserts a record if id is empty and updates it otherwise, and writes the
// event that says so. about names the record's company and, if any, its task.
func (tb Table[R]) Save(t *Tx, id string, values sqlite.Columns, label string, about model.Event) (R, error) {
	if id == "" {
		return tb.SaveSaying(t, id, values, label+" was created", about)
	}
	return tb.SaveSaying(t, id, values, label+" was updated", about)
}

// SaveSaying is save, with the event's whole text.
func (tb Table[R]) SaveSaying(t *Tx, id string, values sqlite.Columns, text string, about model.Event) (saved R, err error) {
	verb := "updated"
	if id == "" {
		verb = "created"
		id, err = tb.Insert(t, values)
	} else {
		err = tb.Update(t, id, values)
	}
	if err != nil {
		return saved, err
	}
	if err := t.Announce(tb.Noun, id, verb, text, about); err != nil {
		return saved, err
	}
	return tb.Get(t, id)
}

func (tb Table[R]) Remove(t *Tx, id, label string, about model.Event) error {
	if err := t.Exec("DELETE FROM "+tb.Name+" WHERE id = ?", id); err != nil {
		return err
	}
	return t.Announce(tb.Noun, id, "removed", label+" was removed", about)
}

// Creating runs save on a blank record of a company.
func Creating[R, F any](ctx context.Context, s *Store, companyID string, blank R, edit model.Edit[F], save func(*Tx, R, model.Edit[F]) (R, error)) (R, error) {
	return WritingOnce(ctx, s, func(t *Tx) (R, error) {
		if _, err := Companies.Get(t, companyID); err != nil {
			return blank, err
		}
		return save(t, blank, edit)
	})
}

// Updating runs save on a stored record.
func Updating[R model.Positioned, F any](ctx context.Context, s *Store, tb Table[R], id string, edit model.Edit[F], save func(*Tx, R, model.Edit[F]) (R, error)) (R, error) {
	return Writing(ctx, s, func(t *Tx) (R, error) {
		record, err := tb.Get(t, id)
		if err != nil {
			return record, err
		}
		return save(t, record, edit)
	})
}

// Removing runs remove on a stored record.
func Removing[R model.Positioned](ctx context.Context, s *Store, tb Table[R], id string, remove func(*Tx, R) error) error {
	return s.Write(ctx, func(t *Tx) error {
		record, err := tb.Get(t, id)
		if err != nil {
			return err
		}
		return remove(t, record)
	})
}
