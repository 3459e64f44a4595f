package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// BudgetLimit is one unit of a budget.
type BudgetLimit struct {
	Budget
	Gauge
	Unit Unit
}

// LimitsDollars reports whether it is a limit in dollars that is set.
func (l BudgetLimit) LimitsDollars() bool { return l.Unit == UnitUSD && l.Limit != nil }

func (l BudgetLimit) Label() string {
	if l.Scope == BudgetOfTask {
		return "budget of " + l.Name
	}
	return "monthly budget of " + string(l.Scope) + " " + l.Name
}

func (l BudgetLimit) FiguresInWords() string {
	return strings.TrimSuffix(l.Unit.Amount(l.Spent), " tokens") + " of " + l.Unit.Amount(*l.Limit)
}

func (l BudgetLimit) SpentInWords() string {
	return l.Label() + " is spent (" + l.FiguresInWords() + ")"
}

func (l BudgetLimit) TaskID() *string {
	if l.Scope != BudgetOfTask {
		return nil
	}
	return &l.OwnerID
}

// WhyStopped names the budget that ends a run, and the way out.
func (l BudgetLimit) WhyStopped(run Run) string {
	why := fmt.Sprintf("%s was stopped because the %s.", run.AgentName, l.SpentInWords())
	if run.Step == StepReply {
		return why
	}
	return why + " Resume " + run.TaskKey + " when that budget has room again."
}

func (l BudgetLimit) Details(proposed float64) BudgetDetails {
	return BudgetDetails{Scope: l.Scope, Name: l.Name, Period: l.Period, Unit: l.Unit, Limit: *l.Limit, Spent: l.Spent, Proposed: proposed}
}

// ProposedLimit is 1.5 times the spend, rounded to two significant digits.
func (l BudgetLimit) ProposedLimit() float64 {
	if l.Spent == 0 {
		return map[Unit]float64{UnitUSD: 10, UnitTokens: 1e6}[l.Unit]
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(l.Spent*1.5, 'e', 1, 64), 64)
	if l.Unit == UnitTokens {
		return min(math.Ceil(rounded), mostTokens)
	}
	return min(max(math.Round(rounded*100)/100, math.Floor(l.Spent*100+1)/100), mostUSD)
}

func (l BudgetLimit) CheckRaise(amount float64) error {
	if err := l.Unit.Check("amount", amount); err != nil || amount > max(*l.Limit, l.Spent) {
		return err
	}
	return FieldErrorf("amount", "is %s, which is no raise: the %s stands at %s. Give a new limit above both.", l.Unit.Amount(amount), l.Label(), l.FiguresInWords())
}
