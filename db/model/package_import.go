package model

import "github.com/agentco/agentco/connectors"

// Collision says what becomes of a part whose name a record has already.
//
//agentco:enum
type Collision string

// The choices on a collision.
const (
	CollisionSkip    Collision = "skip"
	CollisionRename  Collision = "rename"
	CollisionReplace Collision = "replace"
)

// Placement is what the person chooses for a package.
type Placement struct {
	CompanyID   string    `json:"companyId,omitempty" doc:"The company to add to. By default a new one, unless one has its name: that is a collision."`
	Name        string    `json:"name,omitempty" doc:"For the new company, in place of the package's name."`
	OnCollision Collision `json:"onCollision,omitempty" doc:"For what has the name of a record that is there; by default skip."`
	ConnectorID string    `json:"connectorId,omitempty" doc:"For the agents that name no CLI. By default the first that is ready, else claude_local."`
	LocalPath   string    `json:"localPath,omitempty" text:"line" doc:"The folder in which the new agents work."`
	ReportsTo   string    `json:"reportsTo,omitempty" doc:"The id of a manager for the agents that have none."`
	DryRun      bool      `json:"dryRun,omitempty" doc:"Check everything and answer as usual, but store nothing."`
}

// Arrived says what became of one part.
type Arrived struct {
	Kind   string `json:"kind" enum:"company,agent,team,skill,goal,project,task,routine,document"`
	Name   string `json:"name"`
	Action string `json:"action" enum:"add,skip,rename,replace"`
	As     string `json:"as,omitempty" doc:"Its name after a rename."`
	ID     string `json:"id,omitempty" doc:"A dry run gives it only for a record that is there already."`
	Detail string `json:"detail,omitempty" doc:"Such as an agent's connector and autonomy, or a routine's schedule."`
}

// PackageOutcome is what an import did, or would do.
type PackageOutcome struct {
	Company Arrived   `json:"company"`
	Items   []Arrived `json:"items"`
	// Hired are the agents that were added or replaced.
	Hired []HiredAgent `json:"-"`
}

// HiredAgent is what decides which tools an imported agent gets, with the file that it came from.
type HiredAgent struct {
	File, Name, ConnectorKind string
	Autonomy                  connectors.Autonomy
}
