package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var webhooks = newTable[model.Webhook]("webhooks", "webhook", `SELECT r.*,
	(SELECT nullif(error, '') FROM deliveries WHERE webhook_id = r.id AND attempts > 0 ORDER BY updated_at DESC, seq DESC LIMIT 1) AS failing FROM webhooks r`)

// Webhook returns one webhook.
func (s *Store) Webhook(ctx context.Context, id string) (model.Webhook, error) {
	return webhooks.read(ctx, s, id)
}

// Webhooks lists the webhooks, oldest first.
func (s *Store) Webhooks(ctx context.Context, page model.Page) (model.List[model.Webhook], error) {
	return webhooks.page(ctx, s, sqlite.Filter{}, page)
}

// CreateWebhook stores a new webhook. stored is called with it before the commit, and can still fail the whole change.
func (s *Store) CreateWebhook(ctx context.Context, edit model.Edit[model.WebhookFields], stored func(model.Webhook) error) (model.Webhook, error) {
	return writing(ctx, s, func(t *tx) (model.Webhook, error) {
		w, err := t.saveWebhook(model.Webhook{WebhookFields: model.WebhookFields{Events: model.JSONList[model.NoticeType]{model.NoticeNeedsYou, model.NoticeDone}, Format: "json"}}, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// UpdateWebhook changes a webhook, with stored as in CreateWebhook.
func (s *Store) UpdateWebhook(ctx context.Context, id string, edit model.Edit[model.WebhookFields], stored func(model.Webhook) error) (model.Webhook, error) {
	return updating(ctx, s, webhooks, id, edit, func(t *tx, w model.Webhook, edit model.Edit[model.WebhookFields]) (model.Webhook, error) {
		w, err := t.saveWebhook(w, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// saveWebhook stores no new address: the caller keeps that with the secrets.
func (t *tx) saveWebhook(w model.Webhook, edit model.Edit[model.WebhookFields]) (_ model.Webhook, err error) {
	deaf, unmoved := w.ID == "" || w.Paused, w.URL
	if err := edit(&w.WebhookFields); err != nil {
		return w, err
	}
	if err := w.Check(); err != nil {
		return w, err
	}
	if w.URL != unmoved {
		w.URL = ""
	}
	if deaf {
		if w.Cursor, err = t.lastEventID(); err != nil {
			return w, err
		}
	}
	return webhooks.save(t, w.ID, sqlite.ColumnsOf(w.WebhookFields).With("cursor", w.Cursor), "Webhook "+w.Name, model.Event{})
}

// RemoveWebhook deletes a webhook with its deliveries.
func (s *Store) RemoveWebhook(ctx context.Context, id string) error {
	return removing(ctx, s, webhooks, id, func(t *tx, w model.Webhook) error { return webhooks.remove(t, id, "Webhook "+w.Name, model.Event{}) })
}
