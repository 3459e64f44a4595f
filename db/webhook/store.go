// Package webhook keeps the addresses that are told of notices, and the queue of
// deliveries to each. Sending them is the job of app/engine/webhooks.
package webhook

import "github.com/agentco/agentco/db"

// Store keeps webhooks and their deliveries.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
