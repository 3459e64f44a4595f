package db

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Announce writes the event of a change of state.
func (t *Tx) Announce(noun, id, verb, text string, about model.Event) error {
	about.Type, about.SubjectType, about.SubjectID = noun+"."+verb, noun, id
	about.At, about.Actor, about.Text = t.Now, t.Actor, text
	switch noun {
	case "company":
		about.CompanyID = &id
	case "task":
		about.TaskID = &id
	case "run":
		about.RunID = &id
	}
	t.wroteState = true
	return t.append(about, about)
}

// eventsAtOnce is how many events of a long transcript one statement inserts.
const eventsAtOnce = 50

var insertEvent, insertEvents = eventInsertion(1), eventInsertion(eventsAtOnce)

func eventInsertion(count int) string {
	return `INSERT INTO events (transcript, actor, subject_type, subject_id, company_id, task_id, operation_id, run_id, at, type, call_id, tool, is_error, text, data)
		SELECT ?, ?, ?, ?, ?, ?, ?, ?, * FROM (VALUES (?, ?, ?, ?, ?, ?, ?)` + strings.Repeat(", (?, ?, ?, ?, ?, ?, ?)", count-1) + ")"
}

// append writes events, which take from about who caused them and what they belong to.
func (t *Tx) append(about model.Event, events ...model.Event) error {
	for len(events) > 0 {
		query, count := insertEvent, 1
		if len(events) >= eventsAtOnce {
			query, count = insertEvents, eventsAtOnce
		}
		args := append(make([]any, 0, 8+7*count),
			about.Transcript, about.Actor, about.SubjectType, about.SubjectID, about.CompanyID, about.TaskID, about.OperationID, about.RunID)
		for _, e := range events[:count] {
			args = append(args, string(cmp.Or(e.At, t.Now)), e.Type, e.CallID, e.Tool, e.IsError, e.Text, e.Data)
		}
		if err := t.Exec(query, args...); err != nil {
			return err
		}
		t.wroteEvents, events = true, events[count:]
	}
	return nil
}

// Activity lists a company's changes of state, newest first.
func (s *Store) Activity(ctx context.Context, companyID string, page model.Page) (model.List[model.Event], error) {
	limit, before, err := page.Bounds()
	if err != nil {
		return model.List[model.Event]{}, err
	}
	return Reading(ctx, s, func(t *Tx) (model.List[model.Event], error) {
		if page.After == "" {
			before = 1<<63 - 1
		}
		events, more, err := t.SomeEvents(limit, `SELECT * FROM events WHERE transcript = 0 AND company_id = ? AND id < ?
			ORDER BY id DESC LIMIT ?`, companyID, before, limit+1)
		return model.ListOf(events, more), err
	})
}

// LastEventID returns the highest id that an event has had.
func (s *Store) LastEventID(ctx context.Context) (int64, error) {
	return Reading(ctx, s, (*Tx).LastEventID)
}

func (t *Tx) LastEventID() (int64, error) {
	return sqlite.Scalar[int64](t, "SELECT seq FROM sqlite_sequence WHERE name = 'events'")
}
