package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	thisMonth = "strftime('%Y-%m')"
	hasLimit  = "(budget_usd IS NOT NULL OR budget_tokens IS NOT NULL)"
	// monthSpent is the SQL for "company or agent o has spent its budget".
	monthSpent = `(o.budget_monthly_usd IS NOT NULL AND round(o.budget_monthly_usd * 1e6) <=
			coalesce((SELECT micro_usd FROM spend_totals WHERE owner_id = o.id AND period = ` + thisMonth + `), 0)
		OR o.budget_monthly_tokens IS NOT NULL AND o.budget_monthly_tokens <=
			coalesce((SELECT tokens FROM spend_totals WHERE owner_id = o.id AND period = ` + thisMonth + `), 0))`
	// totalSpent is the SQL for "task o, whose totals are s, has spent its budget".
	totalSpent = `(round(o.budget_usd * 1e6) <= coalesce(s.micro_usd, 0) OR o.budget_tokens <= coalesce(s.tokens, 0))`
	// upwards selects as up the id of task r, and of the tasks that it is a part of or was delegated from.
	upwards = `WITH RECURSIVE up (id) AS (SELECT r.id
		UNION SELECT parent_id FROM up CROSS JOIN tasks USING (id) UNION SELECT delegated_from FROM up CROSS JOIN tasks USING (id)) `
)

// agentOverBudget and taskOverBudget are the SQL for "agent a, or its company,
// has spent its budget" and "task r, or one above it, has".
const (
	agentOverBudget = `(EXISTS (SELECT 1 FROM agents o WHERE o.id = a.id AND ` + monthSpent + `)
		OR EXISTS (SELECT 1 FROM companies o WHERE o.id = a.company_id AND ` + monthSpent + `))`
	taskOverBudget = `(EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_budgeted WHERE company_id = r.company_id AND ` + hasLimit + `)
		AND EXISTS (` + upwards + `SELECT 1 FROM up CROSS JOIN tasks o USING (id) LEFT JOIN spend_totals s ON s.owner_id = o.id AND s.period = ''
			WHERE ` + totalSpent + `))`
	// raiseIsPending is the SQL for "an approval asks for the raise of a spent budget that task r, or its review, waits for".
	raiseIsPending = `EXISTS (SELECT 1 FROM approvals p WHERE p.company_id = r.company_id AND p.status = 'pending' AND p.kind = 'budget' AND (
		EXISTS (SELECT 1 FROM companies o WHERE o.id = p.subject_id AND ` + monthSpent + `)
		OR EXISTS (SELECT 1 FROM agents o WHERE o.id = p.subject_id AND o.id = iif(r.status = 'todo', r.assignee_agent_id, r.reviewer_agent_id) AND ` + monthSpent + `)
		OR EXISTS (` + upwards + `SELECT 1 FROM up CROSS JOIN tasks o USING (id) LEFT JOIN spend_totals s ON s.owner_id = o.id AND s.period = ''
			WHERE o.id = p.subject_id AND ` + totalSpent + `)))`
)

// budgetsWhere returns the budgets of the companies, agents and tasks r that meet a condition each. Parameters start at ?2.
func (t *Tx) budgetsWhere(company, agent, task, rest string, args ...any) ([]model.Budget, error) {
	found, err := sqlite.All[model.Budget](t, `
		SELECT b.scope, b.owner_id, b.company_id, b.name, b.title, b.period, b.position,
			b.usd AS "usd.limit", coalesce(s.micro_usd, 0) / 1e6 AS "usd.spent", b.tokens AS "tokens.limit", coalesce(s.tokens, 0) AS "tokens.spent",
			coalesce(s.estimated_runs, 0) AS estimated_runs, coalesce(s.unpriced_runs, 0) AS unpriced_runs, coalesce(s.unreported_runs, 0) AS unreported_runs
		FROM (SELECT 'company' AS scope, id AS owner_id, id AS company_id, name, '' AS title, ?1 AS period, 1 AS position,
				budget_monthly_usd AS usd, budget_monthly_tokens AS tokens FROM companies r WHERE `+company+`
			UNION ALL SELECT 'agent', id, company_id, name, '', ?1, (1 << 40) + seq, budget_monthly_usd, budget_monthly_tokens FROM agents r WHERE `+agent+`
			UNION ALL SELECT 'task', id, company_id, key, title, '', (2 << 40) + seq, budget_usd, budget_tokens FROM tasks r WHERE `+task+`) b
		LEFT JOIN spend_totals s USING (owner_id, period) `+rest, append([]any{model.Month(t.Now)}, args...)...)
	for i := range found {
		found[i].USD.Measure()
		found[i].Tokens.Measure()
	}
	return found, err
}

// Budgets lists the budget of a company, then those of its agents, and then those
// of its tasks that have a limit. closed adds terminated agents and finished tasks.
func (s *Store) Budgets(ctx context.Context, companyID string, closed bool, page model.Page) (model.List[model.Budget], error) {
	size, after, err := page.Bounds()
	if err != nil {
		return model.List[model.Budget]{}, err
	}
	return Reading(ctx, s, func(t *Tx) (model.List[model.Budget], error) {
		found, err := t.budgetsWhere("id = ?2", "company_id = ?2 AND (?3 OR status <> 'terminated')",
			"seq IN (SELECT seq FROM tasks INDEXED BY tasks_budgeted WHERE company_id = ?2 AND "+hasLimit+") AND (?3 OR status "+IsOpen+")",
			"WHERE b.position > ?4 ORDER BY b.position LIMIT ?5", companyID, closed, after, size+1)
		if err != nil {
			return model.List[model.Budget]{}, err
		}
		err = t.countDearest(found)
		return model.ListOf(found[:min(len(found), size)], len(found) > size), err
	})
}

// limitsOf returns both units of the budgets of some companies, agents and tasks, set or not, widest first.
func (t *Tx) limitsOf(ownerIDs ...string) (limits []model.BudgetLimit, err error) {
	const named = "id IN (SELECT value FROM json_each(?2))"
	found, err := t.budgetsWhere(named, named, named, "ORDER BY b.position", model.Strings(ownerIDs))
	for _, b := range found {
		limits = append(limits, model.BudgetLimit{Budget: b, Gauge: b.USD, Unit: model.UnitUSD}, model.BudgetLimit{Budget: b, Gauge: b.Tokens, Unit: model.UnitTokens})
	}
	return limits, err
}

// tasksAbove returns the id of a task, if there is one, and of those whose budgets cover it.
func (t *Tx) tasksAbove(taskID string) ([]string, error) {
	return sqlite.Scalar[model.Strings](t, "SELECT ("+upwards+"SELECT json_group_array(id) FROM up CROSS JOIN tasks USING (id)) FROM tasks r WHERE r.id = ?", taskID)
}

// limitsOver returns the limits that are set on a company, an agent and a task, or above that.
func (t *Tx) limitsOver(companyID string, agentID *string, taskID string) ([]model.BudgetLimit, error) {
	above, err := t.tasksAbove(taskID)
	if err != nil {
		return nil, err
	}
	limits, err := t.limitsOf(append(above, companyID, model.OrZero(agentID))...)
	return slices.DeleteFunc(limits, func(l model.BudgetLimit) bool { return l.Limit == nil }), err
}

// spentOver returns the widest of limitsOver that is spent, or nil.
func (t *Tx) spentOver(companyID string, agentID *string, taskID string) (*model.BudgetLimit, error) {
	limits, err := t.limitsOver(companyID, agentID, taskID)
	return firstSpent(limits), err
}

// SpentLimit returns the limit of a company, an agent or a task that is spent, or nil.
func (t *Tx) SpentLimit(ownerID string) (*model.BudgetLimit, error) {
	limits, err := t.limitsOf(ownerID)
	return firstSpent(limits), err
}

func firstSpent(limits []model.BudgetLimit) *model.BudgetLimit {
	if i := slices.IndexFunc(limits, func(l model.BudgetLimit) bool { return l.State == model.BudgetSpent }); i >= 0 {
		return &limits[i]
	}
	return nil
}

// budgetWait says in a sentence which budget keeps an agent from a task.
func (t *Tx) budgetWait(task model.Task, agentID *string) (string, error) {
	l, err := t.spentOver(task.CompanyID, agentID, task.ID)
	if err != nil {
		return "", err
	}
	switch {
	case l == nil:
		return "A budget is spent.", nil
	case l.Scope == model.BudgetOfTask:
		return "The " + l.SpentInWords() + ". It starts once that is raised.", nil
	default:
		return "The " + l.SpentInWords() + ". It starts once that is raised, or next month.", nil
	}
}

// fillSpentBudget names the budget that has to be raised before a task that stands still can go on.
func fillSpentBudget(t *Tx, task *model.Task) error {
	reviewCutShort := task.Status == model.TaskInReview && task.OperationID == nil && model.OrZero(task.ReviewStatus) == model.ReviewIncomplete
	if task.Status != model.TaskBlocked && model.OrZero(task.Waiting).For != model.WaitBudget && !reviewCutShort {
		return nil
	}
	agentID := task.AssigneeAgentID
	if task.Status == model.TaskInReview {
		agentID = task.ReviewerAgentID
	}
	l, err := t.spentOver(task.CompanyID, agentID, task.ID)
	if err != nil || l == nil {
		return err
	}
	task.SpentBudget = &model.SpentBudget{OwnerID: l.OwnerID, BudgetDetails: l.Details(l.ProposedLimit())}
	return nil
}

// limitIn returns one unit of the budget of a company, or of one of its agents or tasks.
func (t *Tx) limitIn(companyID, ownerID string, unit model.Unit) (model.BudgetLimit, error) {
	limits, err := t.limitsOf(ownerID)
	if err != nil {
		return model.BudgetLimit{}, err
	}
	i := slices.IndexFunc(limits, func(l model.BudgetLimit) bool { return l.CompanyID == companyID && l.Unit == unit })
	if i < 0 {
		return model.BudgetLimit{}, model.Errorf(model.Invalid, "ownerId is %q, which is neither this company nor one of its agents or tasks.", ownerID)
	}
	return limits[i], nil
}
