package db

import "context"

// Actor is who caused an event: "user", "system" or "agent:<id>".
type Actor string

// The actors that are not agents.
const (
	User   Actor = "user"
	System Actor = "system"
)

const agentActorPrefix = "agent:"

// AgentActor returns the actor that stands for an agent.
func AgentActor(agentID string) Actor { return Actor(agentActorPrefix + agentID) }

type actorKey struct{}

// WithActor attributes the changes made under the returned context to actor.
// Without it they are the System's.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

func actorOf(ctx context.Context) Actor {
	if actor, ok := ctx.Value(actorKey{}).(Actor); ok {
		return actor
	}
	return System
}
