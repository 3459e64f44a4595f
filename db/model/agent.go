package model

import (
	"time"

	"github.com/agentco/agentco/connectors"
)

// AgentStatus says whether an agent works or can take work.
//
//agentco:enum
type AgentStatus string

// The statuses of an agent.
const (
	AgentIdle    AgentStatus = "idle"
	AgentRunning AgentStatus = "running"
	AgentPaused  AgentStatus = "paused"
	// AgentPendingApproval is that of a proposed hire. Only the answer to its approval changes it.
	AgentPendingApproval AgentStatus = "pending_approval"
	AgentTerminated      AgentStatus = "terminated"
)

// AgentFields are the fields of an agent that can be set.
type AgentFields struct {
	Name                string              `json:"name"`
	Role                string              `json:"role"`
	Title               string              `json:"title"`
	ReportsTo           *string             `json:"reportsTo" doc:"The id of its manager."`
	Capabilities        string              `json:"capabilities" text:"prose"`
	Instructions        string              `json:"instructions" text:"document"`
	ConnectorID         string              `json:"connectorId" doc:"By default process if there is a command, else claude_local."`
	Command             Strings             `json:"command" text:"prose" doc:"A process or ACP agent's program and arguments. Setting it takes the admin scope."`
	Model               string              `json:"model" doc:"Empty for the connector's default."`
	Effort              string              `json:"effort" doc:"How hard its model thinks, as its CLI names that; empty for the default."`
	Concurrency         int64               `json:"concurrency" doc:"How many runs it has at once; by default 1. Tasks that share a folder still take turns."`
	FallbackConnectorID *string             `json:"fallbackConnectorId" doc:"Takes its runs while its own connector is rate limited, unavailable, signed out or past its weekly limit."`
	FallbackModel       string              `json:"fallbackModel" doc:"Empty for that connector's default."`
	BudgetMonthlyUSD    *float64            `json:"budgetMonthlyUsd" doc:"What it may spend in a calendar month; null for no limit."`
	BudgetMonthlyTokens *int64              `json:"budgetMonthlyTokens" doc:"The same in input and output tokens."`
	HeartbeatSeconds    *int64              `json:"heartbeatSeconds" doc:"How often it is shown what is new for it, if anything is; null for never."`
	WorkspaceID         *string             `json:"workspaceId"`
	Autonomy            connectors.Autonomy `json:"autonomy" doc:"By default sandboxed for an agent CLI. It is ask for a process or ACP agent, and on a computer that has no sandbox."`
	AutoResume          bool                `json:"autoResume" doc:"Resume a task unasked that was interrupted, at whatever step, or whose conversation the provider refused, at most three times in a row."`
	Published           bool                `json:"published" doc:"Serve it over A2A at /a2a/{id}, with a card that needs no token."`
	TimeLimitSeconds    int64               `json:"timeLimitSeconds" doc:"The longest that a run may take; by default 4 hours."`
	IdleLimitSeconds    int64               `json:"idleLimitSeconds" doc:"The longest that a run may be silent; by default 30 minutes."`
	SessionMaxRuns      *int64              `json:"sessionMaxRuns" doc:"Rotate a session after this many runs; null for the connector's default."`
	SessionMaxTokens    *int64              `json:"sessionMaxTokens"`
	SessionMaxAgeHours  *int64              `json:"sessionMaxAgeHours"`
	Status              AgentStatus         `json:"status" doc:"Can be set to idle, paused (no new run) or terminated (which also stops its runs)."`
}

// Agent is a member of a company: a CLI or program with a role.
type Agent struct {
	Record
	AgentFields
	CompanyID     string  `json:"companyId"`
	CurrentRunID  *string `json:"currentRunId" doc:"The oldest of its live runs."`
	CurrentTaskID *string `json:"currentTaskId" doc:"The task of that run."`
	LiveRunIDs    Strings `json:"liveRunIds" db:"live_run_ids" doc:"All its live runs, oldest first."`
}

const (
	DefaultConnector = "claude_local"
	defaultTimeLimit = 4 * time.Hour
	defaultIdleLimit = 30 * time.Minute
	maxConcurrency   = 64
	maxLimitSeconds  = 366 * 24 * 60 * 60
)

// NewAgent returns a blank one. It gets its autonomy when it is stored, since the default depends on its connector.
func NewAgent(companyID string) Agent {
	return Agent{CompanyID: companyID, AgentFields: AgentFields{
		Status: AgentIdle, Concurrency: 1,
		TimeLimitSeconds: int64(defaultTimeLimit.Seconds()), IdleLimitSeconds: int64(defaultIdleLimit.Seconds()),
	}}
}

func (a *Agent) CheckStatus(was AgentStatus) error {
	switch {
	case was != AgentPendingApproval:
		return CheckEnum("status", a.Status, AgentRunning, AgentPendingApproval)
	case a.Status != was:
		return Errorf(Conflict, "%s is a proposed hire. Approve or deny that in the inbox first.", a.Name)
	default:
		return nil
	}
}

func (a *Agent) CheckLimits() error {
	for _, limit := range []struct {
		field string
		value *int64
		most  int64
	}{
		{"timeLimitSeconds", &a.TimeLimitSeconds, maxLimitSeconds},
		{"idleLimitSeconds", &a.IdleLimitSeconds, maxLimitSeconds},
		{"concurrency", &a.Concurrency, maxConcurrency},
		{"heartbeatSeconds", a.HeartbeatSeconds, maxLimitSeconds},
		{"sessionMaxRuns", a.SessionMaxRuns, 1e6},
		{"sessionMaxTokens", a.SessionMaxTokens, 1e12},
		{"sessionMaxAgeHours", a.SessionMaxAgeHours, 1e6},
	} {
		if limit.value != nil && (*limit.value < 1 || *limit.value > limit.most) {
			return RangeError(limit.field, *limit.value, 1, float64(limit.most))
		}
	}
	return nil
}
