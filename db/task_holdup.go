package db

import (
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Thousands of tasks can wait for one thing, so these queries read a few facts of each, and not its record.

const holdupColumns = "r.id AS task_id, r.company_id, r.status, r.urgency, r.updated_at AS since"

// Holdups returns, in no order, the open tasks of a company that need the person, or wait for something that an
// approval may ask about. Of the lone tasks it has only the chosen ones, and counts the others. See task_holdup_choice.go.
func (t *Tx) Holdups(companyID string, choice HoldupChoice) (all []model.Holdup, loneLeftOut int, err error) {
	waiting, err := t.waitingHoldups(companyID, choice.TaskIDs)
	if err != nil {
		return nil, 0, err
	}
	haltedIDs, loneLeftOut, err := t.chooseHalted(companyID, choice)
	if err != nil {
		return nil, 0, err
	}
	halted, err := t.haltedHoldups(haltedIDs)
	if err != nil {
		return nil, 0, err
	}
	underWay, err := t.reviewHoldups(companyID)
	if err != nil {
		return nil, 0, err
	}
	all = slices.Concat(waiting, halted, underWay)
	return all, loneLeftOut, t.findSpentBudgets(all)
}

// mayBeHeldUp selects the seq of each todo task of company ?1 that can be a holdup, and of few others. In turn they are those that ?2 names, those that stand
// for a crowd, those whose agent cannot go on, those that are stuck, those that wait to be tried again, and those that a plan waits for.
var mayBeHeldUp = `SELECT k.seq FROM json_each(?2) named CROSS JOIN tasks k ON k.id = named.value WHERE k.company_id = ?1
	UNION ` + oldestOfCrowds + `
	UNION SELECT q.seq FROM agents a CROSS JOIN todo_tasks q ON ` + unhindered + `
		WHERE a.id IN (SELECT a.id FROM agents a WHERE a.company_id = ?1 AND ` + agentWait + ` IN ('company', 'budget', 'sign_in', 'provider'))
	UNION SELECT seq FROM todo_tasks INDEXED BY todo_tasks_stuck WHERE company_id = ?1 AND stuck
	UNION SELECT seq FROM tasks INDEXED BY tasks_retry WHERE retry_at > ` + sqlNow + ` AND company_id = ?1
	UNION SELECT k.seq FROM (WITH RECURSIVE awaited (id) AS (SELECT id FROM tasks INDEXED BY tasks_planning WHERE company_id = ?1 AND needs_plan AND status = 'todo'
		UNION SELECT o.id FROM awaited JOIN blockers ON task_id = awaited.id JOIN tasks o ON o.id = blocker_id WHERE o.status ` + IsOpen + `)
		SELECT id FROM awaited) CROSS JOIN tasks k USING (id)`

// waitingHoldups returns those that are todo.
func (t *Tx) waitingHoldups(companyID string, named model.Strings) ([]model.Holdup, error) {
	const withAgent = " LEFT JOIN agents a ON a.id = r.assignee_agent_id " + joinWorkspace
	return sqlite.All[model.Holdup](t, `
		WITH waits AS MATERIALIZED (SELECT r.seq, `+todoWait+` AS wait FROM tasks r`+withAgent+` WHERE r.seq IN (`+mayBeHeldUp+`) AND +r.status = 'todo')
		SELECT * FROM (SELECT `+holdupColumns+`, wait, coalesce(`+stalledBy("wait")+`, 0) AS needs_you, coalesce(a.id, '') AS agent_id, coalesce(a.connector_id, '') AS connector_id,
				iif(wait IN ('blockers', 'subtasks', 'plan'), coalesce((SELECT o.id FROM `+heldInBacklog+` ORDER BY o.seq), ''), '') AS backlog_id
			FROM waits CROSS JOIN tasks r ON r.seq = waits.seq`+withAgent+` WHERE wait NOT IN ('slot', 'agent'))
		WHERE needs_you OR wait IN ('budget', 'sign_in', 'provider')`, companyID, named)
}

// haltedHoldups returns those of some blocked and reviewed tasks that have nothing under way. One that was
// stopped with its company or its agent waits for that, since it goes on when that is resumed.
func (t *Tx) haltedHoldups(ids model.Strings) ([]model.Holdup, error) {
	found, err := sqlite.All[struct {
		model.Holdup
		HasPullRequest bool
	}](t, `
		SELECT `+holdupColumns+`, 1 AS needs_you, r.status = 'blocked' AND `+ManagerAt+` IS NOT NULL AS with_manager,
			CASE WHEN r.stopped <> 'all' THEN '' WHEN (SELECT status FROM companies WHERE id = r.company_id) <> 'active' THEN 'company'
				WHEN doer.status = 'paused' THEN 'agent_paused' ELSE '' END AS wait,
			coalesce(doer.id, '') AS agent_id, coalesce(last.reason, '') AS reason, coalesce(last.step, '') AS step, coalesce(last.workspace_id, '') AS workspace_id,
			coalesce((SELECT id FROM connectors WHERE id = last.connector_id AND kind NOT IN ('process', 'acp')), last.agent_id, r.id) AS program,
			EXISTS (SELECT 1 FROM pull_requests WHERE id = r.id AND state <> '') AS has_pull_request
		FROM json_each(?) chosen CROSS JOIN tasks r ON r.id = chosen.value
		LEFT JOIN runs last ON last.seq = (SELECT max(seq) FROM runs WHERE task_id = r.id AND kind <> 'reply') AND last.detail <> ''
			AND instr(coalesce(r.blocked_reason, (SELECT detail FROM operations WHERE task_id = r.id AND stage <> 'queued' ORDER BY seq DESC LIMIT 1)), last.detail) = 1
		LEFT JOIN agents doer ON doer.id = coalesce(last.agent_id, r.assignee_agent_id)
		WHERE r.status = 'blocked' OR NOT EXISTS (SELECT 1 FROM operations WHERE task_id = r.id AND `+IsActiveOperation+`)`, ids)
	if err != nil {
		return nil, err
	}
	var halted []model.Holdup
	for _, row := range found {
		if row.HasPullRequest {
			task, err := Tasks.Get(t, row.TaskID)
			if err != nil {
				return nil, err
			}
			if task.AwaitsGitHub() {
				continue
			}
		}
		halted = append(halted, row.Holdup)
	}
	return halted, nil
}

// reviewHoldups returns those whose review or merge waits before its next step.
func (t *Tx) reviewHoldups(companyID string) ([]model.Holdup, error) {
	tasks, err := Tasks.Where(t, "r.id IN (SELECT task_id FROM operations INDEXED BY operations_open WHERE "+IsActiveOperation+") AND +r.status = 'in_review' AND +r.company_id = ?", companyID)
	if err != nil {
		return nil, err
	}
	var held []model.Holdup
	for _, task := range tasks {
		if task.Waiting == nil {
			continue
		}
		h, err := sqlite.Scalar[model.Holdup](t, "SELECT "+holdupColumns+`, coalesce(a.id, '') AS agent_id, coalesce(a.connector_id, '') AS connector_id,
			coalesce((SELECT held_by FROM operations WHERE id = ?), '') AS approval_id
			FROM tasks r LEFT JOIN agents a ON a.id = r.reviewer_agent_id WHERE r.id = ?`, task.OperationID, task.ID)
		if err != nil {
			return nil, err
		}
		h.Wait, h.NeedsYou = task.Waiting.For, task.Waiting.NeedsYou
		held = append(held, h)
	}
	return held, nil
}

// findSpentBudgets sets the BudgetID of the holdups that wait for a budget, or that one has stopped and is still spent.
func (t *Tx) findSpentBudgets(holdups []model.Holdup) error {
	// A company's or an agent's budget is the same for all the tasks of that agent.
	ofAgent := map[string]string{}
	for i := range holdups {
		h := &holdups[i]
		if h.Wait != model.WaitBudget && h.Reason != model.ReasonBudgetSpent {
			continue
		}
		h.BudgetID = ofAgent[h.AgentID]
		if h.BudgetID != "" {
			continue
		}
		spent, err := t.spentOver(h.CompanyID, &h.AgentID, h.TaskID)
		if err != nil {
			return err
		}
		h.BudgetID = model.OrZero(spent).OwnerID
		if spent != nil && spent.Scope != model.BudgetOfTask {
			ofAgent[h.AgentID] = spent.OwnerID
		}
	}
	return nil
}
