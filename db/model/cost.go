package model

// Cost sums up some runs.
type Cost struct {
	Runs         int      `json:"runs"`
	InputTokens  int64    `json:"inputTokens"`
	OutputTokens int64    `json:"outputTokens"`
	CachedTokens int64    `json:"cachedTokens" doc:"A part of inputTokens."`
	CostUSD      *float64 `json:"costUsd" doc:"The sum of the costs that are known; null if none is."`
	Gaps
}

func (c *Cost) Add(more Cost) {
	c.Runs += more.Runs
	c.InputTokens += more.InputTokens
	c.OutputTokens += more.OutputTokens
	c.CachedTokens += more.CachedTokens
	c.EstimatedRuns += more.EstimatedRuns
	c.DearestRuns += more.DearestRuns
	c.UnpricedRuns += more.UnpricedRuns
	c.UnreportedRuns += more.UnreportedRuns
	if more.CostUSD != nil {
		c.CostUSD = new(OrZero(c.CostUSD) + *more.CostUSD)
	}
}

// CostGroup is the cost of one day, agent, project or model.
type CostGroup struct {
	ID          string `json:"id" doc:"The date, the id of the agent or project, or the model. It is empty for no project, and for a model that was not named."`
	Name        string `json:"name"`
	ConnectorID string `json:"connectorId,omitempty" doc:"For a model that was not named."`
	Cost
}

// Costs is a company's spend over some days.
type Costs struct {
	Total    Cost        `json:"total"`
	Days     []CostGroup `json:"days" doc:"Every day, oldest first. The other groups have the dearest first."`
	Agents   []CostGroup `json:"agents"`
	Projects []CostGroup `json:"projects"`
	Models   []CostGroup `json:"models"`
	Lines    []CostLine  `json:"-"`
}

// CostLine is what one agent spent on one project with one model on one day.
type CostLine struct {
	Date                   string
	AgentID, Agent         string
	ProjectID, Project     string
	ConnectorID, Connector string
	Model                  string
	Cost
}

// MaxCostDays is the longest range of Costs.
const MaxCostDays = 366
