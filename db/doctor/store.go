// Package doctor finds what is wrong in a database, and repairs what it safely can:
// damage to the file, search indexes that do not match their tables, and records
// that break the rules of the state machine.
package doctor

import "github.com/agentco/agentco/db"

// Store checks and repairs the records.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
