// Package library keeps what agents read besides their tasks: a company's documents
// and skills, a workspace's notes, and a task's attachments. run_inputs.go and
// delivered.go gather the files that one run gets.
package library

import "github.com/agentco/agentco/db"

// Store keeps documents, skills, notes and attachments.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
