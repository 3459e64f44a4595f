package db

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agentco/agentco/db/model"
)

// rowTable reads and writes the rows of one table as values of R, in transactions of type T.
type rowTable[T Querier, R model.Positioned] struct {
	name, noun string
	// query selects the rows, and calls their table r.
	query string
	// fill, if set, adds to a row what the query cannot.
	fill func(T, *R) error
}

// table reads and writes the records of one kind, and writes the event of each change.
type table[R model.Positioned] struct{ rowTable[*tx, R] }

// newTable returns the table with a name. noun is what messages and events call one of its
// records. query selects them, and calls their table r.
func newTable[R model.Positioned](name, noun, query string) table[R] {
	return table[R]{rowTable[*tx, R]{name: name, noun: noun, query: query}}
}

// newView returns a table that is only read.
func newView[R model.Positioned](query string) table[R] { return newTable[R]("", "", query) }

// withFill returns the table with a function that adds to each record what its query cannot.
func (tb table[R]) withFill(fill func(*tx, *R) error) table[R] {
	tb.fill = fill
	return tb
}

// where returns the rows that meet a clause, which may end in an order and a limit.
func (tb rowTable[T, R]) where(t T, clause string, args ...any) ([]R, error) {
	rows, err := all[R](t, tb.query+" WHERE "+clause, args...)
	if err != nil {
		return nil, err
	}
	if tb.fill == nil {
		return rows, nil
	}
	for i := range rows {
		if err := tb.fill(t, &rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// find returns the first record that matches, or nil.
func (tb rowTable[T, R]) find(t T, clause string, args ...any) (*R, error) {
	rows, err := tb.where(t, clause+" LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// optional returns the record that a nullable column names, or nil.
func (tb rowTable[T, R]) optional(t T, id *string) (*R, error) {
	if id == nil {
		return nil, nil //nolint:nilnil // No record is named.
	}
	return tb.find(t, "r.id = ?", *id)
}

func (tb rowTable[T, R]) get(t T, id string) (R, error) {
	row, err := tb.optional(t, &id)
	if err == nil && row == nil {
		err = model.Errorf(model.NotFound, "There is no %s %q.", tb.noun, id)
	}
	return model.OrZero(row), err
}

func (tb table[R]) read(ctx context.Context, s *Store, id string) (R, error) {
	return reading(ctx, s, func(t *tx) (R, error) { return tb.get(t, id) })
}

// filter is a conjunction of conditions.
type filter struct {
	conditions  []string
	args        []any
	newestFirst bool
	// from, if set, is the FROM clause through which a page's rows r are found. seq is their position in it, if not r.seq.
	from, seq string
}

// and adds a condition with one parameter, unless value is empty.
func (f filter) and(condition, value string) filter {
	if value != "" {
		f.conditions, f.args = append(f.conditions, condition), append(f.args, value)
	}
	return f
}

// andOneOf adds the condition that a column has one of some values, unless there are none.
func andOneOf[T ~string](f filter, column string, values []T) filter {
	if len(values) > 0 {
		f.conditions = append(f.conditions, column+" IN (?"+strings.Repeat(", ?", len(values)-1)+")")
		for _, value := range values {
			f.args = append(f.args, value)
		}
	}
	return f
}

func inCompany(companyID string) filter {
	return filter{conditions: []string{"r.company_id = ?"}, args: []any{companyID}}
}

func (tb table[R]) page(ctx context.Context, s *Store, f filter, page model.Page) (model.List[R], error) {
	return reading(ctx, s, func(t *tx) (model.List[R], error) { return tb.pageIn(t, f, page) })
}

func (tb rowTable[T, R]) pageIn(t T, f filter, page model.Page) (model.List[R], error) {
	limit, after, err := page.Bounds()
	if err != nil {
		return model.List[R]{}, err
	}
	seq, position, order := cmp.Or(f.seq, "r.seq"), " > ?", "ASC"
	if f.newestFirst {
		order = "DESC"
		if page.After != "" {
			position = " < ?"
		}
	}
	clause := fmt.Sprintf("%s ORDER BY %s %s LIMIT %d", strings.Join(append(f.conditions, seq+position), " AND "), seq, order, limit+1)
	if f.from != "" {
		clause = fmt.Sprintf("r.seq IN (SELECT r.seq FROM %s WHERE %s) ORDER BY r.seq %s", f.from, clause, order)
	}
	rows, err := tb.where(t, clause, append(f.args, after)...)
	return model.ListOf(rows, limit), err
}

func newID() string { return uuid.Must(uuid.NewV7()).String() }

// insert stores a new record and returns its id. It makes that and created_at, unless values has them.
func (tb rowTable[T, R]) insert(t T, values columns) (string, error) {
	id, given := values["id"].(string)
	if !given {
		id = newID()
	}
	if values["created_at"] == nil {
		values["created_at"] = t.transaction().Now
	}
	names, args := values.with("id", id).with("updated_at", t.transaction().Now).split()
	return id, t.transaction().exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		tb.name, strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1)), args...)
}

func (tb rowTable[T, R]) update(t T, id string, values columns) error {
	names, args := values.with("updated_at", t.transaction().Now).split()
	return t.transaction().exec(fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", tb.name, strings.Join(names, " = ?, ")), append(args, id)...)
}

// save inserts a record if id is empty and updates it otherwise, and writes the
// event that says so. about names the record's company and, if any, its task.
func (tb table[R]) save(t *tx, id string, values columns, label string, about model.Event) (R, error) {
	if id == "" {
		return tb.saveSaying(t, id, values, label+" was created", about)
	}
	return tb.saveSaying(t, id, values, label+" was updated", about)
}

// saveSaying is save, with the event's whole text.
func (tb table[R]) saveSaying(t *tx, id string, values columns, text string, about model.Event) (saved R, err error) {
	verb := "updated"
	if id == "" {
		verb = "created"
		id, err = tb.insert(t, values)
	} else {
		err = tb.update(t, id, values)
	}
	if err != nil {
		return saved, err
	}
	if err := t.announce(tb.noun, id, verb, text, about); err != nil {
		return saved, err
	}
	return tb.get(t, id)
}

func (tb table[R]) remove(t *tx, id, label string, about model.Event) error {
	if err := t.exec("DELETE FROM "+tb.name+" WHERE id = ?", id); err != nil {
		return err
	}
	return t.announce(tb.noun, id, "removed", label+" was removed", about)
}

func (c columns) split() (names []string, values []any) {
	names = slices.Sorted(maps.Keys(c))
	for _, name := range names {
		values = append(values, c[name])
	}
	return names, values
}

// creating runs save on a blank record of a company.
func creating[R, F any](ctx context.Context, s *Store, companyID string, blank R, edit model.Edit[F], save func(*tx, R, model.Edit[F]) (R, error)) (R, error) {
	return writingOnce(ctx, s, func(t *tx) (R, error) {
		if _, err := companies.get(t, companyID); err != nil {
			return blank, err
		}
		return save(t, blank, edit)
	})
}

// updating runs save on a stored record.
func updating[R model.Positioned, F any](ctx context.Context, s *Store, tb table[R], id string, edit model.Edit[F], save func(*tx, R, model.Edit[F]) (R, error)) (R, error) {
	return writing(ctx, s, func(t *tx) (R, error) {
		record, err := tb.get(t, id)
		if err != nil {
			return record, err
		}
		return save(t, record, edit)
	})
}

// removing runs remove on a stored record.
func removing[R model.Positioned](ctx context.Context, s *Store, tb table[R], id string, remove func(*tx, R) error) error {
	return s.write(ctx, func(t *tx) error {
		record, err := tb.get(t, id)
		if err != nil {
			return err
		}
		return remove(t, record)
	})
}
