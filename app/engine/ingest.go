package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// storedJournal is the worker.JournalStore of one run.
type storedJournal struct {
	store *db.Store
	runID string
}

func (j storedJournal) Offset(ctx context.Context) (offset int64, live bool, err error) {
	run, err := j.store.Run(ctx, j.runID)
	if err != nil {
		return 0, false, err
	}
	return run.JournalOffset, run.Live(), nil
}

func (j storedJournal) Append(ctx context.Context, from int64, journal worker.Batch) (stored bool, err error) {
	err = j.store.Ingest(ctx, j.runID, batchOf(from, journal))
	if model.CodeOf(err) == model.Stale {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

func batchOf(from int64, journal worker.Batch) model.JournalBatch {
	batch := model.JournalBatch{From: from, To: journal.End, Events: make([]model.Event, 0, len(journal.Records))}
	for _, record := range journal.Records {
		var at model.Time
		if record.At != 0 {
			at = model.At(time.UnixMilli(record.At))
		}
		switch event := record.Event; {
		case record.Started != nil:
			batch.Started = &model.WorkerStart{At: at, WorkerPID: record.Started.Worker.PID, BaseCommit: record.Started.BaseCommit, Sandboxed: record.Started.Sandboxed}
		case record.Question != nil:
			batch.Calls = append(batch.Calls, model.CallStep{After: len(batch.Events), Number: record.Question.Number, Call: &record.Question.Call})
		case record.Settled != nil:
			batch.Calls = append(batch.Calls, model.CallStep{After: len(batch.Events), Number: record.Settled.Number, Grant: record.Settled.Grant})
		case record.RefusedHost != "":
			batch.RefusedHosts = append(batch.RefusedHosts, record.RefusedHost)
		case record.Delivery != nil:
			addDelivery(&batch, at, *record.Delivery)
		case event == nil:
		case event.Type == connectors.EventQuota:
			batch.Quota = append(batch.Quota, event.Quota...)
		case event.Session != nil:
			batch.Session = &model.CLISession{ID: event.Session.ID, State: string(event.Session.State)}
		default:
			if u := event.Usage; u != nil {
				batch.Usage = &model.Usage{InputTokens: &u.InputTokens, OutputTokens: &u.OutputTokens, CachedTokens: &u.CachedTokens, CostUSD: u.CostUSD}
				if u.Tokens() == 0 && u.CostUSD != nil {
					batch.Usage = &model.Usage{CostUSD: u.CostUSD} // An ACP agent may report only that.
				}
				batch.Model = u.Model
			}
			batch.Events = append(batch.Events, eventOf(at, event))
		}
	}
	return batch
}

func addDelivery(batch *model.JournalBatch, at model.Time, delivery worker.Delivery) {
	batch.DeliveredAttachments = append(batch.DeliveredAttachments, delivery.AttachmentIDs...)
	if len(delivery.CommentIDs) == 0 {
		return
	}
	batch.DeliveredComments = append(batch.DeliveredComments, delivery.CommentIDs...)
	batch.Events = append(batch.Events, model.Event{
		At: at, Type: model.EventComment, Text: delivery.Text, Data: model.PayloadOf(model.CommentsDelivered{CommentIDs: delivery.CommentIDs}),
	})
}

func eventOf(at model.Time, event *connectors.Event) model.Event {
	stored := model.Event{At: at, Type: string(event.Type), Text: event.Text, IsError: event.IsError, Data: model.Payload(event.Input)}
	if event.CallID != "" {
		stored.CallID = &event.CallID
	}
	if event.Tool != "" {
		stored.Tool = &event.Tool
	}
	if event.Usage != nil {
		stored.Data = model.PayloadOf(event.Usage)
	}
	return stored
}
