package db

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// nameOf returns what an actor is called, or "" for an agent that has been removed.
func (t *Tx) nameOf(actor model.Actor) (string, error) {
	if login, onGitHub := strings.CutPrefix(string(actor), model.GitHubActorPrefix); onGitHub {
		return login, nil
	}
	if !strings.HasPrefix(string(actor), model.AgentActorPrefix) {
		return string(actor), nil
	}
	return sqlite.Scalar[string](t, "SELECT name FROM agents WHERE id = ?", actor.AgentID())
}

type runKey struct{}

// WithRun attributes the changes made under the returned context to a run's agent.
func WithRun(ctx context.Context, run model.Run) context.Context {
	return context.WithValue(WithActor(ctx, run.Actor()), runKey{}, run.ID)
}

// actingRun returns the run that makes this change, or nil if none does.
func (t *Tx) actingRun() (*model.Run, error) {
	id, ok := t.Context().Value(runKey{}).(string)
	if !ok {
		return nil, nil //nolint:nilnil // The person or the System acts.
	}
	run, err := t.activeRun(id)
	if err != nil {
		return nil, err
	}
	return &run, nil
}

// activeRun returns a run that has been neither stopped nor ended, and so may still set things going.
func (t *Tx) activeRun(id string) (model.Run, error) {
	run, err := Runs.Get(t, id)
	if err != nil {
		return run, err
	}
	if !run.Live() || run.StopRequest != nil {
		return run, model.Errorf(model.Stale, "This run has been stopped or has ended, so it can no longer do that.")
	}
	return run, nil
}

type actorKey struct{}

// WithActor attributes the changes made under the returned context to actor.
// Without it they are the System's.
func WithActor(ctx context.Context, actor model.Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

func actorOf(ctx context.Context) model.Actor {
	if actor, ok := ctx.Value(actorKey{}).(model.Actor); ok {
		return actor
	}
	return model.System
}

// Authorship returns that of the transaction's actor.
func (t *Tx) Authorship() (model.Authorship, error) {
	name, err := t.nameOf(t.Actor)
	return model.Authorship{Author: t.Actor, AuthorName: name}, err
}
