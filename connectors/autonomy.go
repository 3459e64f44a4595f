package connectors

import (
	"encoding/json"
	"fmt"
)

// Action is what a tool call would do, as far as autonomy cares.
type Action int

// The kinds of action.
const (
	// Execute runs a shell command, or does anything else that is none of the actions below.
	Execute Action = iota
	// Read looks at the workspace or the run's inputs.
	Read
	// Edit changes files inside the workspace.
	Edit
	// EditInputs changes the run's inputs, which no autonomy allows.
	EditInputs
)

// Shell is the Tool of a shell command in every CLI, so that a rule outlasts a change of connector.
const Shell = "shell"

// Call is a tool call that a CLI asks about.
type Call struct {
	// ID is the CallID of its events.
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Target is the whole command or path, and for any other tool its whole
	// input. With Tool it is all that a rule is compared with.
	Target string          `json:"target"`
	Input  json.RawMessage `json:"input,omitempty"`
}

// Verdict says whether a call may go ahead.
type Verdict struct {
	Allowed bool
	// Refusal is what to tell the model. It is empty if the CLI has given the call up by itself.
	Refusal string
	// Reasoned is set if Refusal holds the person's own words, which the model must get to read.
	Reasoned bool
}

// Asker puts a call to the person. It returns at once, and calls reply at most
// once, on any goroutine. reply must not block.
type Asker func(call Call, reply func(Verdict))

// Decide allows or denies a call by the agent's autonomy, or else asks the person. It calls reply with
// the verdict, possibly after it has returned.
func (r Request) Decide(action Action, call Call, emit func(Event), reply func(Verdict)) {
	switch {
	case action == EditInputs:
		emit(Event{Type: EventNotice, Text: "Denied, because the files that a run is given are read-only: " + call.Target})
		reply(Verdict{Refusal: "Denied: the files that you were given are read-only. Change a copy in the workspace."})
	case r.Autonomy.Unasked() || action == Read || (r.Autonomy == Ask && action == Edit):
		reply(Verdict{Allowed: true})
	case r.Autonomy == Ask && r.Asker != nil:
		r.Asker(call, reply)
	default:
		emit(r.Autonomy.Denial(call.Target))
		reply(Verdict{Refusal: fmt.Sprintf("Denied: your autonomy is %s. Do what you can without this call, and say what is left.", r.Autonomy)})
	}
}

// Unasked reports whether an agent runs commands without asking.
func (a Autonomy) Unasked() bool { return a == Sandboxed || a == Auto }

// Denial tells the person that a tool call was refused, and how to allow it.
func (a Autonomy) Denial(call string) Event {
	return Event{Type: EventNotice, Text: fmt.Sprintf(
		"Denied, because this agent's autonomy is %s: %s\nTo allow it, set the agent's autonomy to sandboxed or auto.", a, call)}
}
