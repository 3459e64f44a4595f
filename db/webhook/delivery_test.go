package webhook_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

type fixture struct {
	*dbtest.Fixture
	store *webhook.Store
	hook  model.Webhook
}

func newFixture(t *testing.T, format model.WebhookFormat) fixture {
	f := fixture{Fixture: dbtest.New(t)}
	f.store = webhook.New(f.Store)
	f.hook = dbtest.Must(f.store.CreateWebhook(t.Context(), dbtest.Set[model.WebhookFields](dbtest.Fields{"name": "Phone", "format": format}), func(model.Webhook) error { return nil }))
	return f
}

// finish makes a notice, and queues it.
func (f fixture) finish() {
	f.End(f.StartRun(f.NewTask(f.NewWorkspace())), model.Ending{})
	for range 2 {
		require.NoError(f.T, f.store.QueueDeliveries(f.T.Context(), "https://agents.example"))
	}
}

// pass moves the queue's times back, as if some time had gone by.
func (f fixture) pass(length time.Duration) {
	back := func(column string) string {
		return fmt.Sprintf("%[1]s = strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', %[1]s, '-%[2]f seconds')", column, length.Seconds())
	}
	f.Tamper("UPDATE deliveries SET " + back("next_at") + "; UPDATE webhooks SET " + back("sent_at") + ", " + back("held_until"))
}

func (f fixture) due() webhook.Attempt {
	return dbtest.Must(f.store.DueAttempt(f.T.Context(), f.hook.ID))
}

func (f fixture) deliveries() []model.Delivery {
	return dbtest.Must(f.store.Deliveries(f.T.Context(), f.hook.ID, model.Page{})).Items
}

func TestANoticeIsQueuedOnceAndGivenUpAfterMostOfADay(t *testing.T) {
	f := newFixture(t, model.WebhookJSON)
	f.finish()
	require.Len(t, f.deliveries(), 1)
	var waited time.Duration
	for {
		require.NoError(t, f.store.NoteAttempt(t.Context(), f.due(), webhook.Outcome{Failure: "it answered 503"}))
		d := f.deliveries()[0]
		if d.NextAt == nil {
			require.Equal(t, []any{model.DeliveryFailed, 11, 16 * time.Hour}, []any{d.Status, d.Attempts, waited.Truncate(time.Hour)})
			break
		}
		pause := d.NextAt.Time().Sub(d.UpdatedAt.Time())
		waited += pause
		f.pass(pause + time.Second)
	}
	require.Empty(t, dbtest.Must(f.store.Queues(t.Context())))
}

func TestAnOutageOfAServiceEndsInOneMessageAndLosesNothing(t *testing.T) {
	f := newFixture(t, model.WebhookSlack)
	const notices = 14
	for n := 1; n <= notices; n++ {
		f.finish()
		f.pass(time.Minute)
		require.Len(t, f.due().Deliveries, n)
		require.NoError(t, f.store.NoteAttempt(t.Context(), f.due(), webhook.Outcome{Failure: "it answered 503"}))
	}
	require.Less(t, f.deliveries()[notices-1].Attempts, 11, "going along with later notices costs no attempt")

	f.pass(time.Minute)
	require.NoError(t, f.store.NoteAttempt(t.Context(), f.due(), webhook.Outcome{Failure: "it answered 429", Hold: time.Hour}))
	test := dbtest.Must(f.store.QueueTest(t.Context(), f.hook.ID, ""))
	f.pass(30 * time.Minute)
	require.Empty(t, f.due().Deliveries, "a rate limit holds everything")
	f.pass(31 * time.Minute)
	require.Len(t, f.due().Deliveries, 1)
	require.Equal(t, test, f.due().Deliveries[0].ID)
	require.NoError(t, f.store.NoteAttempt(t.Context(), f.due(), webhook.Outcome{}))
	require.Len(t, f.due().Deliveries, notices)
	require.NoError(t, f.store.NoteAttempt(t.Context(), f.due(), webhook.Outcome{}))
	for _, d := range f.deliveries() {
		require.Equal(t, model.DeliveryDelivered, d.Status)
	}
}

func (f fixture) queue() {
	require.NoError(f.T, f.store.QueueDeliveries(f.T.Context(), ""))
}

func (f fixture) cancel(task model.Task) {
	dbtest.Must(f.UpdateTask(db.WithActor(f.T.Context(), model.User), task.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"status": "cancelled"})))
}

func TestWhatThePersonDoesMakesNoNoticeOfAnEarlierEvent(t *testing.T) {
	f := newFixture(t, model.WebhookJSON)
	var lost []model.Task
	for range 2 {
		lost = append(lost, f.End(f.StartRun(f.NewTask(f.NewWorkspace())), model.Ending{Reason: model.ReasonNotInstalled, Detail: "It is missing."}))
		f.queue()
	}
	require.Len(t, f.deliveries(), 1)
	f.cancel(lost[0])
	f.queue()
	require.Len(t, f.deliveries(), 1, "the second task was in the item that was told of")

	dbtest.Must(f.CreateTask(db.WithActor(t.Context(), model.System), f.Acme.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Next", "assigneeAgentId": lost[0].AssigneeAgentID})))
	f.queue()
	require.NoError(t, f.ControlCompany(db.WithActor(t.Context(), model.User), f.Acme.ID, model.Pause))
	f.queue()
	require.Len(t, f.deliveries(), 1, "the task cannot start because of the person's pause")
}

func TestAServiceIsNotToldOfWhatWasDealtWithWhileItsMessageWaited(t *testing.T) {
	f := newFixture(t, model.WebhookNtfy)
	fails := func() model.Task {
		return f.End(f.StartRun(f.NewTask(f.NewWorkspace())), model.Ending{Reason: model.ReasonAgentError, Detail: "It failed."})
	}
	first, second := fails(), fails()
	f.queue()
	f.cancel(first)
	f.pass(time.Minute)
	due := f.due().Deliveries
	require.Len(t, due, 1)
	require.Equal(t, second.ID, due[0].Notice.SubjectID)

	f.cancel(second)
	require.Empty(t, f.due().Deliveries)
	require.Empty(t, dbtest.Must(f.store.Queues(t.Context())))
}
