package db

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// BudgetDetails are the figures in a budget's approval, and in its events.
type BudgetDetails struct {
	Scope    BudgetScope `json:"scope"`
	Name     string      `json:"name"`
	Period   string      `json:"period"`
	Unit     Unit        `json:"unit"`
	Limit    float64     `json:"limit"`
	Spent    float64     `json:"spent"`
	Proposed float64     `json:"proposed,omitempty"`
}

func (l limit) details(proposed float64) BudgetDetails {
	return BudgetDetails{Scope: l.Scope, Name: l.Name, Period: l.Period, Unit: l.unit, Limit: *l.Limit, Spent: l.Spent, Proposed: proposed}
}

func raiseOf(a Approval) (details BudgetDetails) {
	_ = json.Unmarshal(a.Details, &details)
	return details
}

// proposal is half as much again as was spent, to two digits.
func (l limit) proposal() float64 {
	if l.Spent == 0 {
		return map[Unit]float64{UnitUSD: 10, UnitTokens: 1e6}[l.unit]
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(l.Spent*1.5, 'e', 1, 64), 64)
	if l.unit == UnitTokens {
		return min(math.Ceil(rounded), mostTokens)
	}
	return min(max(math.Round(rounded*100)/100, math.Floor(l.Spent*100+1)/100), mostUSD)
}

func (t *tx) askRaise(l limit, a Approval, proposed float64) (Approval, error) {
	a.SubjectID, a.HoldsTask, a.Details = l.OwnerID, false, PayloadOf(l.details(proposed))
	a.Title = raiseTitle(raiseOf(a))
	return t.ask(a)
}

func raiseTitle(d BudgetDetails) string {
	return fmt.Sprintf("Raise the %s to %s", limit{Budget: Budget{Scope: d.Scope, Name: d.Name}}.name(), d.Unit.Amount(d.Proposed))
}

// amendRaise makes a budget's approval one of another amount.
func amendRaise(a *Approval, amount float64) {
	details := raiseOf(*a)
	details.Proposed = amount
	a.Title, a.Details = raiseTitle(details), PayloadOf(details)
}

// keepAsking keeps one approval open for a spent limit until that is answered,
// and withdraws one that the figures have overtaken.
func (t *tx) keepAsking(l limit, pending []Approval, justSpent bool) (err error) {
	i := slices.IndexFunc(pending, func(a Approval) bool { return a.SubjectID == l.OwnerID && raiseOf(a).Unit == l.unit })
	if i < 0 && !justSpent {
		return nil
	}
	needed := l.Limit != nil
	if needed && l.Scope == BudgetOfTask {
		if needed, err = t.hasOpenWork(l.OwnerID); err != nil {
			return err
		}
	}
	if i >= 0 {
		a, asked := pending[i], raiseOf(pending[i])
		// An agent's request stands below the limit too. Agentco's own is about one limit that is spent.
		stands := a.RunID != nil || (l.State == BudgetSpent && asked.Limit == *l.Limit)
		if needed && stands && asked.Period == l.Period && asked.Proposed > max(*l.Limit, l.Spent) {
			return nil
		}
		if err := t.withdraw("r.id = ?", a.ID); err != nil {
			return err
		}
	}
	if !needed || l.State != BudgetSpent {
		return nil
	}
	_, err = t.askRaise(l, Approval{
		CompanyID: l.CompanyID, Kind: ApprovalBudget, TaskID: l.taskID(),
		Body: "It is spent: " + l.figures() + ". No run starts under it. Approving resumes the tasks that it stopped.",
	}, l.proposal())
	return err
}

// hasOpenWork reports whether a task, or one that its budget covers, is open.
func (t *tx) hasOpenWork(taskID string) (bool, error) {
	return scalar[bool](t, `WITH RECURSIVE down (id) AS (SELECT ?
			UNION SELECT k.id FROM down JOIN tasks k ON k.parent_id = down.id UNION SELECT k.id FROM down JOIN tasks k ON k.delegated_from = down.id)
		SELECT 1 FROM down CROSS JOIN tasks USING (id) WHERE status `+isOpen+` LIMIT 1`, taskID)
}

// BudgetRequest is an agent's request for a higher limit.
type BudgetRequest struct {
	Scope  BudgetScope `json:"scope" enum:"company,agent,task" doc:"Its company's, its own, or of those that cover its task the one with the least left."`
	Unit   Unit        `json:"unit,omitempty" enum:"usd,tokens" doc:"By default usd."`
	Amount float64     `json:"amount" doc:"The new limit, not what is added to it."`
	Reason string      `json:"reason" maxLength:"4000"`
}

// RequestRaise asks the person, for a live run, to raise a limit that it is under. It replaces an open approval of that limit.
func (s *Store) RequestRaise(ctx context.Context, runID string, request BudgetRequest) (Approval, error) {
	if request.Unit == "" {
		request.Unit = UnitUSD
	}
	if strings.TrimSpace(request.Reason) == "" {
		return Approval{}, Errorf(Invalid, "reason is required: say what the raise is for.")
	}
	return writingOnce(ctx, s, func(t *tx) (a Approval, err error) {
		run, err := runs.get(t, runID)
		if err == nil && (!run.Live() || run.AgentID == nil) {
			err = Errorf(Stale, "Only an agent's live run can ask for a raise.")
		}
		if err != nil {
			return a, err
		}
		limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.forTask())
		limits = slices.DeleteFunc(limits, func(l limit) bool { return l.Scope != request.Scope || l.unit != request.Unit })
		if err == nil && len(limits) == 0 {
			err = Errorf(Conflict, "This run is under no %s budget in %s, so there is nothing to raise.", request.Scope, request.Unit)
		}
		if err != nil {
			return a, err
		}
		l := slices.MinFunc(limits, func(a, b limit) int { return cmp.Compare(*a.Limit-a.Spent, *b.Limit-b.Spent) })
		a = askedBy(run, ApprovalBudget)
		a.Body = strings.TrimSpace(request.Reason) + "\n\nSpent so far: " + l.figures() + "."
		if err := t.checkRequestsOf(run); err != nil {
			return a, err
		}
		if err := l.checkRaise(request.Amount); err != nil {
			return a, err
		}
		if err := t.withdraw("r.company_id = ? AND r.kind = 'budget' AND r.subject_id = ? AND r.details ->> 'unit' = ?", l.CompanyID, l.OwnerID, l.unit); err != nil {
			return a, err
		}
		return t.askRaise(l, a, request.Amount)
	})
}

func (l limit) checkRaise(amount float64) error {
	if err := l.unit.check("amount", amount); err != nil || amount > max(*l.Limit, l.Spent) {
		return err
	}
	return Errorf(Invalid, "amount is %s, which is no raise: the %s stands at %s. Give a new limit above both.", l.unit.Amount(amount), l.name(), l.figures())
}

// settleRaise does what follows from the answer to a budget's approval.
func (t *tx) settleRaise(a Approval) error {
	if a.Status != ApprovalApproved {
		return nil
	}
	asked := raiseOf(a)
	limits, err := t.limitsOf(a.SubjectID)
	i := slices.IndexFunc(limits, func(l limit) bool { return l.unit == asked.Unit && l.Limit != nil })
	if err == nil && i < 0 {
		err = Errorf(Conflict, "%s has been removed, so there is no budget to raise. Deny this.", asked.Name)
	}
	if err != nil {
		return err
	}
	l := limits[i]
	if err := l.checkRaise(asked.Proposed); err != nil {
		return err
	}
	if err := t.setLimit(l, asked.Proposed); err != nil {
		return err
	}
	if err := t.budgetChanged(l.OwnerID); err != nil {
		return err
	}
	stopped, err := t.runsUnder(l, `r.reason = 'budget_spent' AND r.seq IN (SELECT (SELECT max(seq) FROM runs WHERE task_id = o.id AND kind <> 'reply')
		FROM tasks o WHERE o.status IN ('blocked', 'in_review') AND o.company_id = ?)`)
	for i := 0; err == nil && i < len(stopped); i++ {
		err = t.resumeAfterRaise(stopped[i])
	}
	return err
}

func (t *tx) setLimit(l limit, amount float64) (err error) {
	text, about := fmt.Sprintf("The %s was raised to %s", l.name(), l.unit.Amount(amount)), ofCompany(l.CompanyID)
	switch l.Scope {
	case BudgetOfCompany:
		_, err = companies.saveSaying(t, l.OwnerID, columns{"budget_monthly_" + string(l.unit): amount}, text, about)
	case BudgetOfAgent:
		_, err = agents.saveSaying(t, l.OwnerID, columns{"budget_monthly_" + string(l.unit): amount}, text, about)
	case BudgetOfTask:
		_, err = tasks.saveSaying(t, l.OwnerID, columns{"budget_" + string(l.unit): amount}, text, about)
	}
	return err
}
