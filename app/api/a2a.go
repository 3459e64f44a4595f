package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/agentco/agentco/app/a2a"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

func (a *api) a2aRoutes() {
	handle(a, route{"GET /contexts", "list-contexts", "List the A2A contexts, the one with the newest task first", readers, 0},
		func(ctx context.Context, in *struct {
			Paging
			CompanyID string `query:"companyId"`
			AgentID   string `query:"agentId"`
		}) (model.List[model.Conversation], error) {
			return a.A2ATasks.Conversations(ctx, in.CompanyID, in.AgentID, in.page())
		})
	handleEmpty(a, route{"DELETE /contexts/{id}", "remove-context", "Stop what is under way in an A2A context, and delete its tasks", writers, 0},
		func(ctx context.Context, _ *Ref) error { return a.RemoveContext(ctx, target(ctx)) })
}

// serveA2A adds the published agents, which the OpenAPI document does not describe.
func (a *api) serveA2A(mux *http.ServeMux) {
	on := func(pattern string, serve func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := serve(w, r); err != nil {
				writeProblem(w, a.problem(r.Context(), err))
			}
		})
	}
	on("GET "+a2a.Prefix+"{id}"+a2a.CardPath, a.serveCard)
	on("POST "+a2a.Prefix+"{id}", a.serveCall)
	on("POST "+a2a.Prefix+"{id}/{$}", a.serveCall)
	mux.Handle(a2a.Prefix, unrouted(mux, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writeProblem(w, problemOf(model.NotFound, fmt.Sprintf("A published agent takes a POST at %[1]s{agentId}, and has its card at %[1]s{agentId}%[2]s.", a2a.Prefix, a2a.CardPath)))
	})))
}

func (a *api) serveCard(w http.ResponseWriter, r *http.Request) error {
	agent, err := a.A2ATasks.PublishedAgent(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(a2a.Card(agent, addressOf(r, a.Settings.Get().PublicURL)))
	return nil
}

// serveCall lets in no run's token: an agent gives another work with its own tools, which count it as delegated.
func (a *api) serveCall(w http.ResponseWriter, r *http.Request) error {
	agentID, secret := r.PathValue("id"), secretOf(r)
	admit := func(ctx context.Context, scope model.Scope) (model.Bearer, error) {
		who, err := a.admit(ctx, secret, access{scope: scope})
		if err != nil {
			return model.Bearer{}, err
		}
		_, err = a.A2ATasks.PublishedAgent(ctx, agentID)
		return who.Bearer, err
	}
	if _, err := admit(r.Context(), model.ScopeRead); err != nil {
		return err
	}
	body, err := readWhole(r)
	if model.CodeOf(err) == model.TooLarge {
		return model.Errorf(model.TooLarge, "%v Put a large file in the agent's workspace instead.", err)
	}
	if err != nil {
		return err
	}
	scope := a2a.Scope(body)
	bearer, err := admit(r.Context(), scope)
	if err != nil {
		return err
	}
	if a2a.Streams(body) {
		err := a.streams.admit(r.Context(), nil)
		if model.CodeOf(err) == tooMany && a2a.RefuseSubscription(w, body, err.Error()) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	r = r.WithContext(db.WithActor(r.Context(), model.User))
	a2a.Call{
		Engine: a.Engine, AgentID: agentID, Bearer: bearer,
		Admit:   func(ctx context.Context) error { _, err := admit(ctx, scope); return err },
		Explain: func(ctx context.Context, err error) error { return a.problem(ctx, err) },
	}.Serve(w, r, body)
	return nil
}
