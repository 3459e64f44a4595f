package model

import "time"

// These time the messages to a push or chat service.
const (
	// burstLull is the silence that ends a burst.
	burstLull = 2 * time.Second
	// burstWait is the longest that a first notice waits for its burst to end.
	burstWait = 5 * time.Second
	// messageGap is the shortest time between two messages, and floodGap that time while a burst goes on.
	messageGap = 15 * time.Second
	floodGap   = time.Minute
)

// WebhookQueue sums up the deliveries that wait for one webhook. A time that does not apply is empty.
type WebhookQueue struct {
	WebhookID         string
	Format            WebhookFormat
	SentAt, HeldUntil Time
	// OldestNew and NewestNew are when the first and the last notice that has had no attempt were queued.
	OldestNew, NewestNew Time
	// NextOther is when the next retry or test is due.
	NextOther Time
}

// DueAt returns when the webhook is next sent something.
func (q WebhookQueue) DueAt() time.Time {
	due := q.NextOther.Time()
	if q.OldestNew != "" && (q.NextOther == "" || q.newDueAt().Before(due)) {
		due = q.newDueAt()
	}
	return later(due, q.HeldUntil.Time())
}

func (q WebhookQueue) newDueAt() time.Time {
	if !q.Format.IsService() {
		return q.OldestNew.Time()
	}
	due := q.NewestNew.Time().Add(burstLull)
	if latest := later(q.OldestNew.Time().Add(burstWait), q.SentAt.Time().Add(floodGap)); latest.Before(due) {
		due = latest
	}
	return later(due, q.SentAt.Time().Add(messageGap))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
