// Package db is the core of the database: the records that one transaction has to
// move together. Ending a run, for one, touches its task, its operation, its leases,
// its budgets and its approvals.
//
// Each transition is one method of Store, and one transaction. The methods of Tx are its parts, and each
// change writes its own event. A commit wakes whoever waits on Store.Changed.
//
// Files are named by subject:
//
//   - org_: companies, agents, teams, goals, projects and connectors
//   - task_: a task's edits, status, blockers, comments and delegation
//   - operation_: the stages that take a task from its work to its merge
//   - run_: claiming a run, storing its output, and ending it
//   - approval_, budget_, message_, workspace_ and lease: what their names say
//
// For the main decisions, a transaction gathers facts, asks a pure function in
// package model what follows, and applies the answer. run_outcome.go is the main example.
//
// Package sqlite has the connections and migrations, and schema.sql shows today's schema.
// The other packages below this one are leaves: they use the core, and it does not know them.
package db
