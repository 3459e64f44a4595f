package db

import (
	"context"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// liveTaskKeys selects what the live runs r are on that meet a condition, which follows.
const liveTaskKeys = "SELECT coalesce(k.key, 'a reply') FROM runs r LEFT JOIN tasks k ON k.id = r.task_id WHERE r.ended_at IS NULL AND "

var Runs = NewTable[model.Run]("runs", "run", `SELECT r.seq, r.id, r.created_at, r.updated_at, r.company_id, r.kind, coalesce(r.task_id, '') AS task_id, coalesce(k.key, '') AS task_key,
		coalesce(r.operation_id, '') AS operation_id, r.channel_id, r.autonomy, r.sandboxed, r.obstacle, r.session_id, r.agent_id, r.agent_name, r.workspace_id, r.folder, r.connector_id, r.model, r.effort,
		r.status, r.reason, r.detail, r.exit_code, r.stderr, r.result, r.worker_pid, r.started_at, r.ended_at,
		r.input_tokens AS "usage.input_tokens", r.output_tokens AS "usage.output_tokens",
		r.cached_tokens AS "usage.cached_tokens", r.cost_usd AS "usage.cost_usd", r.cost_estimated AS "usage.cost_estimated", r.stop_reason, r.pruned,
		iif(r.handoff IS NULL OR r.rewind_id IS NOT NULL, NULL, '') AS handoff_path, r.step, r.command, r.rewind_id, r.by_person,
		r.end_commit, r.origin, r.store, coalesce(r.moved_to, r.folder) AS current_folder, r.found_underway, r.from_elsewhere, r.checkout, r.throwaway, (SELECT deadline FROM operations WHERE id = r.operation_id) AS deadline,
		r.epoch, r.charged_task_id, r.stop_request, r.attempt, r.lease_ttl_ms, r.last_comment, r.journal_offset, r.base_commit
		FROM runs r LEFT JOIN tasks k ON k.id = r.task_id`).WithFill(func(t *Tx, run *model.Run) error {
	if run.HandoffPath != nil {
		run.HandoffPath = new(t.Store.HandoffPath(run.ID))
	}
	return nil
})

// HandoffDir is the folder of the handoff files.
func (s *Store) HandoffDir() string { return filepath.Join(s.Dir(), "handoffs") }

// HandoffPath is where the handoff of a run is kept. It is derived, not stored,
// so that a data folder can be moved.
func (s *Store) HandoffPath(runID string) string { return filepath.Join(s.HandoffDir(), runID+".md") }

// Run returns one run.
func (s *Store) Run(ctx context.Context, id string) (model.Run, error) { return Runs.Read(ctx, s, id) }

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, by model.RunFilter, page model.Page) (model.List[model.Run], error) {
	f := sqlite.Filter{NewestFirst: true}
	if !by.Rewound {
		f.Conditions = []string{"r.rewind_id IS NULL"}
	}
	switch {
	case by.TaskID != "":
		f.From = "runs r INDEXED BY runs_task"
	case by.Status != "" && by.Status != model.RunSucceeded:
		f.From = "runs r INDEXED BY runs_status"
	case by.AgentID != "":
		f.From = "runs r INDEXED BY runs_agent"
	}
	return Runs.Page(ctx, s, f.And("r.company_id = ?", by.CompanyID).
		And("r.task_id = ?", by.TaskID).And("r.agent_id = ?", by.AgentID).And("r.status = ?", string(by.Status)), page)
}

// LiveRuns returns every run that has not ended.
func (s *Store) LiveRuns(ctx context.Context) ([]model.Run, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Run, error) { return Runs.Where(t, "r.ended_at IS NULL") })
}

// LiveRunStates is LiveRuns in brief.
func (s *Store) LiveRunStates(ctx context.Context) ([]model.LiveRun, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.LiveRun, error) {
		return sqlite.All[model.LiveRun](t, "SELECT id, stop_request IS NOT NULL AS stopping FROM runs WHERE ended_at IS NULL")
	})
}

// NoteFoundUnderway sets a run's FoundUnderway.
func (s *Store) NoteFoundUnderway(ctx context.Context, runID string) error {
	return s.Write(ctx, func(t *Tx) error { return Runs.Update(t, runID, sqlite.Columns{"found_underway": true}) })
}

// announceRun writes the event of a run's new status.
func (t *Tx) announceRun(run model.Run, verb, text string) error {
	about := run.About()
	about.Data = model.PayloadOf(model.Transition{Status: string(run.Status), Reason: string(model.OrZero(run.Reason))})
	return t.Announce("run", run.ID, verb, text, about)
}

// transcribe appends events to the transcript of a run.
func (t *Tx) transcribe(run model.Run, actor model.Actor, events ...model.Event) error {
	return t.append(model.Event{
		Transcript: true, Actor: actor, SubjectType: "run", SubjectID: run.ID, CompanyID: &run.CompanyID, TaskID: model.OrNil(run.TaskID), RunID: &run.ID,
	}, events...)
}
