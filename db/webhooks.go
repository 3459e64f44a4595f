package db

import (
	"context"
	"slices"
)

// WebhookFields are the fields of a webhook that can be set.
type WebhookFields struct {
	URL    string               `json:"url" doc:"An http or https address that takes a POST. It is kept with the secrets, and is empty if those cannot be read."`
	Name   string               `json:"name" doc:"By default the address's host."`
	Events JSONList[NoticeType] `json:"events" enum:"needs_you,done" doc:"By default both."`
	Format string               `json:"format" enum:"json,text" doc:"text sends only the words, as a service for phone notifications takes them."`
	Paused bool                 `json:"paused" doc:"What happens meanwhile is never sent."`
}

// Webhook is an address that is told of every company's notices.
type Webhook struct {
	Record
	WebhookFields
	Failing *string `json:"failing" doc:"Why its last attempt failed, if it did."`
	Cursor  int64   `json:"-"`
}

var webhooks = table[Webhook]{name: "webhooks", noun: "webhook", query: `SELECT r.*,
	(SELECT nullif(error, '') FROM deliveries WHERE webhook_id = r.id AND attempts > 0 ORDER BY updated_at DESC, seq DESC LIMIT 1) AS failing FROM webhooks r`}

// Webhook returns one webhook.
func (s *Store) Webhook(ctx context.Context, id string) (Webhook, error) {
	return webhooks.read(ctx, s, id)
}

// Webhooks lists the webhooks, oldest first.
func (s *Store) Webhooks(ctx context.Context, page Page) (List[Webhook], error) {
	return webhooks.page(ctx, s, filter{}, page)
}

// CreateWebhook stores a new webhook. stored is called with it before the commit, and can still fail the whole change.
func (s *Store) CreateWebhook(ctx context.Context, edit Edit[WebhookFields], stored func(Webhook) error) (Webhook, error) {
	return writing(ctx, s, func(t *tx) (Webhook, error) {
		w, err := t.saveWebhook(Webhook{WebhookFields: WebhookFields{Events: JSONList[NoticeType]{NoticeNeedsYou, NoticeDone}, Format: "json"}}, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// UpdateWebhook changes a webhook, with stored as in CreateWebhook.
func (s *Store) UpdateWebhook(ctx context.Context, id string, edit Edit[WebhookFields], stored func(Webhook) error) (Webhook, error) {
	return updating(ctx, s, webhooks, id, edit, func(t *tx, w Webhook, edit Edit[WebhookFields]) (Webhook, error) {
		w, err := t.saveWebhook(w, edit)
		if err != nil {
			return w, err
		}
		return w, stored(w)
	})
}

// saveWebhook stores no new address: the caller keeps that with the secrets.
func (t *tx) saveWebhook(w Webhook, edit Edit[WebhookFields]) (_ Webhook, err error) {
	deaf, unmoved := w.ID == "" || w.Paused, w.URL
	if err := edit(&w.WebhookFields); err != nil {
		return w, err
	}
	if err := w.check(); err != nil {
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
	return webhooks.save(t, w.ID, columnsOf(w.WebhookFields).with("cursor", w.Cursor), "Webhook "+w.Name, Event{})
}

func (w *Webhook) check() error {
	if len(w.Events) == 0 {
		return Errorf(Invalid, "events is empty. Name needs_you, done or both, or pause the webhook.")
	}
	slices.Sort(w.Events)
	w.Events = slices.Compact(w.Events)
	for _, event := range w.Events {
		if err := checkOneOf("events", event, NoticeNeedsYou, NoticeDone); err != nil {
			return err
		}
	}
	if err := checkName("name", &w.Name); err != nil {
		return err
	}
	return checkOneOf("format", w.Format, "json", "text")
}

// RemoveWebhook deletes a webhook with its deliveries.
func (s *Store) RemoveWebhook(ctx context.Context, id string) error {
	return removing(ctx, s, webhooks, id, func(t *tx, w Webhook) error { return webhooks.remove(t, id, "Webhook "+w.Name, Event{}) })
}
