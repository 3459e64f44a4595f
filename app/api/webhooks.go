package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// NewWebhook is a webhook with its secret, which is never shown again.
type NewWebhook struct {
	model.Webhook
	Secret string `json:"secret" doc:"What its deliveries are signed with."`
}

func (a *api) webhookRoutes() {
	handle(a, route{"GET /notices", "list-notices", "List what needs the person and what is done, from an event on", readers, 0},
		func(ctx context.Context, in *struct {
			After int64 `query:"after" minimum:"0" doc:"The id of an event, or the cursor of an earlier answer."`
		}) (model.Notices, error) {
			return a.Reports.Notices(ctx, in.After)
		})

	handle(a, route{"GET /webhooks", "list-webhooks", "List the webhooks, oldest first", admins, 0},
		func(ctx context.Context, in *Paging) (model.List[model.Webhook], error) {
			return a.Webhooks.List(ctx, in.page())
		})
	handle(a, route{"POST /webhooks", "create-webhook", "Add one webhook", admins, http.StatusCreated},
		func(ctx context.Context, in *edit[model.WebhookFields]) (created NewWebhook, err error) {
			if callerOf(ctx).once != nil {
				return created, model.Errorf(model.Invalid, "This route takes no Idempotency-Key, since its secret is shown only once.")
			}
			created.Webhook, created.Secret, err = a.Webhooks.Create(ctx, in.Body.apply)
			return created, err
		})
	handle(a, route{"GET /webhooks/{id}", "get-webhook", "Get one webhook", admins, 0},
		func(ctx context.Context, _ *Ref) (model.Webhook, error) { return a.Webhooks.Get(ctx, target(ctx)) })
	handle(a, route{"PATCH /webhooks/{id}", "update-webhook", "Change some fields of one webhook", admins, 0},
		func(ctx context.Context, in *editOf[model.WebhookFields]) (model.Webhook, error) {
			return a.Webhooks.Update(ctx, target(ctx), in.Body.apply)
		})
	handleEmpty(a, route{"DELETE /webhooks/{id}", "remove-webhook", "Remove one webhook", admins, 0},
		func(ctx context.Context, _ *Ref) error { return a.Webhooks.Remove(ctx, target(ctx)) })
	handle(a, route{"GET /webhooks/{id}/deliveries", "list-webhooks-deliveries", "List a webhook's deliveries, newest first", admins, 0},
		func(ctx context.Context, in *pageOf) (model.List[model.Delivery], error) {
			return a.Webhooks.Records.Deliveries(ctx, target(ctx), in.page())
		})
	handle(a, route{"POST /webhooks/{id}/test", "test-webhook", "Send a test, and wait for its first attempt", admins, 0},
		func(ctx context.Context, _ *Ref) (model.Delivery, error) { return a.TestWebhook(ctx, target(ctx)) })
}
