package model

import "github.com/agentco/agentco/connectors"

// Question is what an agent asks the person.
type Question struct {
	Question string   `json:"question" maxLength:"10000"`
	Options  []string `json:"options,omitempty" text:"line" maxItems:"10" doc:"Answers to choose from. The person can also write another."`
}

// Hire is an agent that another proposes.
type Hire struct {
	Name         string              `json:"name"`
	Reason       string              `json:"reason" text:"prose" doc:"Why the company needs it."`
	Role         string              `json:"role,omitempty"`
	Title        string              `json:"title,omitempty"`
	Capabilities string              `json:"capabilities,omitempty" text:"prose"`
	Instructions string              `json:"instructions,omitempty" text:"document"`
	ReportsTo    string              `json:"reportsTo,omitempty" doc:"By default the agent that proposes it."`
	ConnectorID  string              `json:"connectorId,omitempty" doc:"By default that agent's. It cannot be process."`
	Model        string              `json:"model,omitempty"`
	Autonomy     connectors.Autonomy `json:"autonomy,omitempty" doc:"By default, and at most, the widest that this agent or one of its reports has."`
}

// ResumeProposal is a manager's advice to let a blocked task go on.
type ResumeProposal struct {
	Reason          string `json:"reason" text:"prose" doc:"What will be different this time."`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty" doc:"Another agent, which starts from the handoff."`
}
