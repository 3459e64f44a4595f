package connectors

import "fmt"

// Action is what a tool call would do, as far as autonomy cares.
type Action int

// The kinds of action.
const (
	// Act is a shell command, and whatever is neither of the others.
	Act Action = iota
	// Read looks at the workspace.
	Read
	// Edit changes files inside the workspace.
	Edit
)

// Allows reports whether an agent may take an action that its CLI asked about.
func (a Autonomy) Allows(action Action) bool {
	return a == Auto || action == Read || a == Ask && action == Edit
}

// Denial tells the person that a tool call was refused, and how to allow it.
func (a Autonomy) Denial(call string) Event {
	return Event{Type: EventNotice, Text: fmt.Sprintf(
		"Denied, because this agent's autonomy is %s: %s\nTo allow it, set the agent's autonomy to auto.", a, call)}
}

// Refusal tells the model the same, where a CLI passes a reason on.
func (a Autonomy) Refusal() string {
	return fmt.Sprintf("Denied: your autonomy is %s. Do what you can without this call, and say what is left.", a)
}
