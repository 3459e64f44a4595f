package db

import (
	"context"
	"strings"
)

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

// AgentID returns the id of the agent that an actor stands for, or "".
func (a Actor) AgentID() string {
	if id, ok := strings.CutPrefix(string(a), agentActorPrefix); ok {
		return id
	}
	return ""
}

// nameOf returns what an actor is called, or "" for an agent that has been removed.
func (t *tx) nameOf(actor Actor) (string, error) {
	if !strings.HasPrefix(string(actor), agentActorPrefix) {
		return string(actor), nil
	}
	return scalar[string](t, "SELECT name FROM agents WHERE id = ?", actor.AgentID())
}

func (run Run) actor() Actor { return AgentActor(orZero(run.AgentID)) }

type runKey struct{}

// WithRun attributes the changes made under the returned context to a run's agent.
func WithRun(ctx context.Context, run Run) context.Context {
	return context.WithValue(WithActor(ctx, run.actor()), runKey{}, run.ID)
}

// actingRun returns the run that makes this change, or nil if none does.
func (t *tx) actingRun() (*Run, error) {
	id, ok := t.ctx.Value(runKey{}).(string)
	if !ok {
		return nil, nil //nolint:nilnil // The person or the System acts.
	}
	run, err := t.speakingRun(id)
	if err != nil {
		return nil, err
	}
	return &run, nil
}

// speakingRun returns a run that has been neither stopped nor ended, and so may still set things going.
func (t *tx) speakingRun(id string) (Run, error) {
	run, err := runs.get(t, id)
	if err == nil && (!run.Live() || run.StopRequest != nil) {
		err = Errorf(Stale, "This run has been stopped or has ended, so it can no longer do that.")
	}
	return run, err
}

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

// Authorship says who made something.
type Authorship struct {
	Author     Actor  `json:"author"`
	AuthorName string `json:"authorName"`
}

// authorship returns that of the transaction's actor.
func (t *tx) authorship() (Authorship, error) {
	name, err := t.nameOf(t.actor)
	return Authorship{t.actor, name}, err
}

func (a Actor) isAgent() bool { return a.AgentID() != "" }
