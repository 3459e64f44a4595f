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
	if err := t.sendToBack(*c, run, alarms); err != nil {
		return err
	}
	return t.tellOfTrouble(*c, run.CompanyID)
}

// sendToBack puts the tasks that have met a connector's trouble in a line behind those that have not, with that of run
// last. Otherwise two that the provider always fails would take every probe between them.
func (t *Tx) sendToBack(c model.Connector, run model.Run, alarms int) error {
	line, err := sqlite.All[string](t, `SELECT id FROM tasks INDEXED BY tasks_retry WHERE retry_at IS NOT NULL AND id <> ?2 AND status IN ('todo', 'in_review')
		AND (SELECT connector_id FROM agents WHERE id = iif(tasks.status = 'todo', assignee_agent_id, reviewer_agent_id)) = ?1 ORDER BY retry_at`, c.ID, run.TaskID)
	if err != nil {
		return err
	}
	pause := t.outagePause()
	turn := c.ProbeAt.Time().Add(pause.Turn())
	for _, id := range line {
		if err := t.Exec("UPDATE tasks SET retry_at = max(retry_at, ?) WHERE id = ?", model.At(turn), id); err != nil {
			return err
		}
		turn = turn.Add(pause.Turn())
	}
	// An agent that has a fallback goes on there at once.
	return t.Exec("UPDATE tasks SET retry_at = ? WHERE id = ? AND (SELECT fallback_connector_id FROM agents WHERE id = ?) IS NULL",
		max(model.At(turn), model.At(t.Now.Time().Add(pause.After(alarms)))), run.TaskID, run.AgentID)
}

// countFalseAlarm returns how often before a run's task has found a trouble, and not got on since.
func (t *Tx) countFalseAlarm(run model.Run, ending *model.Ending) (before int, err error) {
	if run.Step == model.StepReply {
		return 0, t.countFailedReplies(run, ending)
	}
	count, err := sqlite.Scalar[int](t, `UPDATE tasks SET false_alarms = 1 +
		iif((SELECT count(DISTINCT call_id) FROM events INDEXED BY events_calls WHERE run_id = ? AND call_id IS NOT NULL) >= ?, 0, false_alarms)
		WHERE id = ? RETURNING false_alarms`, run.ID, model.CallsOfProgress, run.TaskID)
	if err != nil || count <= ending.Trouble().MaxFalseAlarms() {
		return count - 1, err
	}
	ending.TaskAtFault = true
	ending.Detail = fmt.Sprintf("The model's provider has failed %s %d times in a row, and worked in between, so the cause may be in its model or its conversation. "+
		"Resume it, fresh or with another model. The last time: %s", run.TaskKey, count, ending.Detail)
	return 0, Tasks.Update(t, run.TaskID, sqlite.Columns{"false_alarms": 0})
}

// countFailedReplies gives up a reply that has found a trouble, if it has been tried too often already.
func (t *Tx) countFailedReplies(run model.Run, ending *model.Ending) error {
	before, err := sqlite.Scalar[int](t, `SELECT count(*) FROM runs INDEXED BY runs_agent WHERE agent_id = ? AND kind = 'reply' AND reason = ?
		AND created_at >= (SELECT min(created_at) FROM wakes WHERE run_id = ?)`, run.AgentID, ending.Reason, run.ID)
	if err != nil || before < ending.Trouble().MaxFalseAlarms() {
		return err
	}
	ending.TaskAtFault = true
	ending.Detail = fmt.Sprintf("The model's provider has failed this reply %d times, so it is given up. Write to %s again, or change its model. The last time: %s",
		before+1, run.AgentName, ending.Detail)
	return nil
}

// troubleIsStale reports whether no run has probed a connector's outage for so long that nobody knows whether it lasts.
// A probe that hangs is still one.
func (t *Tx) troubleIsStale(c model.Connector) (bool, error) {
	staleAt := model.At(model.OrZero(c.ProbeAt).Time().Add(t.outagePause().Recheck()))
	if c.Trouble != model.TroubleUnavailable || t.Now <= staleAt {
		return false, nil
	}
	probed, err := sqlite.Scalar[bool](t, "SELECT 1 FROM runs WHERE id = ? AND ended_at IS NULL AND created_at <= ?", c.ProbeRunID, staleAt)
	return !probed, err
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
