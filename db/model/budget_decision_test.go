package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func limitOf(unit model.Unit, spent, limit float64) model.BudgetLimit {
	l := model.BudgetLimit{Unit: unit, Gauge: model.Gauge{Spent: spent, Limit: &limit}}
	l.Scope, l.Name, l.Period = model.BudgetOfAgent, "Ada", "2027-01"
	l.Measure()
	return l
}

func TestABudgetAnnouncesOnceStopsOnceAndKeepsOneRequestOpen(t *testing.T) {
	dollars := func(spent, limit float64) model.BudgetLimit { return limitOf(model.UnitUSD, spent, limit) }
	own := &model.Approval{Details: model.PayloadOf(dollars(10, 10).Details(15))}
	byAgent := &model.Approval{Details: own.Details, RunID: new("run")}
	nextMonth := dollars(0, 10)
	nextMonth.Period = "2027-02"
	type outcome = model.BudgetOutcome
	for name, c := range map[string]struct {
		facts model.BudgetFacts
		want  outcome
	}{
		"no limit":               {model.BudgetFacts{}, outcome{}},
		"below the warning":      {model.BudgetFacts{Limit: dollars(7.99, 10)}, outcome{}},
		"at the warning":         {model.BudgetFacts{Limit: dollars(8, 10)}, outcome{Announce: model.BudgetWarning}},
		"warned before":          {model.BudgetFacts{Limit: dollars(9.99, 10), Announced: true}, outcome{}},
		"just spent":             {model.BudgetFacts{Limit: dollars(10, 10)}, outcome{Announce: model.BudgetSpent, AskRaise: true, StopRuns: true}},
		"spent by finished work": {model.BudgetFacts{Limit: dollars(10, 10), WorkClosed: true}, outcome{Announce: model.BudgetSpent, StopRuns: true}},
		"spent, agent has asked": {model.BudgetFacts{Limit: dollars(10, 10), Asked: byAgent}, outcome{Announce: model.BudgetSpent, StopRuns: true}},
		"asked and waiting":      {model.BudgetFacts{Limit: dollars(14, 10), Announced: true, Asked: own}, outcome{}},
		"asked and denied":       {model.BudgetFacts{Limit: dollars(14, 10), Announced: true}, outcome{}},
		"the spend overtook it":  {model.BudgetFacts{Limit: dollars(15, 10), Announced: true, Asked: own}, outcome{Withdraw: true, AskRaise: true}},
		"raised by hand":         {model.BudgetFacts{Limit: dollars(10, 14), Asked: own}, outcome{Withdraw: true}},
		"an agent asks early":    {model.BudgetFacts{Limit: dollars(1, 10), Asked: byAgent}, outcome{}},
		"the limit was removed":  {model.BudgetFacts{Asked: byAgent}, outcome{Withdraw: true}},
		"the month has turned":   {model.BudgetFacts{Limit: nextMonth, Asked: byAgent}, outcome{Withdraw: true}},
		"the work was closed":    {model.BudgetFacts{Limit: dollars(10, 10), Announced: true, Asked: own, WorkClosed: true}, outcome{Withdraw: true}},
	} {
		assert.Equal(t, c.want, model.DecideBudget(c.facts), name)
	}
}

func TestARunIsAllowedWhatTheNearestLimitHasLeft(t *testing.T) {
	limits := []model.BudgetLimit{limitOf(model.UnitUSD, 1, 10), limitOf(model.UnitTokens, 100, 500), limitOf(model.UnitUSD, 0.1, 0.3)}
	assert.Equal(t, model.Allowance{USD: new(0.2), Tokens: new(int64(400))}, model.AllowanceUnder(limits))
	assert.Equal(t, "The monthly budget of agent Ada is spent ($2.00 of $2.00).", model.AllowanceUnder(append(limits, limitOf(model.UnitUSD, 2, 2))).Spent)
	assert.Equal(t, model.Allowance{}, model.AllowanceUnder(nil))
}

func TestTheProposedLimitIsARoundNumberAboveTheSpend(t *testing.T) {
	for spent, want := range map[float64]float64{0: 10, 0.001: 0.01, 10: 15, 123.45: 190} {
		assert.Equal(t, want, limitOf(model.UnitUSD, spent, 0).ProposedLimit(), "%v", spent)
	}
}
