package webhook

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// MoveWebhookAddresses calls keep with each webhook that has its address in the
// database, and then erases those from the file. It can be repeated after a
// failure, and does nothing once it has succeeded.
func (s *Store) MoveWebhookAddresses(ctx context.Context, keep func(model.Webhook) error) error {
	erased, err := s.core.AddressesErased(ctx)
	if err != nil {
		return err
	}
	if erased {
		return nil
	}
	unmoved, err := db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Webhook, error) { return webhooks.Where(t, "r.url <> ''") })
	if err != nil {
		return err
	}
	for _, w := range unmoved {
		if err := keep(w); err != nil {
			return err
		}
	}
	return s.core.EraseAddresses(ctx)
}
