package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
)

// SecretValue is written, and never returned.
type SecretValue struct {
	Value string `json:"value" text:"own" doc:"At most 64 KB. It is never returned."`
}

// NewSecret is a value with its name.
type NewSecret struct {
	Name string `json:"name"`
	SecretValue
}

// SecretRef is a path with a secret's name.
type SecretRef struct {
	Name string `path:"name"`
}

// BindingChanges change which secrets an agent or a connector gets.
type BindingChanges struct {
	Variables map[string]*string `json:"variables" doc:"The name of a secret for each variable; null unbinds one, and the others stay."`
}

// Bindings are the secrets of an agent or a connector.
type Bindings struct {
	Bindings []model.Binding `json:"bindings"`
}

type secretEdit struct {
	SecretRef
	Body SecretValue
}

func (a *api) secretRoutes() {
	handle(a, route{"GET /secrets", "list-secrets", "List the secrets' names, each with what it is bound to", readers, 0},
		func(ctx context.Context, in *Paging) (model.List[clis.Secret], error) {
			return a.CLIs.Secrets(ctx, in.page())
		})
	handle(a, route{"POST /secrets", "create-secret", "Add one secret", admins, http.StatusCreated},
		func(ctx context.Context, in *struct{ Body NewSecret }) (clis.Secret, error) {
			if callerOf(ctx).once != nil {
				return clis.Secret{}, model.Errorf(model.Invalid, "This route takes no Idempotency-Key, since nothing is stored by which to know the value again.")
			}
			return a.CLIs.CreateSecret(ctx, in.Body.Name, in.Body.Value)
		})
	handle(a, route{"PATCH /secrets/{name}", "update-secret", "Replace the value of one secret", admins, 0},
		func(ctx context.Context, in *secretEdit) (clis.Secret, error) {
			return a.CLIs.ReplaceSecret(ctx, in.Name, in.Body.Value)
		})
	handleEmpty(a, route{"DELETE /secrets/{name}", "remove-secret", "Remove one secret that is not bound", admins, 0},
		func(ctx context.Context, in *SecretRef) error { return a.CLIs.RemoveSecret(ctx, in.Name) })
	handle(a, route{"GET /secret-storage", "get-secret-storage", "Say whether secrets are kept in the keychain", readers, 0},
		func(context.Context, *struct{}) (secrets.Storage, error) { return a.CLIs.Storage() })
	a.bindingRoute("agent", func(id string) model.Holder { return model.Holder{AgentID: id} })
	a.bindingRoute("connector", func(id string) model.Holder { return model.Holder{ConnectorID: id} })
}

func (a *api) bindingRoute(noun string, holder func(id string) model.Holder) {
	handle(a, route{"PATCH /" + noun + "s/{id}/secrets", "bind-" + noun + "-secrets", "Bind secrets to one " + noun + ", or unbind them", admins, 0},
		func(ctx context.Context, in *editOf[BindingChanges]) (Bindings, error) {
			var given BindingChanges
			if err := in.Body.apply(&given); err != nil {
				return Bindings{}, err
			}
			bindings, err := a.Access.BindSecrets(ctx, holder(target(ctx)), given.Variables)
			return Bindings{bindings}, err
		})
}

// SecretsConsent is how the person lets work with secrets in it be merged or pushed.
type SecretsConsent struct {
	AllowSecrets bool `query:"allowSecrets" doc:"Go on although the work has the secrets that its diff names. This also takes the approve scope."`
}

func (c SecretsConsent) checkScope(ctx context.Context) error {
	if c.AllowSecrets && callerOf(ctx).IsPhone() {
		return notOnAPhone("merge or push work that has a secret in it")
	}
	if c.AllowSecrets && !callerOf(ctx).Has(model.ScopeApprove) {
		return model.ErrorAt("allowSecrets", "takes a token with the approve scope.",
			model.Errorf(model.Forbidden, "allowSecrets takes a token with the approve scope."))
	}
	return nil
}
