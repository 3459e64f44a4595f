package db

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Scope is a right that a token gives.
type Scope = string

// The scopes. ScopeAdmin includes the others, and each includes ScopeRead.
const (
	ScopeRead    Scope = "read"
	ScopeWrite   Scope = "write"
	ScopeApprove Scope = "approve"
	ScopeAdmin   Scope = "admin"
)

// Token is a bearer token that was issued. Its secret is not stored.
type Token struct {
	Record
	Name   string  `json:"name"`
	Scopes Strings `json:"scopes"`
}

var tokens = table[Token]{name: "tokens", noun: "token", query: "SELECT r.seq, r.id, r.name, r.scopes, r.created_at, r.updated_at FROM tokens r"}

// NewSecret returns the secret of a new token.
func NewSecret() string { return "agc_" + rand.Text() }

func hashToken(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// CreateToken stores the hash of a secret.
func (s *Store) CreateToken(ctx context.Context, name, secret string, scopes []Scope) (Token, error) {
	if err := checkName("name", &name); err != nil {
		return Token{}, err
	}
	if len(scopes) == 0 {
		return Token{}, Errorf(Invalid, "scopes is required: any of read, write, approve and admin.")
	}
	for _, scope := range scopes {
		if err := checkOneOf("scopes", scope, ScopeRead, ScopeWrite, ScopeApprove, ScopeAdmin); err != nil {
			return Token{}, err
		}
	}
	return writing(ctx, s, func(t *tx) (Token, error) {
		return tokens.save(t, "", columns{"name": name, "hash": hashToken(secret), "scopes": Strings(scopes)}, "Token "+name, Event{})
	})
}

// Tokens lists the issued tokens, oldest first.
func (s *Store) Tokens(ctx context.Context, page Page) (List[Token], error) {
	return tokens.page(ctx, s, filter{}, page)
}

// RemoveToken revokes a token.
func (s *Store) RemoveToken(ctx context.Context, id string) error {
	return removing(ctx, s, tokens, id, func(t *tx, token Token) error { return tokens.remove(t, id, "Token "+token.Name, Event{}) })
}

// Bearer is who holds a token.
type Bearer struct {
	Scopes []Scope
	// Run is set for the token of a live run, which has no scopes.
	Run *Run
}

// Has reports whether the bearer has a scope.
func (b Bearer) Has(scope Scope) bool {
	return slices.Contains(b.Scopes, scope) || slices.Contains(b.Scopes, ScopeAdmin) || (scope == ScopeRead && len(b.Scopes) > 0)
}

// Bearer returns who holds a secret, or fails with Unauthorized.
func (s *Store) Bearer(ctx context.Context, secret string) (Bearer, error) {
	return reading(ctx, s, func(t *tx) (Bearer, error) {
		token, err := tokens.find(t, "r.hash = ?", hashToken(secret))
		if token != nil || err != nil {
			return Bearer{Scopes: orZero(token).Scopes}, err
		}
		run, err := runs.find(t, "r.token_hash = ?", hashToken(secret))
		if run == nil && err == nil {
			err = Errorf(Unauthorized, "The token is unknown or revoked, or its run has ended.")
		}
		return Bearer{Run: run}, err
	})
}
