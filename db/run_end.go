package db

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Handoff makes the handoff of a task's latest run from the task's past.
type Handoff func(model.HandoffFacts) (markdown string, err error)

// EndRun records how a run ended, moves its task and frees its leases. The
// caller has made sure that the run's processes are gone and its journal is
// ingested. A stop that was asked for overrules the ending. EndRun reports
// false, and changes nothing, if the run had already ended.
//
// If the run gets a handoff, handoff is called before the commit, so whoever
// sees the run ended also finds its handoff.
func (s *Store) EndRun(ctx context.Context, runID string, ending model.Ending, handoff Handoff) (ended bool, err error) {
	return Writing(ctx, s, func(t *Tx) (bool, error) {
		run, err := Runs.Get(t, runID)
		if err != nil {
			return false, err
		}
		if !run.Live() {
			return false, nil
		}
		if err := t.endRun(run, ending, handoff); err != nil {
			return false, err
		}
		return true, nil
	})
}

func (t *Tx) endRun(run model.Run, ending model.Ending, handoff Handoff) error {
	found, err := Operations.Optional(t, model.OrNil(run.OperationID))
	if err != nil {
		return err
	}
	op := model.OrZero(found)
	switch {
	case run.StopRequest != nil:
		ending.Reason, ending.Detail, ending.ExitCode = cmp.Or(op.StopReason, run.StopReason, model.ReasonStopRequested), *run.StopRequest, nil
	case ending.Reason == model.ReasonDeadline:
		ending.Detail = op.Overdue()
	case ending.Reason == "" && run.Obstacle != "":
		ending.Detail = fmt.Sprintf("%s cannot go on: %s\nOnce that is settled, resume %s.", run.AgentName, run.Obstacle, run.TaskKey)
	}
	refusedAgain, err := t.countRefusal(run, &ending)
	if err != nil {
		return err
	}
	if err := t.noteTrouble(run, &ending); err != nil {
		return err
	}
	ending.Detail = strings.TrimSpace(ending.Detail + " " + ending.Uncommitted)
	run, err = t.closeRun(run, ending)
	if err != nil {
		return err
	}
	if err := t.applyRunEnd(model.RunEndFacts{Run: run, Ending: ending, Operation: op, RefusedAgain: refusedAgain}); err != nil {
		return err
	}
	if notes := slices.Concat(ending.Notes, ending.SandboxNotes); len(notes) > 0 {
		if err := t.Exec("UPDATE submissions SET notes = ? WHERE run_id = ?", notes, run.ID); err != nil {
			return err
		}
	}
	if err := t.closeSpend(run); err != nil {
		return err
	}
	if err := t.noteRateLimit(run, ending); err != nil {
		return err
	}
	if run.GetsHandoff(ending.Reason) {
		if _, err := t.saveHandoff(run.ID, handoff); err != nil {
			return err
		}
	}
	return t.announceRun(run, "ended", run.EndedInWords(ending))
}

// closeRun stores a run's ending in the run itself, its transcript, its session and its worktree. It returns the run as it then is.
func (t *Tx) closeRun(run model.Run, ending model.Ending) (model.Run, error) {
	run.Status, run.Reason = ending.Reason.Status(), model.OrNil(ending.Reason)
	if err := t.closeToolCalls(run); err != nil {
		return run, err
	}
	if err := t.closeToolApprovals(run, ending); err != nil {
		return run, err
	}
	for _, note := range ending.SandboxNotes {
		if err := t.transcribe(run, model.System, model.Event{Type: string(connectors.EventNotice), Text: note}); err != nil {
			return run, err
		}
	}
	if err := t.recordEnding(run, ending); err != nil {
		return run, err
	}
	if err := t.countInSession(run); err != nil {
		return run, err
	}
	// A program may do its work without a word.
	if run.Step == model.StepWork && run.Status == model.RunSucceeded {
		if err := t.deliverPrompted(run); err != nil {
			return run, err
		}
	}
	if err := t.recordChange(run, ending); err != nil {
		return run, err
	}
	return Runs.Get(t, run.ID)
}

// interruptedCall is the payload of the result that closeToolCalls gives a call.
const interruptedCall = `{"interrupted":true}`

// closeToolCalls gives each call that has no result one that says so.
func (t *Tx) closeToolCalls(run model.Run) error {
	results, err := sqlite.All[model.Event](t, `
		SELECT call_id, max(tool) AS tool FROM events INDEXED BY events_calls WHERE run_id = ? AND call_id IS NOT NULL
		GROUP BY call_id HAVING NOT max(type = 'tool_result') ORDER BY min(id)`, run.ID)
	if err != nil {
		return err
	}
	for i := range results {
		result := &results[i]
		result.Type, result.IsError, result.Data = model.EventToolResult, true, model.Payload(interruptedCall)
		result.Text = "This tool call was interrupted when the run ended. Its effect is unknown."
	}
	return t.transcribe(run, model.System, results...)
}

const stderrLines = 20

func (t *Tx) recordEnding(run model.Run, ending model.Ending) (err error) {
	values := sqlite.Columns{
		"status": run.Status, "reason": run.Reason, "detail": ending.Detail, "exit_code": ending.ExitCode,
		"ended_at": t.Now, "token_hash": nil, "stop_request": nil, "end_commit": cmp.Or(ending.Checkpoint, ending.Draft), "uncommitted": !ending.HasResult(),
		"files_key": ending.FilesKey,
	}
	// Only the end of the transcript is searched, so a long one ends as fast as a short one.
	const lastOfType = `SELECT id, text FROM (SELECT id, type, text FROM events WHERE run_id = ? ORDER BY id DESC LIMIT 1000)
		WHERE type = ? ORDER BY id DESC LIMIT ?`
	if run.Status == model.RunSucceeded {
		values["result"], err = sqlite.Scalar[string](t, "SELECT text FROM ("+lastOfType+")", run.ID, model.EventText, 1)
	} else {
		values["stderr"], err = sqlite.Scalar[string](t, "SELECT coalesce(substr(group_concat(text, char(10) ORDER BY id), -4000), '') FROM ("+lastOfType+")",
			run.ID, "stderr", stderrLines)
	}
	if err != nil {
		return err
	}
	return Runs.Update(t, run.ID, values)
}

func (t *Tx) recordChange(run model.Run, ending model.Ending) error {
	if ending.Change.Tip == "" || !ending.HasResult() {
		return nil
	}
	return worktrees.Update(t, run.TaskID, sqlite.Columns{"base": ending.Change.Base, "tip": ending.Change.Tip, "reviewed": ending.Change.Tip, "only_copy": ending.OnlyCopy})
}

// countInSession adds a run to its session. The comments in its prompt count
// as seen only if the agent got as far as to say or do something.
func (t *Tx) countInSession(run model.Run) error {
	return t.Exec(`UPDATE sessions SET run_count = run_count + 1, token_count = token_count + ?1, updated_at = ?2,
		comments_seen = iif(EXISTS (SELECT 1 FROM events WHERE run_id = ?3 AND type IN ('text', 'tool_call')), ?4, comments_seen)
		WHERE id = ?5`, model.OrZero(run.Usage.InputTokens)+model.OrZero(run.Usage.OutputTokens), t.Now, run.ID, run.LastComment, run.SessionID)
}
