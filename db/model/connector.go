package model

import (
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
)

// ConnectorFields are the stored fields of a connector that can be set.
type ConnectorFields struct {
	Name    string `json:"name"`
	Command string `json:"command" doc:"The absolute path of the CLI. When it is empty, the CLI is looked up on the login shell's PATH."`
	Model   string `json:"model" doc:"For agents that name no model."`
	Notes   string `json:"notes"`
}

// Connector is one way to run one kind of CLI. Each kind has a built-in one
// whose id is the kind, and more can be added, such as for a second account.
type Connector struct {
	Record
	ConnectorFields
	Kind        string `json:"kind"`
	PausedUntil *Time  `json:"pausedUntil" format:"date-time" doc:"When its rate limit lifts."`
	RateLimits  int    `json:"-"`
}

// TakesCommand reports whether each of its agents brings its own program.
func (c Connector) TakesCommand() bool { return c.Kind == process.Kind || c.Kind == acp.Kind }
