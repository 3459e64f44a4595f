// Package a2atask keeps the tasks that callers send to published agents over A2A.
// send.go turns a message into a task or an answer, task.go says where a task stands
// for its caller, and context.go handles the tasks of one conversation together.
package a2atask

import "github.com/agentco/agentco/db"

// Store keeps the tasks that came over A2A.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
