package db

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	eventNotice = "notice"
	// waitingCalls joins each approval r that no run has taken the answer to.
	waitingCalls = "waiting_calls w JOIN approvals r ON r.id = w.id"
	// notRunCall is the payload of the result of a call that still waited when its run ended.
	notRunCall = `{"notRun":true}`
)

func (t *Tx) noteCall(run model.Run, step model.CallStep) error {
	switch call := step.Call; {
	case call != nil:
		a := model.AskedBy(run, model.ApprovalTool)
		a.SubjectID, a.Title, a.Body = call.ID, model.CallTitle(call.Tool, call.Target), call.Target
		a.Details = model.PayloadOf(map[string]any{"tool": call.Tool, "input": call.Input})
		a, err := t.requestApproval(a)
		if err != nil {
			return err
		}
		if err := t.Exec("INSERT INTO waiting_calls (id, number, tool) VALUES (?, ?, ?)", a.ID, step.Number, call.Tool); err != nil {
			return err
		}
		return t.tellCall(run, model.System, a, "Waiting for approval: "+a.Title)
	case step.Grant != "":
		return t.Exec("DELETE FROM waiting_calls WHERE id = ?", step.Grant)
	}
	a, err := Approvals.Find(t, "r.run_id = ? AND r.id IN (SELECT id FROM waiting_calls WHERE number = ?)", run.ID, step.Number)
	if err != nil || a == nil {
		return err
	}
	if err := t.Exec("DELETE FROM waiting_calls WHERE id = ?", a.ID); err != nil {
		return err
	}
	if a.Status != model.ApprovalPending {
		return nil
	}
	a.Status = model.ApprovalWithdrawn
	if err := t.withdrawApprovals("r.id = ?", a.ID); err != nil {
		return err
	}
	return t.tellCall(run, model.System, *a, "No longer asked: "+a.Title)
}

func (t *Tx) tellCall(run model.Run, actor model.Actor, a model.Approval, text string) error {
	return t.transcribe(run, actor, model.Event{Type: eventNotice, Text: text, Data: model.PayloadOf(model.CallNotice{ApprovalID: a.ID, Status: a.Status})})
}

// applyToolCallAnswer does what follows from the answer to a tool call.
func (t *Tx) applyToolCallAnswer(a model.Approval) error {
	text := "Allowed once: "
	switch {
	case a.Always:
		text = "Allowed from now on: "
		if err := t.addToolRule(a); err != nil {
			return err
		}
	case a.Status == model.ApprovalDenied:
		text = "Not allowed: "
	}
	// Nothing follows the last event of a run.
	run, err := Runs.Find(t, "r.id = ? AND r.ended_at IS NULL", a.RunID)
	if err != nil || run == nil {
		return err
	}
	return t.tellCall(*run, t.Actor, a, strings.TrimSpace(text+a.Title+"\n"+a.Answer))
}

// closeToolApprovals deals with the calls that still wait when their run ends.
// They never ran, so their effect is known. An answer that the worker did not
// take in time stays for the task's next run, like one that comes later.
func (t *Tx) closeToolApprovals(run model.Run, ending model.Ending) error {
	if err := t.Exec(`UPDATE events INDEXED BY events_calls SET data = ?1, text = 'This tool call was not run: it was waiting for approval when the run ended.'
		WHERE run_id = ?2 AND call_id IN (SELECT r.subject_id FROM `+waitingCalls+` WHERE r.run_id = ?2) AND call_id IS NOT NULL AND data = ?3`,
		notRunCall, run.ID, interruptedCall); err != nil {
		return err
	}
	goesOn, err := sqlite.Scalar[bool](t, "SELECT status = 'in_progress' AND NOT EXISTS (SELECT 1 FROM submissions WHERE run_id = ?) FROM tasks WHERE id = ?", run.ID, run.TaskID)
	if err != nil {
		return err
	}
	if goesOn && run.Step == model.StepWork && ending.Reason == model.ReasonApprovalWait {
		return nil
	}
	if err := t.withdrawApprovals("r.run_id = ? AND r.kind = 'tool'", run.ID); err != nil {
		return err
	}
	// A run that ended well has read the answers, and needs no grant that it left unused.
	return t.Exec(`DELETE FROM waiting_calls WHERE id IN (SELECT r.id FROM `+waitingCalls+`
		WHERE r.run_id = ? AND r.status = 'withdrawn' OR ? AND r.task_id = ?)`, run.ID, run.Step == model.StepWork && ending.Reason == "", run.TaskID)
}

// Permits returns what the person has decided about the calls and the hosts of a run.
func (s *Store) Permits(ctx context.Context, run model.Run) (model.Permits, error) {
	return Reading(ctx, s, func(t *Tx) (p model.Permits, err error) {
		p.Concluded, err = t.concluded(run)
		if err != nil {
			return p, err
		}
		p.Hosts, err = t.allowedHosts(run)
		if err != nil {
			return p, err
		}
		p.Rules, err = toolRules.Where(t, "r.agent_id = ? ORDER BY r.seq", run.AgentID)
		if err != nil {
			return p, err
		}
		p.Answers, err = sqlite.All[model.CallAnswer](t, `SELECT r.id, w.tool, r.body AS target, r.answer AS reason, w.number,
				r.status = 'approved' AS allowed, r.run_id <> ?1 AS late
			FROM `+waitingCalls+` JOIN runs asker ON asker.id = r.run_id AND asker.rewind_id IS NULL
			WHERE r.status IN ('approved', 'denied') AND (r.run_id = ?1 OR ?2 AND r.task_id = ?3 AND r.agent_id = ?4) ORDER BY r.seq`,
			run.ID, run.Step == model.StepWork, run.TaskID, run.AgentID)
		return p, err
	})
}
