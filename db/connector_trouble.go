package db

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A connector is in trouble once a run has found its provider unavailable, or its login refused.
// It then takes one run at a time, the probe, after a pause that grows. The trouble is over as
// soon as the model answers a probe. The person is told of a login at once, and of an outage that lasts.

func (t *Tx) outagePause() model.OutagePause {
	if t.Store.OutagePause == nil {
		return model.OutagePause(model.DefaultOutagePause)
	}
	return model.OutagePause(t.Store.OutagePause())
}

// noteAnswers ends the trouble of a connector whose probe has called a tool. Text proves nothing, since its stream may yet break off.
func (t *Tx) noteAnswers(run model.Run, events []model.Event) error {
	if !slices.ContainsFunc(events, func(event model.Event) bool { return event.Type == model.EventToolCall }) {
		return nil
	}
	return t.endTrouble(run)
}

// endTrouble does nothing unless the run is a probe.
func (t *Tx) endTrouble(run model.Run) error {
	name, ended, err := sqlite.First[string](t, `UPDATE connectors SET trouble = '', trouble_detail = '', trouble_since = NULL, probe_at = NULL, probe_run_id = NULL,
		failed_probes = 0 WHERE id = ? AND probe_run_id = ? RETURNING name`, run.ConnectorID, run.ID)
	if err != nil || !ended {
		return err
	}
	if err := t.withdrawTroubleApprovals(run.ConnectorID); err != nil {
		return err
	}
	return t.Announce("connector", run.ConnectorID, "updated", name+" works again", model.Event{})
}

func (t *Tx) withdrawTroubleApprovals(connectorID string) error {
	return t.withdrawApprovals("r.company_id IN (SELECT id FROM companies) AND r.kind = 'connector' AND r.subject_id = ?", connectorID)
}

// noteTrouble does what the end of an agent's run means for its connector. It adds to the ending if the fault is the task's.
func (t *Tx) noteTrouble(run model.Run, ending *model.Ending) error {
	if run.Kind == model.RunOfCommand {
		return nil
	}
	if ending.Trouble() == "" {
		if ending.Reason != "" && ending.Reason != model.ReasonRateLimited && !ending.Refused {
			return nil
		}
		if err := t.Exec("UPDATE tasks SET false_alarms = 0, retry_at = NULL WHERE id = ? AND (false_alarms > 0 OR retry_at IS NOT NULL)", run.TaskID); err != nil {
			return err
		}
		return t.endTrouble(run)
	}
	c, err := Connectors.Optional(t, &run.ConnectorID)
	if err != nil || c == nil {
		return err
	}
	wasProbe, begins := model.OrZero(c.ProbeRunID) == run.ID, c.Trouble == ""
	if !wasProbe && !begins {
		return nil // It was under way when the trouble began.
	}
	alarms := 0
	if begins {
		alarms, err = t.countFalseAlarm(run, ending)
		if err != nil || ending.TaskAtFault {
			return err
		}
	}
	if err := t.beginOrProlongTrouble(c, *ending); err != nil {
		return err
	}
	// An agent that has a fallback goes on there at once.
	pause := t.outagePause()
	retryAt := max(model.At(c.ProbeAt.Time().Add(pause.Turn())), model.At(t.Now.Time().Add(pause.After(alarms))))
	if err := t.Exec("UPDATE tasks SET retry_at = ? WHERE id = ? AND (SELECT fallback_connector_id FROM agents WHERE id = ?) IS NULL", retryAt, run.TaskID, run.AgentID); err != nil {
		return err
	}
	return t.tellOfTrouble(*c, run.CompanyID)
}

// countFalseAlarm returns how often before a run's task has found a trouble, with no answer from the model since.
func (t *Tx) countFalseAlarm(run model.Run, ending *model.Ending) (before int, err error) {
	if run.Step == model.StepReply {
		return 0, nil
	}
	count, err := sqlite.Scalar[int](t, `UPDATE tasks SET false_alarms = 1 + iif(EXISTS (SELECT 1 FROM events INDEXED BY events_calls WHERE run_id = ? AND call_id IS NOT NULL), 0, false_alarms)
		WHERE id = ? RETURNING false_alarms`, run.ID, run.TaskID)
	if err != nil || count <= ending.Trouble().MaxFalseAlarms() {
		return count - 1, err
	}
	ending.TaskAtFault = true
	ending.Detail = fmt.Sprintf("The model's provider has failed %s %d times in a row while it served other tasks, so the cause may be in its model or its conversation. "+
		"Resume it, fresh or with another model. The last time: %s", run.TaskKey, count, ending.Detail)
	return 0, Tasks.Update(t, run.TaskID, sqlite.Columns{"false_alarms": 0})
}

// beginOrProlongTrouble stores it, and updates c to match.
func (t *Tx) beginOrProlongTrouble(c *model.Connector, ending model.Ending) error {
	c.FailedProbes++
	if c.Trouble != ending.Trouble() {
		c.Trouble, c.TroubleSince, c.FailedProbes = ending.Trouble(), new(t.Now), 0
		if err := t.withdrawTroubleApprovals(c.ID); err != nil {
			return err
		}
	}
	c.TroubleDetail, c.ProbeAt = ending.Detail, new(model.At(t.Now.Time().Add(t.outagePause().After(c.FailedProbes))))
	if err := Connectors.Update(t, c.ID, sqlite.Columns{
		"trouble": c.Trouble, "trouble_detail": c.TroubleDetail, "trouble_since": c.TroubleSince, "probe_at": c.ProbeAt, "probe_run_id": nil, "failed_probes": c.FailedProbes,
	}); err != nil {
		return err
	}
	state := map[model.Trouble]string{model.TroubleUnavailable: " is unavailable", model.TroubleSignIn: " is not signed in"}[c.Trouble]
	return t.Announce("connector", c.ID, "updated", c.Name+state, model.Event{})
}

// tellOfTrouble gives one inbox item to a company, and to each other whose tasks wait for the
// connector. A login is asked for again after "try now" has not helped.
func (t *Tx) tellOfTrouble(c model.Connector, companyID string) error {
	if c.Trouble == model.TroubleUnavailable && t.Now.Time().Sub(c.TroubleSince.Time()) < t.outagePause().Patience() {
		return nil
	}
	untold, err := sqlite.All[string](t, `SELECT o.id FROM companies o WHERE (o.id = ?1 OR o.status = 'active' AND EXISTS (SELECT 1 FROM agents a
			WHERE a.company_id = o.id AND a.connector_id = ?2 AND EXISTS (SELECT 1 FROM tasks WHERE assignee_agent_id = a.id AND status = 'todo')))
		AND NOT EXISTS (SELECT 1 FROM approvals WHERE company_id = o.id AND kind = 'connector' AND subject_id = ?2 AND created_at >= ?3
			AND (status IN ('pending', 'denied') OR ?4))`, companyID, c.ID, c.TroubleSince, c.Trouble == model.TroubleUnavailable)
	if err != nil {
		return err
	}
	for _, id := range untold {
		if _, err := t.requestApproval(c.TroubleApproval(id)); err != nil {
			return err
		}
	}
	return nil
}

// ProbeNow lets a connector that is in trouble be tried at once.
func (s *Store) ProbeNow(ctx context.Context, id string) error {
	return s.Write(ctx, func(t *Tx) error {
		c, err := Connectors.Get(t, id)
		if err != nil || c.Trouble == "" {
			return err
		}
		return t.TryConnectorNow(id)
	})
}
