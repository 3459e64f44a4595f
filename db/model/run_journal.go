package model

import "github.com/agentco/agentco/connectors"

// JournalBatch is a stretch of a run's journal.
type JournalBatch struct {
	// From and To are the stretch's offsets in the journal.
	From, To int64
	// Started is set if the stretch holds the worker's first record.
	Started *WorkerStart
	Events  []Event
	Calls   []CallStep
	// DeliveredComments and DeliveredAttachments have the ids of those that the CLI has taken.
	DeliveredComments, DeliveredAttachments []string
	// RefusedHosts are those that the run's sandbox has refused.
	RefusedHosts []string
	// Quota has the windows that the CLI has reported, oldest first.
	Quota []connectors.QuotaWindow
	// Usage and Session are the stretch's last, if it has any.
	Usage   *Usage
	Session *CLISession
	// Model is the one that the CLI named with its usage.
	Model string
}

// WorkerStart is what a worker records before it starts the agent.
type WorkerStart struct {
	At         Time
	WorkerPID  int
	BaseCommit string
	Sandboxed  bool
}

// CLISession is a CLI's own session, with its connector's state.
type CLISession struct{ ID, State string }
