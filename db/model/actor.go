package model

import "strings"

// Actor is who caused an event: "user", "system" or "agent:<id>". A comment can also be by "github:<login>".
type Actor string

// The actors that are not agents.
const (
	User   Actor = "user"
	System Actor = "system"
)

const AgentActorPrefix = "agent:"

// AgentActor returns the actor that stands for an agent.
func AgentActor(agentID string) Actor { return Actor(AgentActorPrefix + agentID) }

// AgentID returns the id of the agent that an actor stands for, or "".
func (a Actor) AgentID() string {
	if id, ok := strings.CutPrefix(string(a), AgentActorPrefix); ok {
		return id
	}
	return ""
}

func (run Run) Actor() Actor { return AgentActor(OrZero(run.AgentID)) }

// Authorship says who made something.
type Authorship struct {
	Author     Actor  `json:"author"`
	AuthorName string `json:"authorName"`
}

func (a Actor) IsAgent() bool { return a.AgentID() != "" }
