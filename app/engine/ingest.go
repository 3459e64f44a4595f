package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// A live run's batches are small, so that no other write waits long behind a
// flood of output. An ended run's are large, since its lock waits for them.
const (
	liveBatch  = 500
	drainBatch = 10_000
)

// follow stores a journal as it is written, until ctx ends.
func (e *Engine) follow(ctx context.Context, runID string, handle *worker.Handle, tick time.Duration) {
	wrote := handle.Watch(ctx)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	faults := faultLog{log: e.Log, what: "storing the output of run " + runID}
	for {
		_, _, err := e.ingest(ctx, runID, handle, liveBatch)
		faults.note(ctx, err)
		woken := wrote
		if err != nil {
			woken = nil
		}
		select {
		case <-woken:
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// ingest stores what a journal has beyond the stored offset. It returns the run
// as it then is, and the journal's outcome if it has one. Any number of calls
// may overlap: the offset lets only one of them store each batch.
func (e *Engine) ingest(ctx context.Context, runID string, handle *worker.Handle, size int) (model.Run, *worker.Outcome, error) {
	for {
		run, err := e.Store.Run(ctx, runID)
		if err != nil || !run.Live() {
			return run, nil, err
		}
		stretch, err := handle.Read(run.JournalOffset, size)
		if err != nil || len(stretch.Records) == 0 {
			return run, stretch.Outcome, err
		}
		if err := ctx.Err(); err != nil {
			return run, nil, err
		}
		switch err := e.Store.Ingest(ctx, runID, batchOf(run.JournalOffset, stretch)); model.CodeOf(err) {
		case "":
			handle.Ingested(stretch.End)
		case model.Stale:
		default:
			return run, nil, err
		}
	}
}

func batchOf(from int64, stretch worker.Stretch) model.JournalBatch {
	batch := model.JournalBatch{From: from, To: stretch.End}
	for _, record := range stretch.Records {
		var at model.Time
		if record.At != 0 {
			at = model.At(time.UnixMilli(record.At))
		}
		switch event := record.Event; {
		case record.Started != nil:
			batch.Started = &model.WorkerStart{At: at, WorkerPID: record.Started.Worker.PID, BaseCommit: record.Started.BaseCommit}
		case record.Question != nil:
			batch.Calls = append(batch.Calls, model.CallStep{After: len(batch.Events), Number: record.Question.Number, Call: &record.Question.Call})
		case record.Settled != nil:
			batch.Calls = append(batch.Calls, model.CallStep{After: len(batch.Events), Number: record.Settled.Number, Grant: record.Settled.Grant})
		case event == nil:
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
