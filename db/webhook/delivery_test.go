package webhook_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

func TestANoticeIsQueuedOnceAndGivenUpOnlyWithoutAPause(t *testing.T) {
	f := dbtest.New(t)
	store := webhook.New(f.Store)
	hook := dbtest.Must(store.CreateWebhook(t.Context(), dbtest.Set[model.WebhookFields](dbtest.Fields{"name": "Phone", "url": "https://example.com/hook"}), func(model.Webhook) error { return nil }))
	f.End(f.StartRun(f.NewTask(f.NewWorkspace())), dbtest.Lost)
	for range 2 {
		require.NoError(t, store.QueueDeliveries(t.Context()))
	}
	queued := dbtest.Must(store.Deliveries(t.Context(), hook.ID, model.Page{Limit: 10})).Items
	require.Len(t, queued, 1)
	require.Equal(t, model.NoticeNeedsYou, queued[0].Notice.Type)

	require.NoError(t, store.NoteAttempt(t.Context(), queued[0], "It answered 503.", time.Minute))
	due := dbtest.Must(store.NextDeliveries(t.Context()))
	require.Len(t, due, 1)
	require.NoError(t, store.NoteAttempt(t.Context(), due[0], "It answered 503.", 0))
	require.Empty(t, dbtest.Must(store.NextDeliveries(t.Context())))
	require.Equal(t, model.DeliveryFailed, dbtest.Must(store.Delivery(t.Context(), due[0].ID)).Status)
}
