package model

import (
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
)

// ConnectorFields are the stored fields of a connector that can be set.
type ConnectorFields struct {
	Name    string `json:"name"`
	Command string `json:"command" text:"line" doc:"The absolute path of the CLI. When it is empty, the CLI is looked up on the login shell's PATH."`
	Model   string `json:"model" doc:"For agents that name no model."`
	Notes   string `json:"notes" text:"prose"`
	// WeeklyLimitPercent keeps a share of a subscription for the person.
	WeeklyLimitPercent *int64 `json:"weeklyLimitPercent" doc:"No run starts once this much of a weekly quota is used, from 1 to 100; null for no such limit."`
}

// Connector is one way to run one kind of CLI. Each kind has a built-in one
// whose id is the kind, and more can be added, such as for a second account.
type Connector struct {
	Record
	ConnectorFields
	Kind        string `json:"kind"`
	PausedUntil *Time  `json:"pausedUntil" format:"date-time" doc:"When its rate limit lifts."`
	RateLimits  int    `json:"-"`

	Trouble       Trouble `json:"-"`
	TroubleDetail string  `json:"-"`
	TroubleSince  *Time   `json:"troubleSince" format:"date-time" doc:"Since when its provider has been unavailable, or has refused its login."`
	ProbeAt       *Time   `json:"probeAt" format:"date-time" doc:"When one run tries it again."`
	ProbeRunID    *string `json:"-"`
	FailedProbes  int     `json:"-"`

	Quota         JSONList[connectors.QuotaWindow] `json:"quota" doc:"How much of its subscription was used at its last run, if its CLI says. A window that has been reset is left out."`
	ReservedUntil *Time                            `json:"reservedUntil" format:"date-time" doc:"Set while it is past weeklyLimitPercent: when that quota is reset."`
}

// Trouble is what keeps a connector's runs from reaching the model. It is "" while nothing does.
type Trouble string

// The troubles.
const (
	TroubleUnavailable Trouble = "unavailable"
	TroubleSignIn      Trouble = "auth_required"
)

// TakesCommand reports whether each of its agents brings its own program.
func (c Connector) TakesCommand() bool { return c.Kind == process.Kind || c.Kind == acp.Kind }
