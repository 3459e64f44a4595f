package model

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Scope is a right that a token gives.
//
//agentco:enum
type Scope string

// The scopes. ScopeAdmin includes the others, and each includes ScopeRead.
// ScopePhone is a paired phone's, and stands alone: the API lists the routes that it opens.
const (
	ScopeRead    Scope = "read"
	ScopeWrite   Scope = "write"
	ScopeApprove Scope = "approve"
	ScopeAdmin   Scope = "admin"
	ScopePhone   Scope = "phone"
)

// Token is a bearer token that was issued. Its secret is not stored.
type Token struct {
	Record
	Name   string          `json:"name"`
	Scopes JSONList[Scope] `json:"scopes"`
}

// NewSecret returns the secret of a new token.
func NewSecret() string { return "agc_" + rand.Text() }

func HashToken(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Bearer is who holds a token.
type Bearer struct {
	Scopes []Scope
	// Run is set for the token of a live run, which has no scopes.
	Run *Run
}

// IsPhone reports whether the bearer is a paired phone.
func (b Bearer) IsPhone() bool { return slices.Contains(b.Scopes, ScopePhone) }

// Has reports whether the bearer has a scope.
func (b Bearer) Has(scope Scope) bool {
	return slices.Contains(b.Scopes, scope) || slices.Contains(b.Scopes, ScopeAdmin) || (scope == ScopeRead && len(b.Scopes) > 0)
}
