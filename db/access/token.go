package access

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var tokens = db.NewTable[model.Token]("tokens", "token", "SELECT r.seq, r.id, r.name, r.scopes, r.created_at, r.updated_at FROM tokens r")

// CreateToken stores the hash of a secret.
func (s *Store) CreateToken(ctx context.Context, name, secret string, scopes []model.Scope) (model.Token, error) {
	if err := model.CheckName("name", &name); err != nil {
		return model.Token{}, err
	}
	if len(scopes) == 0 {
		return model.Token{}, model.ErrorAt("scopes", "must have at least one ticked.",
			model.Errorf(model.Invalid, "scopes is required: any of read, write, approve and admin."))
	}
	if len(scopes) > 1 && slices.Contains(scopes, model.ScopePhone) {
		return model.Token{}, model.Errorf(model.Invalid, "scopes: phone cannot be joined with another scope.")
	}
	for _, scope := range scopes {
		if err := model.CheckEnum("scopes", scope); err != nil {
			return model.Token{}, err
		}
	}
	return db.Writing(ctx, s.core, func(t *db.Tx) (model.Token, error) {
		return tokens.Save(t, "", sqlite.Columns{"name": name, "hash": model.HashToken(secret), "scopes": model.JSONList[model.Scope](scopes)}, "Token "+name, model.Event{})
	})
}

// Tokens lists the issued tokens, oldest first.
func (s *Store) Tokens(ctx context.Context, page model.Page) (model.List[model.Token], error) {
	return tokens.Page(ctx, s.core, sqlite.Filter{}, page)
}

// RemoveToken revokes a token.
func (s *Store) RemoveToken(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, tokens, id, func(t *db.Tx, token model.Token) error {
		return tokens.Remove(t, id, "Token "+token.Name, model.Event{})
	})
}

// Bearer returns who holds a secret, or fails with Unauthorized.
func (s *Store) Bearer(ctx context.Context, secret string) (model.Bearer, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Bearer, error) {
		token, err := tokens.Find(t, "r.hash = ?", model.HashToken(secret))
		if err != nil {
			return model.Bearer{}, err
		}
		if token != nil {
			return model.Bearer{Scopes: token.Scopes}, nil
		}
		run, err := db.Runs.Find(t, "r.token_hash = ?", model.HashToken(secret))
		if err != nil {
			return model.Bearer{}, err
		}
		if run == nil {
			return model.Bearer{}, model.Errorf(model.Unauthorized, "The token is unknown or revoked, or its run has ended.")
		}
		return model.Bearer{Run: run}, nil
	})
}
