// Package routine keeps what starts work with no person asking. A routine makes a task
// on a schedule or when its webhook is called, and each time is a firing. A heartbeat
// shows an agent its news. The clock for both is in app/engine/scheduler.
package routine

import "github.com/agentco/agentco/db"

// Store keeps routines and heartbeats.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
