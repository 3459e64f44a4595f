package webhook

import (
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/inbox"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// maxAttempts is how often a delivery is tried. The last time is 16 hours after the first.
const maxAttempts = 11

// Attempt is one request to a webhook.
type Attempt struct {
	Webhook model.Webhook
	// Deliveries are those that it carries, oldest first. Only a service gets more than one.
	Deliveries []model.Delivery
}

// Outcome is how an attempt went.
type Outcome struct {
	// Failure is empty if it arrived.
	Failure string
	// Hold is how long the receiver is to be sent nothing.
	Hold time.Duration
}

// Queues returns the queue of each webhook that has deliveries waiting, and is not paused.
func (s *Store) Queues(ctx context.Context) ([]model.WebhookQueue, error) {
	return db.Reading(ctx, s.core, queues)
}

func queues(t *db.Tx) ([]model.WebhookQueue, error) {
	const isNew = "d.attempts = 0 AND d.notice ->> 'type' <> '" + string(model.NoticeTest) + "'"
	return sqlite.All[model.WebhookQueue](t, `SELECT w.id AS webhook_id, w.format, coalesce(w.sent_at, '') AS sent_at, coalesce(w.held_until, '') AS held_until,
			coalesce(min(d.next_at) FILTER (WHERE `+isNew+`), '') AS oldest_new, coalesce(max(d.next_at) FILTER (WHERE `+isNew+`), '') AS newest_new,
			coalesce(min(d.next_at) FILTER (WHERE NOT (`+isNew+`)), '') AS next_other
		FROM deliveries d INDEXED BY deliveries_due CROSS JOIN webhooks w ON w.id = d.webhook_id
		WHERE d.next_at IS NOT NULL AND NOT w.paused GROUP BY w.id`)
}

// DueAttempt returns what a webhook is to be sent now. It has no deliveries if that is nothing.
func (s *Store) DueAttempt(ctx context.Context, webhookID string) (Attempt, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) (Attempt, error) {
		waiting, err := queues(t)
		if err != nil {
			return Attempt{}, err
		}
		if !slices.ContainsFunc(waiting, func(q model.WebhookQueue) bool { return q.WebhookID == webhookID && !q.DueAt().After(t.Now.Time()) }) {
			return Attempt{}, nil
		}
		w, err := webhooks.Get(t, webhookID)
		if err != nil {
			return Attempt{}, err
		}
		due, err := dueDeliveries(t, w)
		return Attempt{w, due}, err
	})
}

// dueDeliveries returns what the next request carries. A service gets a test by itself, and
// else every notice that waits: those that wait for a retry go along, so that an outage ends in one message.
func dueDeliveries(t *db.Tx, w model.Webhook) ([]model.Delivery, error) {
	const pending = "r.webhook_id = ? AND r.next_at IS NOT NULL"
	if !w.Format.IsService() {
		return deliveries.Where(t, pending+" ORDER BY r.next_at, r.seq LIMIT 1", w.ID)
	}
	tests, err := deliveries.Where(t, pending+" AND r.notice ->> 'type' = ? AND r.next_at <= ? ORDER BY r.next_at LIMIT 1", w.ID, model.NoticeTest, t.Now)
	if err != nil || len(tests) > 0 {
		return tests, err
	}
	waiting, err := deliveries.Where(t, pending+" AND r.notice ->> 'type' <> ? ORDER BY r.seq", w.ID, model.NoticeTest)
	if err != nil {
		return nil, err
	}
	return dropDealtWith(t, waiting)
}

// dropDealtWith removes the deliveries whose subject has left the inbox while they waited, and returns the others.
func dropDealtWith(t *db.Tx, waiting []model.Delivery) ([]model.Delivery, error) {
	var subjectIDs []string
	for _, d := range waiting {
		subjectIDs = append(subjectIDs, d.Notice.SubjectID)
	}
	items, err := inbox.GroupsOf(t, subjectIDs)
	if err != nil {
		return nil, err
	}
	var kept []model.Delivery
	for _, d := range waiting {
		if d.Notice.ItemID == "" || slices.ContainsFunc(items, func(g *inbox.Group) bool { return g.Has(d.Notice.SubjectID) }) {
			kept = append(kept, d)
			continue
		}
		if err := t.Exec("DELETE FROM deliveries WHERE id = ?", d.ID); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// NoteAttempt records how an attempt went, for all its deliveries at once.
func (s *Store) NoteAttempt(ctx context.Context, attempt Attempt, outcome Outcome) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		w, err := webhooks.Optional(t, &attempt.Webhook.ID)
		if err != nil {
			return err
		}
		if w == nil {
			return nil
		}
		for _, d := range attempt.Deliveries {
			if err := deliveries.Update(t, d.ID, afterAttempt(d, outcome, t.Now.Time())); err != nil {
				return err
			}
		}
		if attempt.Deliveries[0].Notice.Type != model.NoticeTest {
			w.SentAt = &t.Now
		}
		if err := t.Exec("UPDATE webhooks SET sent_at = ?, held_until = ? WHERE id = ?", w.SentAt, model.At(t.Now.Time().Add(outcome.Hold)), w.ID); err != nil {
			return err
		}
		text := "Webhook " + w.Name + " was told"
		if outcome.Failure != "" {
			text = "Webhook " + w.Name + " could not be told: " + outcome.Failure
		}
		return t.Announce("webhook", w.ID, "tried", text, model.Event{})
	})
}

// afterAttempt returns what changes in a delivery.
func afterAttempt(d model.Delivery, outcome Outcome, now time.Time) sqlite.Columns {
	values, attempts := sqlite.Columns{"error": outcome.Failure}, d.Attempts+1
	switch {
	case outcome.Failure == "":
		return values.With("attempts", attempts).With("status", model.DeliveryDelivered).With("next_at", nil)
	case d.Attempts > 0 && d.NextAt.Time().After(now):
		// It only went along. Counting that would use up its attempts within minutes.
		return values
	case attempts >= maxAttempts:
		return values.With("attempts", attempts).With("status", model.DeliveryFailed).With("next_at", nil)
	}
	return values.With("attempts", attempts).With("next_at", model.At(now.Add(max(pauseAfter(attempts), outcome.Hold))))
}

// pauseAfter returns how long to wait after some attempts have failed.
func pauseAfter(attempts int) time.Duration {
	pause := 2 * time.Second
	for range attempts - 1 {
		pause *= 3
	}
	return pause
}
