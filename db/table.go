package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// table reads and writes the records of one kind, and writes the event of each change.
type table[R model.Positioned] struct{ sqlite.Table[*tx, R] }

// newTable returns the table with a name. noun is what messages and events call one of its
// records. query selects them, and calls their table r.
func newTable[R model.Positioned](name, noun, query string) table[R] {
	return table[R]{sqlite.Table[*tx, R]{Name: name, Noun: noun, Query: query}}
}

// newView returns a table that is only read.
func newView[R model.Positioned](query string) table[R] { return newTable[R]("", "", query) }

// withFill returns the table with a function that adds to each record what its query cannot.
func (tb table[R]) withFill(fill func(*tx, *R) error) table[R] {
	tb.Fill = fill
	return tb
}

func (tb table[R]) read(ctx context.Context, s *Store, id string) (R, error) {
	return reading(ctx, s, func(t *tx) (R, error) { return tb.Get(t, id) })
}

func inCompany(companyID string) sqlite.Filter {
	return sqlite.Filter{Conditions: []string{"r.company_id = ?"}, Args: []any{companyID}}
}

func (tb table[R]) page(ctx context.Context, s *Store, f sqlite.Filter, page model.Page) (model.List[R], error) {
	return reading(ctx, s, func(t *tx) (model.List[R], error) { return tb.PageIn(t, f, page) })
}

// save inserts a record if id is empty and updates it otherwise, and writes the
// event that says so. about names the record's company and, if any, its task.
func (tb table[R]) save(t *tx, id string, values sqlite.Columns, label string, about model.Event) (R, error) {
	if id == "" {
		return tb.saveSaying(t, id, values, label+" was created", about)
	}
	return tb.saveSaying(t, id, values, label+" was updated", about)
}

// saveSaying is save, with the event's whole text.
func (tb table[R]) saveSaying(t *tx, id string, values sqlite.Columns, text string, about model.Event) (saved R, err error) {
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
	if err := t.announce(tb.Noun, id, verb, text, about); err != nil {
		return saved, err
	}
	return tb.Get(t, id)
}

func (tb table[R]) remove(t *tx, id, label string, about model.Event) error {
	if err := t.Exec("DELETE FROM "+tb.Name+" WHERE id = ?", id); err != nil {
		return err
	}
	return t.announce(tb.Noun, id, "removed", label+" was removed", about)
}

// creating runs save on a blank record of a company.
func creating[R, F any](ctx context.Context, s *Store, companyID string, blank R, edit model.Edit[F], save func(*tx, R, model.Edit[F]) (R, error)) (R, error) {
	return writingOnce(ctx, s, func(t *tx) (R, error) {
		if _, err := companies.Get(t, companyID); err != nil {
			return blank, err
		}
		return save(t, blank, edit)
	})
}

// updating runs save on a stored record.
func updating[R model.Positioned, F any](ctx context.Context, s *Store, tb table[R], id string, edit model.Edit[F], save func(*tx, R, model.Edit[F]) (R, error)) (R, error) {
	return writing(ctx, s, func(t *tx) (R, error) {
		record, err := tb.Get(t, id)
		if err != nil {
			return record, err
		}
		return save(t, record, edit)
	})
}

// removing runs remove on a stored record.
func removing[R model.Positioned](ctx context.Context, s *Store, tb table[R], id string, remove func(*tx, R) error) error {
	return s.write(ctx, func(t *tx) error {
		record, err := tb.Get(t, id)
		if err != nil {
			return err
		}
		return remove(t, record)
	})
}
