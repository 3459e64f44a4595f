package model

// CompanyStatus says whether a company's agents take work.
//
//agentco:enum
type CompanyStatus string

// The statuses of a company.
const (
	CompanyActive   CompanyStatus = "active"
	CompanyPaused   CompanyStatus = "paused"
	CompanyArchived CompanyStatus = "archived"
)

// CompanyFields are the fields of a company that can be set.
type CompanyFields struct {
	Name                string        `json:"name"`
	Description         string        `json:"description" text:"document"`
	Mission             string        `json:"mission" text:"document"`
	Status              CompanyStatus `json:"status" doc:"Only an active company starts runs."`
	BudgetMonthlyUSD    *float64      `json:"budgetMonthlyUsd" doc:"What all its agents may spend in a calendar month; null for no limit."`
	BudgetMonthlyTokens *int64        `json:"budgetMonthlyTokens" doc:"The same in input and output tokens."`
	AutoAccept          bool          `json:"autoAccept" doc:"Accept work whose review passed, unasked. That includes a task without criteria which adds nothing to subtasks that all passed theirs."`
	AutoSendBack        bool          `json:"autoSendBack" doc:"Send work whose review failed back to its agent, unasked."`
	MaxRounds           int           `json:"maxRounds" doc:"How often in a row a task goes back to its agent unasked, after a failed review or merge; by default 3."`
}

// Company owns agents, tasks and everything around them.
type Company struct {
	Record
	CompanyFields
	KeyPrefix      string `json:"keyPrefix" doc:"Starts the key of each of its tasks."`
	LastTaskNumber int64  `json:"-"`
}

const (
	defaultRounds = 3
	MostRounds    = 20
)

func NewCompany() Company {
	return Company{CompanyFields: CompanyFields{Status: CompanyActive, MaxRounds: defaultRounds}}
}
