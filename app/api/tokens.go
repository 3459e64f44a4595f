package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// TokenFields describe a token to be issued.
type TokenFields struct {
	Name   string        `json:"name"`
	Scopes []model.Scope `json:"scopes"`
}

// IssuedToken is a token with its secret, which is shown this once.
type IssuedToken struct {
	model.Token
	Secret string `json:"token"`
}

// Caller says what a token may do.
type Caller struct {
	Scopes []model.Scope `json:"scopes"`
}

func (a *api) tokenRoutes() {
	handle(a, route{"GET /tokens", "list-tokens", "List the tokens that were issued", admins, 0},
		func(ctx context.Context, in *Paging) (model.List[model.Token], error) {
			return a.Access.Tokens(ctx, in.page())
		})
	handle(a, route{"POST /tokens", "create-token", "Issue one token", admins, http.StatusCreated},
		func(ctx context.Context, in *struct{ Body TokenFields }) (IssuedToken, error) {
			return a.issue(ctx, in.Body)
		})
	handleEmpty(a, route{"DELETE /tokens/{id}", "remove-token", "Revoke one token", admins, 0},
		func(ctx context.Context, _ *Ref) error { return a.Access.RemoveToken(ctx, target(ctx)) })
	handle(a, route{"GET /caller", "get-caller", "Get the scopes of the token that asks", readers, 0},
		func(ctx context.Context, _ *struct{}) (Caller, error) { return Caller{callerOf(ctx).Scopes}, nil })
	a.pairingRoutes()
}

func (a *api) issue(ctx context.Context, fields TokenFields) (IssuedToken, error) {
	if callerOf(ctx).once != nil {
		return IssuedToken{}, model.Errorf(model.Invalid, "This route takes no Idempotency-Key, since the secret that it would repeat is not stored.")
	}
	secret := model.NewSecret()
	token, err := a.Access.CreateToken(ctx, fields.Name, secret, fields.Scopes)
	return IssuedToken{Token: token, Secret: secret}, err
}
