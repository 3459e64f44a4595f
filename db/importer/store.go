// Package importer brings many records into a company at once, and takes them out
// again: company packages, task files and templates. It gets them parsed, and an
// import is one transaction.
//
// package_import.go decides what becomes of each part whose name is taken, and
// package_records.go says which fields of each kind a package may set.
package importer

import "github.com/agentco/agentco/db"

// Store imports and exports a company's records.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }
