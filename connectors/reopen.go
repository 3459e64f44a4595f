package connectors

// Reopener is a Connector whose CLI has an interface of its own, for a person at a terminal.
type Reopener interface {
	// Reopen returns the command that shows req.Session there. The request has no prompt and no
	// tools. Its autonomy is Sandboxed, Ask or Auto, and what the CLI asks, it asks the person itself.
	Reopen(req Request) (Reopened, error)
}

// Reopened is the command of a CLI's own interface.
type Reopened struct {
	Command Command
	// Note, if set, is what the person must know before it starts.
	Note string
}
