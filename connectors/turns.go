package connectors

import (
	"slices"
	"strings"
	"time"
)

// CheckInAfter is how long a model waits for its background commands before it is asked, once, whether it means to.
const CheckInAfter = time.Minute

// Progress is what the worker knows of a run when its model has ended a turn.
type Progress struct {
	// Concluded is set once the agent has said how the run ends: it has
	// submitted, reported that it is blocked, or waits for subtasks or the person.
	Concluded bool
	// BudgetSpent is set once the budget is spent. The model then gets no reminder, which would cost more.
	BudgetSpent bool
}

// NeedsNoTurn reports whether the agent should get no further prompt, because it has concluded the run
// or spent its budget.
func (r Request) NeedsNoTurn() bool { return r.Progress != nil && r.Progress() != Progress{} }

// Background names the work that a CLI has open between two turns.
type Background struct {
	// Subagents end by themselves. Commands may be servers, which never do.
	Subagents, Commands []string
}

// BackgroundEndedPrompt is the prompt that wakes a model whose CLI does not do so when work in the background ends.
func BackgroundEndedPrompt(work []string) string {
	return "This work of yours in the background has ended: " + strings.Join(work, "; ") + "\nLook at what came of it, and carry on."
}

// Next is what follows a turn. Its zero value ends the run.
type Next struct {
	// Prompt, if set, starts another turn.
	Prompt string
	// Comments, if set, are the person's, and start another turn.
	Comments *Message
	// Wait keeps the run going until some of the background work has ended, or the Inbox has changed.
	Wait bool
}

// Message returns what starts the next turn, or nil if none is to start now.
func (n Next) Message() *Message {
	if n.Prompt != "" {
		return &Message{Text: n.Prompt}
	}
	return n.Comments
}

// Turns decides, in the same way for every CLI, whether a run is over when its
// model has ended a turn. One goroutine uses it.
type Turns struct {
	req  Request
	emit func(Event)

	reminded bool
	// awaited is the background work that the transcript last named.
	awaited string
	// commandsSince is when the run began to wait for commands alone.
	commandsSince time.Time
	checkedIn     bool
}

// Turns returns the Turns of one run.
func (r Request) Turns(emit func(Event)) *Turns { return &Turns{req: r, emit: emit} }

// After says what follows a turn that ended well. While the answer is to wait,
// it is asked again when the background work or the Inbox changes, and at CheckIn.
func (t *Turns) After(open Background) Next {
	if comments := t.req.Inbox.Take(); comments != nil {
		return Next{Comments: comments}
	}
	if len(open.Subagents) > 0 {
		t.commandsSince = time.Time{}
		return t.wait(slices.Concat(open.Subagents, open.Commands))
	}
	var progress Progress
	if t.req.Progress != nil {
		progress = t.req.Progress()
	}
	// Asking for the progress has brought the inbox up to date.
	if comments := t.req.Inbox.Take(); comments != nil {
		return Next{Comments: comments}
	}
	switch {
	case progress.Concluded:
		return Next{}
	case len(open.Commands) > 0:
		return t.waitForCommands(open.Commands, progress)
	case t.req.Reminder == "" || t.reminded || progress.BudgetSpent:
		return Next{}
	}
	t.reminded = true
	t.emit(Event{Type: EventReminded})
	if t.req.Inside != nil {
		// What a program says of a refusal may not have shown the agent its cause.
		return t.tell(strings.TrimSpace(t.req.Inside.Refusals() + "\n\n" + t.req.Reminder))
	}
	return t.tell(t.req.Reminder)
}

// CheckIn returns a channel that fires when After should be called again although nothing has changed.
// It is nil if there is no such time.
func (t *Turns) CheckIn() <-chan time.Time {
	if t.checkedIn || t.commandsSince.IsZero() {
		return nil
	}
	return time.After(time.Until(t.commandsSince.Add(CheckInAfter)))
}

// waitForCommands waits for background commands, and after CheckInAfter asks the agent once whether it
// means to. Otherwise an agent that left a server running, and forgot to submit, would wait until its
// idle limit.
func (t *Turns) waitForCommands(commands []string, progress Progress) Next {
	if t.commandsSince.IsZero() {
		t.commandsSince = time.Now()
	}
	if t.checkedIn || time.Since(t.commandsSince) < CheckInAfter {
		return t.wait(commands)
	}
	t.checkedIn = true
	if t.req.Reminder == "" || progress.BudgetSpent {
		return t.wait(commands)
	}
	return t.tell("This still runs in the background: " + strings.Join(commands, "; ") +
		"\nIf you are waiting for it to end, just end your turn again. Otherwise: " + t.req.Reminder)
}

func (t *Turns) wait(work []string) Next {
	if names := strings.Join(work, "; "); names != t.awaited {
		t.awaited = names
		t.emit(Event{Type: EventNotice, Text: "Waiting for work in the background: " + names})
	}
	return Next{Wait: true}
}

func (t *Turns) tell(prompt string) Next {
	t.emit(Event{Type: EventNotice, Text: "Reminded the agent: " + prompt})
	return Next{Prompt: prompt}
}
