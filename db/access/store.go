// Package access keeps who may do what: the tokens of the API, and the secrets that are
// bound to agents and connectors. It stores a token's hash and a secret's name, and
// never either's value.
package access

import "github.com/agentco/agentco/db"

// Store keeps tokens and the names of secrets.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
