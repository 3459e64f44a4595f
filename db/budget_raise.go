package db

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (t *Tx) askRaise(l model.BudgetLimit, a model.Approval, proposed float64) (model.Approval, error) {
	a.SubjectID, a.HoldsTask, a.Details = l.OwnerID, false, model.PayloadOf(l.Details(proposed))
	a.Title = model.RaiseTitle(model.RaiseOf(a))
	return t.requestApproval(a)
}

// hasOpenWork reports whether a task, or one that its budget covers, is open.
func (t *Tx) hasOpenWork(taskID string) (bool, error) {
	return sqlite.Scalar[bool](t, `WITH RECURSIVE down (id) AS (SELECT ?
			UNION SELECT k.id FROM down JOIN tasks k ON k.parent_id = down.id UNION SELECT k.id FROM down JOIN tasks k ON k.delegated_from = down.id)
		SELECT 1 FROM down CROSS JOIN tasks USING (id) WHERE status `+IsOpen+` LIMIT 1`, taskID)
}

// RequestRaise asks the person, for a live run, to raise a limit that it is under. It replaces an open approval of that limit.
func (s *Store) RequestRaise(ctx context.Context, runID string, request model.BudgetRequest) (model.Approval, error) {
	if request.Unit == "" {
		request.Unit = model.UnitUSD
	}
	if strings.TrimSpace(request.Reason) == "" {
		return model.Approval{}, model.Errorf(model.Invalid, "reason is required: say what the raise is for.")
	}
	return WritingOnce(ctx, s, func(t *Tx) (a model.Approval, err error) {
		run, err := Runs.Get(t, runID)
		if err != nil {
			return a, err
		}
		if !run.Live() || run.AgentID == nil {
			return a, model.Errorf(model.Stale, "Only an agent's live run can ask for a raise.")
		}
		limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.ForTask())
		if err != nil {
			return a, err
		}
		limits = slices.DeleteFunc(limits, func(l model.BudgetLimit) bool { return l.Scope != request.Scope || l.Unit != request.Unit })
		if len(limits) == 0 {
			return a, model.Errorf(model.Conflict, "This run is under no %s budget in %s, so there is nothing to raise.", request.Scope, request.Unit)
		}
		l := slices.MinFunc(limits, func(a, b model.BudgetLimit) int { return cmp.Compare(*a.Limit-a.Spent, *b.Limit-b.Spent) })
		a = model.AskedBy(run, model.ApprovalBudget)
		a.Body = strings.TrimSpace(request.Reason) + "\n\nSpent so far: " + l.FiguresInWords() + "."
		if err := t.checkRequestsOf(run); err != nil {
			return a, err
		}
		if err := l.CheckRaise(request.Amount); err != nil {
			return a, err
		}
		if err := t.withdrawApprovals("r.company_id = ? AND r.kind = 'budget' AND r.subject_id = ? AND r.details ->> 'unit' = ?", l.CompanyID, l.OwnerID, l.Unit); err != nil {
			return a, err
		}
		return t.askRaise(l, a, request.Amount)
	})
}

// applyRaiseAnswer does what follows from the answer to a budget's approval.
func (t *Tx) applyRaiseAnswer(a model.Approval) error {
	if a.Status != model.ApprovalApproved {
		return nil
	}
	asked := model.RaiseOf(a)
	limits, err := t.limitsOf(a.SubjectID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(limits, func(l model.BudgetLimit) bool { return l.Unit == asked.Unit && l.Limit != nil })
	if i < 0 {
		return model.Errorf(model.Conflict, "%s has been removed, so there is no budget to raise. Deny this.", asked.Name)
	}
	return t.raise(limits[i], asked.Proposed)
}

// RaiseBudget does what approving a raise does, with no approval: also after one was denied.
func (s *Store) RaiseBudget(ctx context.Context, companyID string, raise model.BudgetRaise) (model.Budget, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Budget, error) {
		l, err := t.limitIn(companyID, raise.OwnerID, raise.Unit)
		if err != nil {
			return model.Budget{}, err
		}
		if l.Limit == nil {
			return model.Budget{}, model.Errorf(model.Conflict, "The %s has no such limit, so there is nothing to raise.", l.Label())
		}
		if err := t.raise(l, raise.Amount); err != nil {
			return model.Budget{}, err
		}
		l, err = t.limitIn(companyID, raise.OwnerID, raise.Unit)
		return l.Budget, err
	})
}

// raise gives a limit that is set a higher amount, and resumes the tasks that it has stopped.
func (t *Tx) raise(l model.BudgetLimit, amount float64) error {
	if err := l.CheckRaise(amount); err != nil {
		return err
	}
	if err := t.setLimit(l, amount); err != nil {
		return err
	}
	if err := t.budgetChanged(l.OwnerID); err != nil {
		return err
	}
	stopped, err := t.runsUnder(l, `r.reason = 'budget_spent' AND r.seq IN (SELECT (SELECT max(seq) FROM runs WHERE task_id = o.id AND kind <> 'reply')
		FROM tasks o WHERE o.status IN ('blocked', 'in_review') AND o.company_id = ?)`)
	if err != nil {
		return err
	}
	for _, run := range stopped {
		if err := t.resumeAfterRaise(run); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) setLimit(l model.BudgetLimit, amount float64) (err error) {
	text, about := fmt.Sprintf("The %s was raised to %s", l.Label(), l.Unit.Amount(amount)), model.OfCompany(l.CompanyID)
	switch l.Scope {
	case model.BudgetOfCompany:
		_, err = Companies.SaveSaying(t, l.OwnerID, sqlite.Columns{"budget_monthly_" + string(l.Unit): amount}, text, about)
	case model.BudgetOfAgent:
		_, err = Agents.SaveSaying(t, l.OwnerID, sqlite.Columns{"budget_monthly_" + string(l.Unit): amount}, text, about)
	case model.BudgetOfTask:
		_, err = Tasks.SaveSaying(t, l.OwnerID, sqlite.Columns{"budget_" + string(l.Unit): amount}, text, about)
	}
	return err
}
