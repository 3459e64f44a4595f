package db

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Events returns the events that follow page.After.
func (s *Store) Events(ctx context.Context, f model.EventFilter, page model.Page) (model.History, error) {
	limit, after, err := page.Bounds()
	if err != nil {
		return model.History{}, err
	}
	// Each source is limited on its own index first, so that a page costs the
	// same however long the transcripts are.
	const ofCompany = "id > ?1 AND (?2 = '' OR company_id = ?2) ORDER BY id LIMIT ?3"
	ids, args := "SELECT NULL", []any{after, f.CompanyID, limit + 1}
	if f.State {
		ids += " UNION ALL SELECT * FROM (SELECT id FROM events INDEXED BY events_state WHERE transcript = 0 AND " + ofCompany + ")"
	}
	for _, run := range f.Runs {
		args = append(args, run)
		ids += fmt.Sprintf(" UNION ALL SELECT * FROM (SELECT id FROM events WHERE run_id = (SELECT id FROM runs WHERE id = ?%d AND rewind_id IS NULL) AND %s)", len(args), ofCompany)
	}
	return Reading(ctx, s, func(t *Tx) (model.History, error) {
		events, more, err := t.SomeEvents(limit, "SELECT * FROM events WHERE id IN ("+ids+") ORDER BY id LIMIT ?3", args...)
		if err != nil {
			return model.History{}, err
		}
		return t.HistoryOf(events, more)
	})
}

// History returns events of one run, or none of one that was rewound. Callers
// that ask for the same at once, with no commit between them, share one read
// and its result, which they must not change.
func (s *Store) History(ctx context.Context, runID string, page model.HistoryPage) (model.History, error) {
	return s.histories.get(fmt.Sprintf("%q %+v", runID, page), func() (model.History, error) { return s.readHistory(ctx, runID, page) })
}

func (s *Store) readHistory(ctx context.Context, runID string, page model.HistoryPage) (model.History, error) {
	limit, after, err := page.Bounds()
	if err != nil {
		return model.History{}, err
	}
	const query = "SELECT * FROM events INDEXED BY events_run WHERE run_id = (SELECT id FROM runs WHERE id = ?1 AND rewind_id IS NULL)" +
		" AND id > ?2 AND id < ?3 AND (?4 = '' OR instr(lower(text), lower(?4))) ORDER BY id"
	return Reading(ctx, s, func(t *Tx) (model.History, error) {
		if page.Before == 0 {
			events, more, err := t.SomeEvents(limit, query, runID, after, int64(math.MaxInt64), page.Text)
			if err != nil {
				return model.History{}, err
			}
			return t.HistoryOf(events, more)
		}
		events, earlier, err := t.SomeEvents(limit, query+" DESC", runID, after, page.Before, page.Text)
		if err != nil {
			return model.History{}, err
		}
		slices.Reverse(events)
		history, err := t.HistoryOf(events, false)
		if err != nil {
			return history, err
		}
		if page.Before <= history.Cursor {
			history.Cursor = page.Before - 1
			history.Next = new(strconv.FormatInt(history.Cursor, 10))
		}
		if earlier {
			history.Previous = &events[0].ID
		}
		return history, nil
	})
}

// SomeEvents reads one page from a query, and reports whether more follow.
func (t *Tx) SomeEvents(limit int, query string, args ...any) (events []model.Event, more bool, err error) {
	return sqlite.Some[model.Event](t, model.NewPageRoom(limit), query, args...)
}

func (t *Tx) HistoryOf(events []model.Event, more bool) (history model.History, err error) {
	history.Items = events
	if more {
		history.Cursor = events[len(events)-1].ID
		history.Next = new(strconv.FormatInt(history.Cursor, 10))
		return history, nil
	}
	history.Cursor, err = t.LastEventID()
	return history, err
}
