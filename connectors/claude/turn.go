package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
)

// nextTurnWait is how long after a result, or the end of some background work,
// Claude Code has to begin a turn of its own if it does not say that it is idle.
const nextTurnWait = 5 * time.Second

// turn follows Claude Code from one turn to the next. A result does not end a
// run: one also comes while subagents still work, and on a resume before the
// prompt has been read. When background work ends, Claude Code wakes the model by itself.
type turn struct {
	turns *connectors.Turns
	// working is set from the start of a turn until its result.
	working bool
	// unanswered is the id of the last prompt, until the model has answered it. handled is set once Claude
	// Code says that it is done with that prompt, answered or not.
	unanswered string
	handled    bool
	// queued has the messages that Claude Code has been sent and has not begun with, by their ids.
	queued map[string]*connectors.Message
	// prompted is set once the first was sent, and interrupted once a turn was interrupted for a comment.
	prompted, interrupted bool
	// cutShort is set from the result of such a turn until the next one begins.
	cutShort bool
	// emptyResult is the text of the last result that came without any call to the model.
	emptyResult string
	// reportsState is set for a Claude Code that says when it is idle, and reportsQueue for one that says
	// what becomes of each message.
	reportsState, reportsQueue bool
	background                 connectors.Background
	// decideAt is when to decide what follows, if nothing happens before.
	decideAt <-chan time.Time
}

// prompt starts a turn.
func (c *conversation) prompt(m *connectors.Message) {
	c.turn.unanswered, c.turn.handled, c.turn.prompted = c.send(m), false, true
}

func (t *turn) begin() { t.working, t.cutShort, t.decideAt = true, false, nil }

// noteCommand follows a message from Claude Code's queue into the conversation.
func (c *conversation) noteCommand(l line) {
	t := &c.turn
	if l.State == "queued" {
		t.reportsQueue = t.reportsQueue || t.queued[l.CommandUUID] != nil
		return
	}
	if m := t.queued[l.CommandUUID]; m != nil && l.State == "started" {
		m.Delivered()
		if !t.working {
			// It came too late for the last turn, and starts one of its own.
			t.unanswered, t.handled = l.CommandUUID, false
		}
	}
	delete(t.queued, l.CommandUUID)
	if l.CommandUUID == t.unanswered && l.State != "started" {
		t.handled = true
	}
}

func (t *turn) noteTasks(tasks []backgroundTask) {
	t.background = connectors.Background{}
	for _, task := range tasks {
		switch {
		case task.Ambient:
		case task.Type == "local_bash" || strings.HasPrefix(task.Type, "monitor"):
			t.background.Commands = append(t.background.Commands, task.Description)
		default:
			t.background.Subagents = append(t.background.Subagents, task.Description)
		}
	}
	if !t.working {
		t.decideAt = time.After(nextTurnWait)
	}
}

func (c *conversation) noteState(state string) {
	c.turn.reportsState = true
	if state == "idle" {
		c.decideNext()
	}
}

func (c *conversation) takeResult(l line) {
	t := &c.turn
	t.working = false
	if c.outcome != nil {
		// It went on after the run was over, and has now stopped again.
		c.finish(*c.outcome)
		return
	}
	t.cutShort = t.interrupted && strings.HasPrefix(l.TerminalReason, "aborted")
	if outcome := c.outcomeOf(l); outcome.Failure != "" && !t.cutShort {
		c.finish(outcome)
		return
	}
	if l.NumTurns != nil && *l.NumTurns == 0 && !t.cutShort {
		t.emptyResult = l.Result
	} else {
		t.unanswered = ""
	}
	if t.reportsState && len(t.background.Subagents) == 0 {
		t.decideAt = time.After(nextTurnWait)
		return
	}
	c.decideNext()
}

// decideNext ends the run, sends another prompt, or goes on waiting. It is called when no turn is
// under way or about to begin.
func (c *conversation) decideNext() {
	t := &c.turn
	t.decideAt = nil
	if c.outcome != nil || t.working || !t.prompted {
		return
	}
	if t.unanswered != "" {
		if t.handled {
			cause := cmp.Or(t.emptyResult, "it gave no reason")
			c.finish(connectors.Outcome{Failure: connectors.FailureOther, Message: name + " did not pass the prompt on to the model: " + cause})
		}
		return
	}
	if t.reportsQueue && len(t.queued) > 0 {
		// Claude Code is about to begin a turn with those.
		return
	}
	if t.cutShort {
		c.prompt(cmp.Or(c.req.Inbox.Take(), &connectors.Message{Text: connectors.CarryOnPrompt}))
		return
	}
	switch next := t.turns.After(t.background); {
	case next.Message() != nil:
		c.prompt(next.Message())
	case next.Wait:
		t.decideAt = t.turns.CheckIn()
	default:
		c.finish(connectors.Outcome{})
	}
}
