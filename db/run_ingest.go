package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Ingest stores a batch together with the offset that follows it, which makes
// output exactly-once. It fails with Stale if the batch does not continue the
// stored offset, or if the run no longer holds its leases.
func (s *Store) Ingest(ctx context.Context, runID string, batch model.JournalBatch) error {
	return s.Write(ctx, func(t *Tx) error {
		run, err := Runs.Get(t, runID)
		if err != nil {
			return err
		}
		if !run.Live() || run.JournalOffset != batch.From {
			return model.Errorf(model.Stale, "Run %s has ended, or is not at offset %d of its journal.", runID, batch.From)
		}
		values := sqlite.Columns{}
		if run.Model == "" && batch.Model != "" {
			run.Model = batch.Model
			if err := Runs.Update(t, runID, sqlite.Columns{"model": run.Model}); err != nil {
				return err
			}
		}
		if batch.Usage != nil {
			usage, err := t.noteUsage(run, *batch.Usage, batch.Model)
			if err != nil {
				return err
			}
			values = sqlite.ColumnsOf(usage)
		}
		if start := batch.Started; start != nil {
			run.Status = model.RunRunning
			values.With("status", run.Status).With("started_at", start.At).
				With("worker_pid", start.WorkerPID).With("base_commit", start.BaseCommit).With("sandboxed", start.Sandboxed)
			if err := t.announceRun(run, "started", run.StartedInWords()); err != nil {
				return err
			}
		}
		if err := t.transcribeBatch(run, batch); err != nil {
			return err
		}
		if err := t.learnFromBatch(run, batch); err != nil {
			return err
		}
		return Runs.Update(t, runID, values.With("journal_offset", batch.To))
	})
}

// learnFromBatch notes what a batch says of the run's session, the person's comments, its sandbox and its connector.
func (t *Tx) learnFromBatch(run model.Run, batch model.JournalBatch) error {
	if session := batch.Session; session != nil && run.SessionID != nil {
		if err := sessions.Update(t, *run.SessionID, sqlite.Columns{"cli_session_id": session.ID, "cli_state": session.State}); err != nil {
			return err
		}
	}
	if err := t.noteDeliveries(run, batch); err != nil {
		return err
	}
	for _, host := range batch.RefusedHosts {
		if err := t.noteRefusedHost(run, host); err != nil {
			return err
		}
	}
	if err := t.noteAnswers(run, batch.Events); err != nil {
		return err
	}
	return t.noteQuota(run.ConnectorID, batch.Quota)
}

// transcribeBatch stores a batch's events, with its waiting calls in their places.
func (t *Tx) transcribeBatch(run model.Run, batch model.JournalBatch) error {
	actor, done := model.System, 0
	if run.AgentID != nil {
		actor = model.AgentActor(*run.AgentID)
	}
	for _, step := range batch.Calls {
		if err := t.transcribe(run, actor, batch.Events[done:step.After]...); err != nil {
			return err
		}
		if err := t.noteCall(run, step); err != nil {
			return err
		}
		done = step.After
	}
	return t.transcribe(run, actor, batch.Events[done:]...)
}
