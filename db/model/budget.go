package model

import (
	"math"

	"github.com/agentco/agentco/connectors"
)

// BudgetScope says whose budget it is.
//
//agentco:enum
type BudgetScope string

// The scopes. A company's and an agent's budget is for a calendar month in UTC, and a task's for good.
const (
	BudgetOfCompany BudgetScope = "company"
	BudgetOfAgent   BudgetScope = "agent"
	BudgetOfTask    BudgetScope = "task"
)

// BudgetState says how much of a limit is used.
//
//agentco:enum
type BudgetState string

// The states.
const (
	BudgetNone    BudgetState = "none"
	BudgetOK      BudgetState = "ok"
	BudgetWarning BudgetState = "warning"
	BudgetSpent   BudgetState = "spent"
)

const warningPercent = 80

// Gauge is a budget in one unit.
type Gauge struct {
	Limit   *float64    `json:"limit" doc:"Null for no limit."`
	Spent   float64     `json:"spent" doc:"What is known. See unpricedRuns and unreportedRuns for what it leaves out."`
	Percent *int        `json:"percent" doc:"Rounded down."`
	State   BudgetState `json:"state"`
}

// Gaps count the runs that keep a sum of dollars from being exact.
type Gaps struct {
	EstimatedRuns  int `json:"estimatedRuns" doc:"Their cost comes from the price table."`
	DearestRuns    int `json:"dearestRuns" doc:"A part of estimatedRuns. Their model has no price, so a dollar limit counted them at the dearest known rate. Setting a price corrects them."`
	UnpricedRuns   int `json:"unpricedRuns" doc:"They reported tokens and no cost, and have no price and no dollar limit. Their tokens are counted, and their dollars are not."`
	UnreportedRuns int `json:"unreportedRuns" doc:"Runs of an agent CLI that ended without reporting usage. Nothing of them is counted."`
}

// Budget is what a company, an agent or a task may spend, and has.
type Budget struct {
	Scope   BudgetScope `json:"scope"`
	OwnerID string      `json:"ownerId"`
	Name    string      `json:"name" doc:"For a task, its key."`
	Title   string      `json:"title" doc:"A task's title."`
	Period  string      `json:"period" doc:"The month in UTC, such as 2026-01. It is empty for a task, whose budget is for good."`
	USD     Gauge       `json:"usd" db:"usd"`
	Tokens  Gauge       `json:"tokens" db:"tokens"`
	Gaps
	CompanyID string `json:"-"`
	Order     int64  `json:"-" db:"position"`
}

func (b Budget) Position() int64 { return b.Order }

// Measure counts in millionths, as the SQL does.
func (g *Gauge) Measure() {
	if g.Limit == nil {
		g.State = BudgetNone
		return
	}
	spent, limit := math.Round(g.Spent*1e6), math.Round(*g.Limit*1e6)
	g.Percent = new(100)
	if limit > 0 {
		g.Percent = new(int(min(spent*100/limit, math.MaxInt32)))
	}
	switch {
	case spent >= limit:
		g.State = BudgetSpent
	case *g.Percent >= warningPercent:
		g.State = BudgetWarning
	default:
		g.State = BudgetOK
	}
}

// Allowance is what a run may spend before the nearest limit. Nil is no limit.
type Allowance struct {
	Tokens *int64
	USD    *float64
	// Prices is set under a dollar limit.
	Prices *connectors.Prices
	// Spent says in a sentence which budget has nothing left, if any.
	Spent string
}
