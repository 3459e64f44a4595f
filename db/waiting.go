package db

import "fmt"

// WaitKind is what keeps a todo task from starting.
type WaitKind string

// What a task can wait for. Only with WaitSlot is it ready.
const (
	WaitAssignee    WaitKind = "assignee"
	WaitCompany     WaitKind = "company"
	WaitAgentPaused WaitKind = "agent_paused"
	WaitBlockers    WaitKind = "blockers"
	WaitSubtasks    WaitKind = "subtasks"
	WaitRateLimit   WaitKind = "rate_limit"
	WaitAgent       WaitKind = "agent"
	WaitFolder      WaitKind = "folder"
	WaitSlot        WaitKind = "slot"
)

// Waiting says why a todo task has not started.
type Waiting struct {
	For  WaitKind `json:"for" enum:"assignee,company,agent_paused,blockers,subtasks,rate_limit,agent,folder,slot"`
	Text string   `json:"text"`
}

// joinWorkspace joins task r, with its agent a, to the workspace w of its next run.
const joinWorkspace = `LEFT JOIN workspaces w ON w.id = coalesce(r.workspace_id,
	(SELECT workspace_id FROM projects WHERE id = r.project_id), a.workspace_id,
	(SELECT id FROM workspaces WHERE company_id = r.company_id AND is_primary))`

const (
	sqlNow       = "strftime('%Y-%m-%dT%H:%M:%fZ')"
	openBlockers = "blockers JOIN tasks o ON o.id = blocker_id WHERE o.status " + isOpen + " AND task_id = "
	openSubtasks = "tasks o WHERE o.status " + isOpen + " AND o.parent_id = "
	agentPaused  = " WHEN a.status <> 'idle' THEN 'agent_paused'"
)

// agentWaits and taskWaits are the one rule for when a task may start, as the
// arms of a CASE: the dispatcher, the claim and the explanation all use them.
const agentWaits = agentPaused + `
	WHEN (SELECT status FROM companies WHERE id = a.company_id) <> 'active' THEN 'company'
	WHEN (SELECT paused_until FROM connectors WHERE id = a.connector_id) > ` + sqlNow + ` THEN 'rate_limit'
	WHEN EXISTS (SELECT 1 FROM runs WHERE agent_id = a.id AND ended_at IS NULL) THEN 'agent'`

var taskWaits = `
	WHEN EXISTS (SELECT 1 FROM ` + openBlockers + `r.id) THEN 'blockers'
	WHEN r.awaits_subtasks AND EXISTS (SELECT 1 FROM ` + openSubtasks + `r.id) THEN 'subtasks'
	WHEN EXISTS (SELECT 1 FROM leases l WHERE l.resource = 'task:' || r.id OR ` + overlaps("w.resource") + `) THEN 'folder'`

// waitsFor names first what only a person can mend, so that a wait that ends by itself does not hide it.
var waitsFor = `CASE WHEN r.status <> 'todo' THEN '' WHEN a.id IS NULL THEN 'assignee'` + agentPaused + taskWaits + agentWaits + ` ELSE 'slot' END`

// explainWait says in words what a task waits for.
func explainWait(t *tx, task *Task) error {
	var format, query string
	arg := task.AssigneeAgentID
	switch task.WaitsFor {
	case "":
		return nil
	case WaitAssignee:
		task.Waiting = &Waiting{WaitAssignee, "It has no assignee."}
		return nil
	case WaitSlot:
		task.Waiting = &Waiting{WaitSlot, "It starts as soon as a run slot is free."}
		return nil
	case WaitCompany:
		format, query, arg = "The company is %s.", "SELECT status FROM companies WHERE id = ?", &task.CompanyID
	case WaitAgentPaused:
		format, query = "%s.", "SELECT name || ' is ' || status FROM agents WHERE id = ?"
	case WaitBlockers:
		format, query, arg = "It waits for %s.", "SELECT group_concat(o.key, ', ') FROM "+openBlockers+"?", &task.ID
	case WaitSubtasks:
		format, query, arg = "It waits for its subtasks %s.", "SELECT group_concat(o.key, ', ') FROM "+openSubtasks+"?", &task.ID
	case WaitRateLimit:
		format = "%s."
		query = "SELECT c.name || ' is rate limited until ' || c.paused_until FROM agents a JOIN connectors c ON c.id = a.connector_id WHERE a.id = ?"
	case WaitAgent:
		format = "%s."
		query = "SELECT r.agent_name || ' is working on ' || k.key FROM runs r JOIN tasks k ON k.id = r.task_id WHERE r.ended_at IS NULL AND r.agent_id = ?"
	case WaitFolder:
		format, arg = "The folder is held by %s.", task.EffectiveWorkspaceID
		query = `SELECT r.agent_name || ' for ' || k.key FROM leases l JOIN runs r ON r.id = l.holder JOIN tasks k ON k.id = r.task_id
			JOIN workspaces w ON w.id = ? WHERE ` + overlaps("w.resource")
	}
	who, found, err := first[string](t, query, arg)
	if !found {
		who = "another run"
	}
	task.Waiting = &Waiting{task.WaitsFor, fmt.Sprintf(format, who)}
	return err
}
