// Package webhooks tells addresses of the person's choice what needs them and what is done.
//
// A Sender's loop (webhooks.go) queues notices, and makes each attempt that is due (send.go). Notices
// become one message (message.go), which is written in the webhook's format (formats.go).
package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"sync"
	"time"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

const (
	secretName   = "signing"
	secretPrefix = "whsec_"
	// gather makes one look of a burst of changes.
	gather = 100 * time.Millisecond
	// lookAgain is the longest wait for a delivery, since a timer stands still while the computer sleeps.
	lookAgain = time.Minute
	// closingGrace is how long an attempt may go on once the app closes. One that is cut off may have arrived, and is repeated.
	closingGrace = 2 * time.Second
)

func group(webhookID string) string { return secrets.WebhookPrefix + webhookID }

// Sender keeps the webhooks' addresses and signing secrets, and delivers to them.
type Sender struct {
	Store   *db.Store
	Records *webhook.Store
	Vault   *secrets.Vault
	// PageURL returns the address that links start with.
	PageURL func() string
	// sending has the id of each webhook with an attempt under way, so that a slow one holds up only itself.
	sending sync.Map
}

// Create stores a webhook, and returns the secret that its deliveries are signed with.
func (s *Sender) Create(ctx context.Context, edit model.Edit[model.WebhookFields]) (w model.Webhook, secret string, err error) {
	address, err := addressIn(edit)
	if err != nil {
		return w, "", err
	}
	if address == nil {
		return w, "", errNoAddress()
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key)
	secret = secretPrefix + base64.StdEncoding.EncodeToString(key)
	err = s.Vault.Change(secrets.Changes{secretName: &secret, addressName: address}, func(commit func(string) error) (err error) {
		w, err = s.Records.CreateWebhook(ctx, withDefaults("", *address, edit), func(w model.Webhook) error { return commit(group(w.ID)) })
		return err
	})
	w.URL = *address
	return w, secret, err
}

// Update changes a webhook.
func (s *Sender) Update(ctx context.Context, id string, edit model.Edit[model.WebhookFields]) (model.Webhook, error) {
	w, err := s.Get(ctx, id)
	if err != nil {
		return w, err
	}
	given, err := addressIn(edit)
	if err != nil {
		return w, err
	}
	before, address, changes := w.URL, w.URL, secrets.Changes{}
	if given != nil {
		address, changes[addressName] = *given, given
	}
	err = s.Vault.Change(changes, func(commit func(string) error) (err error) {
		w, err = s.Records.UpdateWebhook(ctx, id, withDefaults(before, address, edit), func(model.Webhook) error { return commit(group(id)) })
		return err
	})
	w.URL = address
	return w, err
}

// Get returns one webhook, with its address.
func (s *Sender) Get(ctx context.Context, id string) (model.Webhook, error) {
	w, err := s.Records.Webhook(ctx, id)
	if err != nil {
		return w, err
	}
	return s.withAddress(w), nil
}

// List returns a page of the webhooks, oldest first, with their addresses.
func (s *Sender) List(ctx context.Context, page model.Page) (model.List[model.Webhook], error) {
	list, err := s.Records.Webhooks(ctx, page)
	for i, w := range list.Items {
		list.Items[i] = s.withAddress(w)
	}
	return list, err
}

// Remove deletes a webhook with its secret and its address.
func (s *Sender) Remove(ctx context.Context, id string) error {
	if err := s.Records.RemoveWebhook(ctx, id); err != nil {
		return err
	}
	return s.Vault.Forget(group(id))
}

// Run delivers until ctx ends. report is told how each look at the records went.
func (s *Sender) Run(ctx context.Context, report func(context.Context, error)) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	ended := make(chan struct{}, 1)
	for {
		changed := s.Store.StateChanged()
		err := s.Records.QueueDeliveries(ctx, s.PageURL())
		queues, failure := s.Records.Queues(ctx)
		wait, waits := lookAgain, errors.Join(err, failure) != nil
		report(ctx, errors.Join(err, failure))
		for _, queue := range queues {
			if due := time.Until(queue.DueAt()); due > 0 {
				wait, waits = min(wait, due), true
			} else if _, busy := s.sending.LoadOrStore(queue.WebhookID, true); !busy {
				attempts.Go(func() { s.attempt(ctx, queue.WebhookID, ended) })
			}
		}
		var again <-chan time.Time
		if waits {
			again = time.After(wait)
		}
		select {
		case <-changed:
			sleep(ctx, gather)
		case <-ended:
		case <-again:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Sender) attempt(ctx context.Context, webhookID string, ended chan<- struct{}) {
	defer func() {
		s.sending.Delete(webhookID)
		select {
		case ended <- struct{}{}:
		default:
		}
	}()
	// The attempt before this one may have ended since the queue was read.
	attempt, err := s.Records.DueAttempt(ctx, webhookID)
	if err != nil || len(attempt.Deliveries) == 0 {
		sleep(ctx, gather)
		return
	}
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(closingGrace, cancel) })
	defer stop()
	outcome := s.send(lasting, attempt)
	// While the database is away the result waits, rather than the notice being sent again and again.
	for lasting.Err() == nil && s.Records.NoteAttempt(lasting, attempt, outcome) != nil {
		sleep(lasting, time.Second)
	}
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}
