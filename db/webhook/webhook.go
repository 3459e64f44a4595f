package webhook

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var webhooks = db.NewTable[model.Webhook]("webhooks", "webhook", `SELECT r.*,
	(SELECT nullif(error, '') FROM deliveries WHERE webhook_id = r.id AND attempts > 0 ORDER BY updated_at DESC, seq DESC LIMIT 1) AS failing FROM webhooks r`)

// Webhook returns one webhook.
func (s *Store) Webhook(ctx context.Context, id string) (model.Webhook, error) {
	return webhooks.Read(ctx, s.core, id)
}

// Webhooks lists the webhooks, oldest first.
func (s *Store) Webhooks(ctx context.Context, page model.Page) (model.List[model.Webhook], error) {
	return webhooks.Page(ctx, s.core, sqlite.Filter{}, page)
}

// CreateWebhook stores a new webhook. stored is called with it before the commit, and can still fail the whole change.
func (s *Store) CreateWebhook(ctx context.Context, edit model.Edit[model.WebhookFields], stored func(model.Webhook) error) (model.Webhook, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) (model.Webhook, error) {
		w, err := saveWebhook(t, model.Webhook{WebhookFields: model.WebhookFields{Events: model.JSONList[model.NoticeType]{model.NoticeNeedsYou, model.NoticeDone}, Format: model.WebhookJSON}}, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// UpdateWebhook changes a webhook, with stored as in CreateWebhook.
func (s *Store) UpdateWebhook(ctx context.Context, id string, edit model.Edit[model.WebhookFields], stored func(model.Webhook) error) (model.Webhook, error) {
	return db.Updating(ctx, s.core, webhooks, id, edit, func(t *db.Tx, w model.Webhook, edit model.Edit[model.WebhookFields]) (model.Webhook, error) {
		w, err := saveWebhook(t, w, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// saveWebhook stores no new address: the caller keeps that with the secrets.
func saveWebhook(t *db.Tx, w model.Webhook, edit model.Edit[model.WebhookFields]) (_ model.Webhook, err error) {
	wasNotListening, storedURL := w.ID == "" || w.Paused, w.URL
	if err := edit(&w.WebhookFields); err != nil {
		return w, err
	}
	if err := w.Check(); err != nil {
		return w, err
	}
	if w.URL != storedURL {
		// A rate limit was the old address's.
		w.URL, w.HeldUntil = "", nil
	}
	if wasNotListening {
		if w.Cursor, err = t.LastEventID(); err != nil {
			return w, err
		}
	}
	return webhooks.Save(t, w.ID, sqlite.ColumnsOf(w.WebhookFields).With("cursor", w.Cursor).With("held_until", w.HeldUntil), "Webhook "+w.Name, model.Event{})
}

// RemoveWebhook deletes a webhook with its deliveries.
func (s *Store) RemoveWebhook(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, webhooks, id, func(t *db.Tx, w model.Webhook) error { return webhooks.Remove(t, id, "Webhook "+w.Name, model.Event{}) })
}
