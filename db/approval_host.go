package db

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// maxPendingHosts bounds the hosts that one workspace asks about at a time.
const maxPendingHosts = 20

// askerOf is who an answer about a host holds for: a run's task, or the run itself if it has none.
func askerOf(run model.Run) string { return cmp.Or(run.TaskID, run.ID) }

// noteRefusedHost asks the person about a host, unless the run's workspace has asked already or has been told no.
func (t *Tx) noteRefusedHost(run model.Run, host string) error {
	if tidied, err := model.CheckHost(host); err != nil || tidied != host {
		return nil //nolint:nilerr // The person could not allow it.
	}
	allowed, err := t.allowedHosts(run)
	if err != nil || slices.Contains(allowed, host) {
		return err
	}
	const ofWorkspace = "r.company_id = ? AND r.kind = 'host' AND r.subject_id = ?"
	workspaceID := model.OrZero(run.WorkspaceID)
	a, err := Approvals.Find(t, ofWorkspace+" AND r.status IN ('pending', 'denied') AND r.details ->> 'host' = ?", run.CompanyID, workspaceID, host)
	if err != nil {
		return err
	}
	if a == nil {
		pending, err := sqlite.Scalar[int](t, "SELECT count(*) FROM approvals r WHERE "+ofWorkspace+" AND r.status = 'pending'", run.CompanyID, workspaceID)
		if err != nil || pending >= maxPendingHosts {
			return err
		}
		workspace, err := Workspaces.Optional(t, run.WorkspaceID)
		if err != nil {
			return err
		}
		asked, err := t.requestApproval(model.HostApproval(run, host, workspace))
		if err != nil {
			return err
		}
		a = &asked
	}
	return t.Exec("INSERT OR IGNORE INTO refused_hosts VALUES (?, ?, ?)", askerOf(run), a.ID, host)
}

// allowedHosts returns what a run's sandbox may reach beyond the defaults: the hosts of its workspace, and those that were allowed once for it.
func (t *Tx) allowedHosts(run model.Run) ([]string, error) {
	return sqlite.All[string](t, `SELECT h.value FROM workspaces w, json_each(w.sandbox, '$.hosts') h WHERE w.id = ?
		UNION SELECT h.host FROM refused_hosts h JOIN approvals a ON a.id = h.approval_id WHERE h.asker_id = ? AND a.status = 'approved' AND NOT a.always`,
		run.WorkspaceID, askerOf(run))
}

// refusedHosts returns those that a run's task has tried in vain, and that are still not allowed.
func (t *Tx) refusedHosts(run model.Run) ([]string, error) {
	refused, err := sqlite.All[string](t, "SELECT DISTINCT host FROM refused_hosts WHERE asker_id = ? ORDER BY host", askerOf(run))
	if err != nil || len(refused) == 0 {
		return nil, err
	}
	allowed, err := t.allowedHosts(run)
	return slices.DeleteFunc(refused, func(host string) bool { return slices.Contains(allowed, host) }), err
}

// applyHostAnswer adds a host that is always allowed to its workspace. The other answers are read where they are stored.
func (t *Tx) applyHostAnswer(a model.Approval) error {
	if !a.Always {
		return nil
	}
	var request model.HostRequest
	if err := json.Unmarshal(a.Details, &request); err != nil {
		return err
	}
	w, err := Workspaces.Get(t, a.SubjectID)
	if err != nil {
		return err
	}
	_, err = t.SaveWorkspace(w, func(fields *model.WorkspaceFields) error {
		fields.Sandbox.Hosts = append(fields.Sandbox.Hosts, request.Host)
		return nil
	})
	return err
}

// withdrawAllowedHosts takes back the questions about hosts that a workspace now allows.
func (t *Tx) withdrawAllowedHosts(w model.Workspace) error {
	const allowed = "r.company_id = ? AND r.kind = 'host' AND r.subject_id = ? AND r.details ->> 'host' IN (SELECT value FROM json_each(?))"
	if len(w.Sandbox.Hosts) == 0 {
		return nil
	}
	return t.withdrawApprovals(allowed, w.CompanyID, w.ID, w.Sandbox.Hosts)
}
