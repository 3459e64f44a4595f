package db

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ownWorkspace is the workspace that task r has whatever its agent, or NULL.
const ownWorkspace = "coalesce(r.workspace_id, (SELECT workspace_id FROM projects WHERE id = r.project_id))"

// joinWorkspace joins task r, with its agent a, to the workspace w of its next run.
const joinWorkspace = `LEFT JOIN workspaces w ON w.id = coalesce(` + ownWorkspace + `, a.workspace_id,
	(SELECT id FROM workspaces WHERE company_id = r.company_id AND is_primary))`

const (
	sqlNow       = "strftime('%Y-%m-%dT%H:%M:%fZ')"
	openBlockers = "blockers JOIN tasks o ON o.id = blocker_id WHERE o.status " + IsOpen + " AND task_id = "
	openSubtasks = "tasks o WHERE o.status " + IsOpen + " AND o.parent_id = "
	// unplanned is the task o that task r is a part of or was made from, if that still needs its plan approved.
	unplanned = "tasks o WHERE o.id IN (r.parent_id, r.delegated_from) AND o.needs_plan AND o.status " + IsOpen
)

// obstacleSQL has the condition for each obstacle of task r, whose agent is a and whose workspace is w.
var obstacleSQL = map[model.Obstacle]string{
	model.NoAgent:        "a.id IS NULL",
	model.OpenQuestion:   "EXISTS (SELECT 1 FROM approvals WHERE task_id = r.id AND status = 'pending' AND holds_task) OR EXISTS (SELECT 1 FROM approvals WHERE id = r.held_by AND status = 'pending')",
	model.UnapprovedPlan: "EXISTS (SELECT 1 FROM " + unplanned + ")",
	model.TaskOverBudget: taskOverBudget,
	model.OpenBlocker:    "EXISTS (SELECT 1 FROM " + openBlockers + "r.id)",
	model.EarlierA2ATask: "r.context_id IS NOT NULL AND EXISTS (SELECT 1 FROM tasks o WHERE " + isAheadInContext + ")",
	model.OpenSubtask:    "r.awaits_subtasks AND EXISTS (SELECT 1 FROM " + openSubtasks + "r.id)",
	model.ParentAtWork: `EXISTS (SELECT 1 FROM runs p JOIN worktrees tree ON tree.id = p.task_id AND tree.folder = p.folder
		WHERE p.id = r.created_by_run_id AND p.task_id = r.parent_id AND p.ended_at IS NULL AND p.kind = 'work')`,
	model.OtherStage:  "EXISTS (SELECT 1 FROM operations WHERE task_id = r.id AND " + IsActiveOperation + " AND (stage <> 'work' OR status = 'stopping'))",
	model.SetUpFailed: "r.retry_at > " + sqlNow + " AND (SELECT step FROM runs WHERE task_id = r.id AND kind <> 'reply' ORDER BY seq DESC) = 'setup'",
	model.OthersFirst: "r.retry_at > " + sqlNow,
	model.FolderHeld:  "EXISTS (SELECT 1 FROM leases l WHERE " + holdsBack + ")",

	model.AgentNotIdle:    "a.status <> 'idle'",
	model.CompanyInactive: "(SELECT status FROM companies WHERE id = a.company_id) <> 'active'",
	model.AgentOverBudget: agentOverBudget,
	model.AllRateLimited:  heldBecause("c.paused_until > " + sqlNow),
	model.QuotaReserved:   heldBecause("c.reserved_until > " + sqlNow),
	model.SignedOut:       heldBecause("c.trouble = 'auth_required'"),
	model.ProviderDown:    heldBecause("c.trouble = 'unavailable'"),
	model.AgentBusy:       "(SELECT count(*) FROM " + liveRunsOf + "a.id) >= a.concurrency",
}

// A query that looks through many tasks cannot ask model.DecideWait about each, so these are model.WaitRules in SQL.
var (
	// agentWait is what agent a waits for, and taskWait what task r waits for besides that. Each is NULL for nothing.
	agentWait = firstWaitSQL(func(rule model.WaitRule) bool { return rule.OfAgent })
	taskWait  = firstWaitSQL(func(rule model.WaitRule) bool { return !rule.OfAgent })
	// todoWait is what a task that is todo waits for.
	todoWait = "coalesce(" + firstWaitSQL(func(model.WaitRule) bool { return true }) + ", 'slot')"
)

func firstWaitSQL(applies func(model.WaitRule) bool) string {
	var arms strings.Builder
	for _, rule := range model.WaitRules {
		if applies(rule) {
			fmt.Fprintf(&arms, " WHEN %s THEN '%s'", obstacleSQL[rule.Obstacle], rule.Wait)
		}
	}
	return "CASE" + arms.String() + " END"
}

// obstaclesSQL returns the SQL for all the obstacles of task r, if that is todo.
func obstaclesSQL() string {
	var found []string
	for _, rule := range model.WaitRules {
		found = append(found, fmt.Sprintf("iif(%s, '%s', NULL)", obstacleSQL[rule.Obstacle], rule.Obstacle))
	}
	return "iif(r.status = 'todo', concat_ws(' ', " + strings.Join(found, ", ") + "), '')"
}

const hasWorktree = "EXISTS (SELECT 1 FROM worktrees WHERE id = r.id AND NOT removed AND branch <> '')"

// folderHeldBy is the SQL for "lease l is on the folder that task r needs in workspace w". What it reads of r must be in laneSQL.
// A task that has or will get a worktree does not need the workspace's folder. One with no workspace needs its agent's.
var folderHeldBy = `w.id IS NULL AND l.resource LIKE 'folder:%/agents/' || a.id || '/' OR ` + overlaps("w.resource") + `
	AND NOT ((w.isolation = 'worktree' OR r.try_of IS NOT NULL) AND w.repository <> '') AND NOT ` + hasWorktree

// holdsBack is the SQL for "lease l keeps task r from starting in workspace w".
var holdsBack = "l.resource = 'task:' || r.id OR " + folderHeldBy

// fillWaiting says what keeps a task from going on.
func fillWaiting(t *Tx, task *model.Task) error {
	if err := fillWait(t, task); err != nil {
		return err
	}
	return fillSpentBudget(t, task)
}

// fillWait says what a task, or the stage of its operation, waits for.
func fillWait(t *Tx, task *model.Task) (err error) {
	task.WaitsFor = model.DecideWait(task.Status, task.Obstacles)
	if task.WaitsFor != "" {
		task.Waiting, err = t.explainWait(task.WaitsFor, *task, task.AssigneeAgentID)
		return err
	}
	if task.OperationID == nil || task.CheckoutRunID != nil {
		return nil
	}
	op, err := Operations.Get(t, *task.OperationID)
	if err != nil {
		return err
	}
	task.Waiting, err = t.stageWait(op, *task)
	return err
}

// explainWait says in words what a task, or the agent that is to work on it, waits for, and whether that needs the person.
func (t *Tx) explainWait(kind model.WaitKind, task model.Task, agentID *string) (*model.Waiting, error) {
	waiting, err := t.waitInWords(kind, task, agentID)
	if err != nil {
		return nil, err
	}
	return waiting, t.noteStall(waiting, task, agentID)
}

func (t *Tx) waitInWords(kind model.WaitKind, task model.Task, agentID *string) (*model.Waiting, error) {
	var format, query string
	arg := agentID
	switch kind {
	case model.WaitAssignee:
		return &model.Waiting{For: kind, Text: "It has no assignee."}, nil
	case model.WaitSlot:
		return &model.Waiting{For: kind, Text: "It starts as soon as a run slot is free."}, nil
	case model.WaitOperation:
		return &model.Waiting{For: kind, Text: "It starts when what was under way has been stopped or rolled back."}, nil
	case model.WaitSetUp:
		return &model.Waiting{For: kind, Text: fmt.Sprintf("Its set-up has failed, and is tried again at %s.", model.OrZero(task.RetryAt))}, nil
	case model.WaitTarget, model.WaitRemote, model.WaitMergeQueue:
		return nil, errors.New("only a merge waits for its target, its remote or its queue")
	case model.WaitBudget:
		text, err := t.budgetWait(task, agentID)
		return &model.Waiting{For: kind, Text: text}, err
	case model.WaitAnswer:
		format, arg = "It waits for your answer: %s", &task.ID
		query = "SELECT title FROM approvals WHERE task_id = ?1 AND status = 'pending' AND holds_task UNION ALL SELECT title FROM approvals WHERE id = (SELECT held_by FROM tasks WHERE id = ?1)"
	case model.WaitSignIn, model.WaitProvider, model.WaitQuota:
		text, err := t.connectorWait(kind, task, agentID)
		return &model.Waiting{For: kind, Text: text}, err
	case model.WaitPlan:
		format, query, arg = "It starts once the plan of %s is approved.", "SELECT (SELECT o.key FROM "+unplanned+") FROM tasks r WHERE r.id = ?", &task.ID
	case model.WaitCompany:
		format, query, arg = "The company is %s.", "SELECT status FROM companies WHERE id = ?", &task.CompanyID
	case model.WaitAgentPaused:
		format, query = "%s.", "SELECT name || ' is ' || iif(status = 'pending_approval', 'not hired until you approve', status) FROM agents WHERE id = ?"
	case model.WaitBlockers:
		format, arg = "It waits for %s.", &task.ID
		query = "SELECT group_concat(key, ', ') FROM (SELECT o.key FROM " + openBlockers + "?1 UNION ALL " +
			"SELECT * FROM (SELECT o.key FROM tasks r JOIN tasks o ON " + isAheadInContext + " WHERE r.id = ?1 ORDER BY o.seq DESC LIMIT 1))"
	case model.WaitSubtasks:
		format, query, arg = "It waits for its subtasks %s.", "SELECT group_concat(o.key, ', ') FROM "+openSubtasks+"?", &task.ID
	case model.WaitParent:
		format, query, arg = "It starts from the work on %s, when that run has ended.", "SELECT key FROM tasks WHERE id = ?", task.ParentID
	case model.WaitRateLimit:
		format = "%s."
		query = "SELECT c.name || ' is rate limited until ' || c.paused_until FROM agents a JOIN connectors c ON c.id = a.connector_id WHERE a.id = ?"
	case model.WaitAgent:
		format = "%s."
		query = "SELECT r.agent_name || iif(r.kind = 'reply', ' is writing a reply', ' is working on ' || group_concat(k.key, ' and ')) FROM runs r LEFT JOIN tasks k ON k.id = r.task_id " +
			"WHERE r.ended_at IS NULL AND r.agent_id = ? GROUP BY r.kind = 'reply'"
	case model.WaitFolder:
		format, arg = "The folder is held by %s.", &task.ID
		query = "SELECT l.label FROM tasks r LEFT JOIN agents a ON a.id = r.assignee_agent_id " + joinWorkspace + " JOIN leases l ON " + holdsBack + " WHERE r.id = ?"
	}
	who, found, err := sqlite.First[string](t, query, arg)
	if !found {
		who = "another run"
	}
	return &model.Waiting{For: kind, Text: fmt.Sprintf(format, who)}, err
}

func (t *Tx) connectorWait(kind model.WaitKind, task model.Task, agentID *string) (string, error) {
	c, err := Connectors.Find(t, "r.id = (SELECT connector_id FROM agents WHERE id = ?)", agentID)
	switch {
	case c == nil:
		return "", err
	case kind == model.WaitQuota:
		return c.ReservedInWords(), nil
	case c.Trouble == "":
		return fmt.Sprintf("The model of %s did not answer its last run. It is tried again at %s.", c.Name, model.OrZero(task.RetryAt)), nil
	}
	return c.TroubleInWords(), nil
}
