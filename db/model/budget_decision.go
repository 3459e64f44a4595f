package model

import (
	"fmt"
	"math"
)

// BudgetFacts is how one limit stands after a change of what it allows or of what was spent.
type BudgetFacts struct {
	Limit BudgetLimit
	// Announced is set if its warning, or that it is spent, has been announced already.
	Announced bool
	// Asked is the pending approval of its raise, or nil.
	Asked *Approval
	// WorkClosed is set for a task's budget once nothing that it covers is open.
	WorkClosed bool
}

// BudgetOutcome is what follows from BudgetFacts, in this order.
type BudgetOutcome struct {
	// Announce is the state to tell of: BudgetWarning, BudgetSpent, or "" for none.
	Announce BudgetState
	// Withdraw takes the pending approval back, and AskRaise makes a new one.
	Withdraw, AskRaise bool
	StopRuns           bool
}

// DecideBudget announces each state once, and stops the runs under a limit when it becomes spent. From then
// it keeps one approval open until that is answered, and replaces one that the figures have overtaken.
func DecideBudget(f BudgetFacts) BudgetOutcome {
	var outcome BudgetOutcome
	state := f.Limit.State
	if !f.Announced && (state == BudgetWarning || state == BudgetSpent) {
		outcome.Announce = state
	}
	justSpent := outcome.Announce == BudgetSpent
	outcome.StopRuns = justSpent
	outcome.Withdraw = f.Asked != nil && !f.requestStands()
	outcome.AskRaise = state == BudgetSpent && !f.WorkClosed && (outcome.Withdraw || justSpent && f.Asked == nil)
	return outcome
}

// requestStands reports whether the pending approval still asks for a raise that is of use.
func (f BudgetFacts) requestStands() bool {
	l, asked := f.Limit, RaiseOf(*f.Asked)
	if l.Limit == nil || f.WorkClosed || asked.Period != l.Period || asked.Proposed <= max(*l.Limit, l.Spent) {
		return false
	}
	// An agent may ask before the limit is reached. Agentco's own request is about one limit that is spent.
	byAgent := f.Asked.RunID != nil
	return byAgent || l.State == BudgetSpent && asked.Limit == *l.Limit
}

// AllowanceUnder returns what is left under the nearest of some limits that are set, in each unit.
func AllowanceUnder(limits []BudgetLimit) Allowance {
	var a Allowance
	for _, l := range limits {
		left := math.Round((*l.Limit-l.Spent)*1e6) / 1e6
		switch {
		case l.State == BudgetSpent:
			a.Spent = fmt.Sprintf("The %s.", l.SpentInWords())
			return a
		case l.Unit == UnitUSD && (a.USD == nil || left < *a.USD):
			a.USD = &left
		case l.Unit == UnitTokens && (a.Tokens == nil || int64(left) < *a.Tokens):
			a.Tokens = new(int64(left))
		}
	}
	return a
}
