package engine

import (
	"context"

	"github.com/agentco/agentco/app/engine/webhooks"
	"github.com/agentco/agentco/db/model"
)

// TestWebhook sends a webhook a test, and returns that once it has been tried.
func (e *Engine) TestWebhook(ctx context.Context, id string) (delivery model.Delivery, err error) {
	deliveryID, err := e.Webhooks.Records.QueueTest(ctx, id, e.PageURL())
	if err != nil {
		return delivery, err
	}
	err = e.until(ctx, 2*webhooks.Timeout, func() (tried bool, err error) {
		delivery, err = e.Webhooks.Records.Delivery(ctx, deliveryID)
		return delivery.Attempts > 0, err
	})
	return delivery, err
}
