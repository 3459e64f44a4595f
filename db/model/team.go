package model

// TeamFields are the fields of a team that can be set.
type TeamFields struct {
	Name           string  `json:"name"`
	Description    string  `json:"description" text:"prose"`
	ManagerAgentID *string `json:"managerAgentId"`
	AgentIDs       Strings `json:"agentIds" db:"agent_ids" stored:"apart" doc:"Its members, besides its manager."`
}

// Team is a named group of agents. It changes no reporting line.
type Team struct {
	Record
	TeamFields
	CompanyID string `json:"companyId"`
}
