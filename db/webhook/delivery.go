package webhook

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
	"github.com/agentco/agentco/db/sqlite"
)

// keptDeliveries is how many a webhook has on record. Past that the oldest go, sent or not.
const keptDeliveries = 1000

var deliveries = db.NewTable[model.Delivery]("deliveries", "delivery", "SELECT r.* FROM deliveries r").WithFill(func(_ *db.Tx, d *model.Delivery) error { return json.Unmarshal([]byte(d.Stored), &d.Notice) })

// Deliveries lists a webhook's deliveries, newest first.
func (s *Store) Deliveries(ctx context.Context, webhookID string, page model.Page) (model.List[model.Delivery], error) {
	return deliveries.Page(ctx, s.core, sqlite.Filter{NewestFirst: true}.And("r.webhook_id = ?", webhookID), page)
}

// Delivery returns one delivery.
func (s *Store) Delivery(ctx context.Context, id string) (model.Delivery, error) {
	return deliveries.Read(ctx, s.core, id)
}

// QueueDeliveries gives each webhook the notices since it was last looked at. They are
// stored with its cursor, so a crash neither skips nor doubles one. pageURL is the page's address.
func (s *Store) QueueDeliveries(ctx context.Context, pageURL string) error {
	listening, err := db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Webhook, error) { return webhooks.Where(t, "NOT r.paused") })
	if err != nil {
		return err
	}
	for _, w := range listening {
		if err := s.queueNewNotices(ctx, w, pageURL); err != nil {
			return err
		}
	}
	return nil
}

// queueNewNotices queues the notices after a webhook's cursor, a page at a time.
func (s *Store) queueNewNotices(ctx context.Context, w model.Webhook, pageURL string) error {
	for {
		found, err := report.New(s.core).Notices(ctx, w.Cursor)
		if err != nil {
			return err
		}
		// The cursor also passes events that make no notice. Read again later, one could make
		// a notice of what the person has done since, such as pausing the agent of a new task.
		if found.Cursor == w.Cursor {
			return nil
		}
		if err := s.core.Write(ctx, func(t *db.Tx) error { return queueFor(t, w, found, pageURL) }); err != nil {
			return err
		}
		if !found.More {
			return nil
		}
		w.Cursor = found.Cursor
	}
}

// queueFor moves a webhook's cursor and queues its notices. It does nothing if the
// webhook was paused, or its cursor moved, since the notices were read.
func queueFor(t *db.Tx, w model.Webhook, found model.Notices, pageURL string) error {
	unchanged, err := sqlite.Scalar[bool](t, "UPDATE webhooks SET cursor = ? WHERE id = ? AND cursor = ? AND NOT paused RETURNING 1", found.Cursor, w.ID, w.Cursor)
	if err != nil {
		return err
	}
	if !unchanged {
		return nil
	}
	for _, notice := range found.Items {
		if !slices.Contains(w.Events, notice.Type) {
			continue
		}
		if _, err := queueDelivery(t, w.ID, pageURL, notice); err != nil {
			return err
		}
	}
	return nil
}

func queueDelivery(t *db.Tx, webhookID, pageURL string, notice model.Notice) (id string, err error) {
	if id, err = deliveries.Insert(t, sqlite.Columns{"webhook_id": webhookID, "notice": model.PayloadOf(notice), "status": model.DeliveryPending, "next_at": t.Now, "page_url": pageURL}); err != nil {
		return "", err
	}
	return id, t.Exec(`DELETE FROM deliveries WHERE webhook_id = ?1 AND seq <=
		(SELECT seq FROM deliveries WHERE webhook_id = ?1 ORDER BY seq DESC LIMIT 1 OFFSET ?2)`, webhookID, keptDeliveries)
}

// QueueTest gives a webhook a notice that says only that it works.
func (s *Store) QueueTest(ctx context.Context, webhookID, pageURL string) (deliveryID string, err error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) (string, error) {
		w, err := webhooks.Get(t, webhookID)
		if err != nil {
			return "", err
		}
		if w.Paused {
			return "", model.Errorf(model.Conflict, "Webhook %s is paused, and sends nothing.", w.Name)
		}
		t.MarkStateChanged()
		return queueDelivery(t, w.ID, pageURL, model.Notice{Type: model.NoticeTest, At: t.Now, SubjectType: "webhook", SubjectID: w.ID, Title: "Agentco can reach you", Body: "This is a test of the webhook " + w.Name + "."})
	})
}
