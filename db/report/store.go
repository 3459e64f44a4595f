// Package report sums the records up for people: the status, costs, daily digests, the
// dashboard's numbers, metrics, search results and notices. It changes no record, and
// stores only the digests of days that are over, and when the person last looked.
package report

import "github.com/agentco/agentco/db"

// Store reads summaries of the records.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
