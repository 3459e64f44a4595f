package sqlite

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/agentco/agentco/db/model"
)

// Table reads and writes the rows of one table as values of R, in transactions of type T.
type Table[T Querier, R model.Positioned] struct {
	Name, Noun string
	// Query selects the rows, and calls their table r.
	Query string
	// Fill, if set, adds to a row what the query cannot.
	Fill func(T, *R) error
}

// Where returns the rows that meet a clause, which may end in an order and a limit.
func (tb Table[T, R]) Where(t T, clause string, args ...any) ([]R, error) {
	rows, err := All[R](t, tb.Query+" WHERE "+clause, args...)
	if err != nil {
		return nil, err
	}
	return rows, tb.fill(t, rows)
}

func (tb Table[T, R]) fill(t T, rows []R) error {
	if tb.Fill == nil {
		return nil
	}
	for i := range rows {
		if err := tb.Fill(t, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}

// Find returns the first record that matches, or nil.
func (tb Table[T, R]) Find(t T, clause string, args ...any) (*R, error) {
	rows, err := tb.Where(t, clause+" LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// Optional returns the record that a nullable column names, or nil.
func (tb Table[T, R]) Optional(t T, id *string) (*R, error) {
	if id == nil {
		return nil, nil //nolint:nilnil // No record is named.
	}
	return tb.Find(t, "r.id = ?", *id)
}

func (tb Table[T, R]) Get(t T, id string) (R, error) {
	var none R
	row, err := tb.Optional(t, &id)
	if err != nil {
		return none, err
	}
	if row == nil {
		return none, model.Errorf(model.NotFound, "There is no %s %q.", tb.Noun, id)
	}
	return *row, nil
}

// PageIn returns one page of the rows that meet a filter. It ends early once it is large.
func (tb Table[T, R]) PageIn(t T, f Filter, page model.Page) (model.List[R], error) {
	return tb.PageInGroups(t, []Filter{f}, page)
}

// PageInGroups is PageIn for a list that has the rows of each filter in turn. No row may meet two.
// A cursor is the number of a group, a colon, and a position in it. In the last group it is the position alone.
func (tb Table[T, R]) PageInGroups(t T, groups []Filter, page model.Page) (model.List[R], error) {
	last, start := len(groups)-1, 0
	if page.After != "" {
		start = last
	}
	for i := range last {
		if position, found := strings.CutPrefix(page.After, groupMark(i)); found && position != "" {
			start, page.After = i, position
		}
	}
	limit, after, err := page.Bounds()
	if err != nil {
		return model.List[R]{}, err
	}
	// endsIn is the group of the page's last row.
	rows, endsIn, more := []R{}, start, false
	room := model.NewPageRoom(limit)
	for i := start; i <= last && !more; i++ {
		query, args := tb.queryAfter(groups[i], after, limit+1)
		var found []R
		found, more, err = Some[R](t, room, query, args...)
		if err != nil {
			return model.List[R]{}, err
		}
		if len(found) > 0 {
			endsIn = i
		}
		rows, after = append(rows, found...), 0
	}
	if err := tb.fill(t, rows); err != nil {
		return model.List[R]{}, err
	}
	list := model.ListOf(rows, more)
	if list.Next != nil && endsIn < last {
		*list.Next = groupMark(endsIn) + *list.Next
	}
	return list, nil
}

func groupMark(group int) string { return strconv.Itoa(group) + ":" }

// Some reads the rows of a query for as long as a page has room, and reports whether more follow. R is a struct.
func Some[R any](q Querier, room *model.PageRoom, query string, args ...any) (rows []R, more bool, err error) {
	rows = []R{}
	err = Each(q, func(row R) bool {
		if room.Full() {
			more = true
			return false
		}
		rows = append(rows, row)
		room.Add(row)
		return true
	}, query, args...)
	return rows, more, err
}

// queryAfter returns the query for up to count rows that follow a position in the filter's order, or with 0 for the first ones.
func (tb Table[T, R]) queryAfter(f Filter, after int64, count int) (query string, args []any) {
	seq, position, order := cmp.Or(f.Seq, "r.seq"), " > ?", "ASC"
	if f.NewestFirst {
		order = "DESC"
		if after != 0 {
			position = " < ?"
		}
	}
	clause := fmt.Sprintf("%s ORDER BY %s %s LIMIT %d", strings.Join(append(f.Conditions, seq+position), " AND "), seq, order, count)
	if f.From != "" {
		clause = fmt.Sprintf("r.seq IN (SELECT r.seq FROM %s WHERE %s) ORDER BY r.seq %s", f.From, clause, order)
	}
	return tb.Query + " WHERE " + clause, append(f.Args, after)
}

func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Insert stores a new record and returns its id. It makes that and created_at, unless values has them.
func (tb Table[T, R]) Insert(t T, values Columns) (string, error) {
	id, given := values["id"].(string)
	if !given {
		id = NewID()
	}
	if values["created_at"] == nil {
		values["created_at"] = t.transaction().Now
	}
	names, args := values.withNameParts(tb.Name).With("id", id).With("updated_at", t.transaction().Now).split()
	return id, t.transaction().Exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		tb.Name, strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1)), args...)
}

func (tb Table[T, R]) Update(t T, id string, values Columns) error {
	names, args := values.withNameParts(tb.Name).With("updated_at", t.transaction().Now).split()
	return t.transaction().Exec(fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", tb.Name, strings.Join(names, " = ?, ")), append(args, id)...)
}
