package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// ConnectorFields are the fields of a connector that can be set.
type ConnectorFields struct {
	model.ConnectorFields
	Env clis.Bindings `json:"env" text:"own" doc:"Variables to bind, by name; null removes one, and the others stay. They are kept as secrets are, and never returned."`
}

// NewConnectorFields are those of a further connector, such as for a second account.
type NewConnectorFields struct {
	ConnectorFields
	Kind string `json:"kind" doc:"The id of the built-in connector that it is like."`
}

func (a *api) connectorRoutes() {
	handle(a, route{"GET /connectors", "list-connectors", "List the connectors, each with the state of its CLI", readers, 0},
		func(ctx context.Context, in *Paging) (model.List[clis.View], error) {
			list, err := a.CLIs.List(ctx, in.page())
			for i, connector := range list.Items {
				list.Items[i] = shownConnector(ctx, connector)
			}
			return list, err
		})
	handle(a, route{"POST /connectors", "create-connector", "Add one connector", admins, http.StatusCreated},
		func(ctx context.Context, in *edit[NewConnectorFields]) (clis.View, error) {
			var given NewConnectorFields
			if err := in.Body.apply(&given); err != nil {
				return clis.View{}, err
			}
			return a.CLIs.Create(ctx, given.Kind, func(fields *model.ConnectorFields) error {
				*fields = given.ConnectorFields.ConnectorFields
				return nil
			}, given.Env)
		})
	handle(a, route{"GET /connectors/{id}", "get-connector", "Get one connector", readers, 0},
		func(ctx context.Context, _ *Ref) (clis.View, error) {
			connector, err := a.CLIs.Get(ctx, target(ctx))
			return shownConnector(ctx, connector), err
		})
	handle(a, route{"GET /connectors/{id}/models", "list-connector-models", "List the models that a connector's CLI offers, with their levels of effort", readers, 0},
		func(ctx context.Context, _ *Ref) (model.List[connectors.Model], error) {
			return a.CLIs.Models(ctx, target(ctx))
		})
	handle(a, route{"PATCH /connectors/{id}", "update-connector", "Change some fields of one connector", admins, 0},
		func(ctx context.Context, in *editOf[ConnectorFields]) (clis.View, error) {
			var given ConnectorFields
			if err := in.Body.decode(&given); err != nil {
				return clis.View{}, err
			}
			if err := model.CheckTexts(ConnectorFields{Env: given.Env}); err != nil {
				return clis.View{}, err
			}
			return a.CLIs.Update(ctx, target(ctx), (*changes[model.ConnectorFields])(&in.Body).apply, given.Env)
		})
	handleEmpty(a, route{"DELETE /connectors/{id}", "remove-connector", "Remove one connector that was added", admins, 0},
		func(ctx context.Context, _ *Ref) error { return a.CLIs.Remove(ctx, target(ctx)) })
	handle(a, route{"POST /connectors/{id}/check", "check-connector", "Look for a connector's CLI anew, and ask whether it is signed in", writers, 0},
		func(ctx context.Context, _ *Ref) (clis.View, error) {
			connector, err := a.CLIs.Check(ctx, target(ctx))
			return shownConnector(ctx, connector), err
		})
}
