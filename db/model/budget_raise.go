package model

import (
	"encoding/json"
	"fmt"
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

func RaiseOf(a Approval) (details BudgetDetails) {
	_ = json.Unmarshal(a.Details, &details)
	return details
}

func RaiseTitle(d BudgetDetails) string {
	return fmt.Sprintf("Raise the %s to %s", BudgetLimit{Budget: Budget{Scope: d.Scope, Name: d.Name}}.Label(), d.Unit.Amount(d.Proposed))
}

// AmendRaise makes a budget's approval one of another amount.
func AmendRaise(a *Approval, amount float64) {
	details := RaiseOf(*a)
	details.Proposed = amount
	a.Title, a.Details = RaiseTitle(details), PayloadOf(details)
}

// BudgetRequest is an agent's request for a higher limit.
type BudgetRequest struct {
	Scope  BudgetScope `json:"scope" doc:"Its company's, its own, or of those that cover its task the one with the least left."`
	Unit   Unit        `json:"unit,omitempty" doc:"By default usd."`
	Amount float64     `json:"amount" doc:"The new limit, not what is added to it."`
	Reason string      `json:"reason" maxLength:"4000"`
}

// SpentBudget is a limit with nothing left. Proposed is a limit under which work could go on.
type SpentBudget struct {
	OwnerID string `json:"ownerId" doc:"The company, agent or task whose budget it is."`
	BudgetDetails
}

// BudgetRaise is the person's own raise of a limit.
type BudgetRaise struct {
	OwnerID string  `json:"ownerId" doc:"The company, agent or task whose budget it is."`
	Unit    Unit    `json:"unit"`
	Amount  float64 `json:"amount" doc:"The new limit, not what is added to it."`
}

// NewLimits are limits that the person is about to give a budget.
type NewLimits struct {
	OwnerID string   `json:"ownerId" doc:"The company, agent or task whose budget it is."`
	USD     *float64 `json:"usd,omitempty" doc:"When left out, it stays as it is."`
	Tokens  *float64 `json:"tokens,omitempty" doc:"Likewise."`
}

// BudgetEffect is what a new limit or price would do.
type BudgetEffect struct {
	Spent       Strings `json:"spent" doc:"A sentence for each budget that would become spent."`
	StoppedRuns int     `json:"stoppedRuns" doc:"How many live runs that would stop."`
}
