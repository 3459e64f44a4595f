package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"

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
	// emptyResult is the text of the last result that came without any call to the model.
	emptyResult string
	// reportsState is set for a Claude Code that says when it is idle.
	reportsState bool
	background   connectors.Background
	// decideAt is when to decide what follows, if nothing happens before.
	decideAt <-chan time.Time
}

func (c *conversation) prompt(text string) {
	c.turn.unanswered, c.turn.handled = uuid.NewString(), false
	c.stdin.Send(object{"type": "user", "uuid": c.turn.unanswered, "message": object{"role": "user", "content": text}})
}

func (t *turn) begin() { t.working, t.decideAt = true, nil }

func (t *turn) noteCommand(l line) {
	if l.CommandUUID == t.unanswered && l.State != "queued" && l.State != "started" {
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
	if outcome := c.outcomeOf(l); outcome.Failure != "" {
		c.finish(outcome)
		return
	}
	if l.NumTurns != nil && *l.NumTurns == 0 {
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
	if c.outcome != nil || t.working {
		return
	}
	if t.unanswered != "" {
		if t.handled {
			cause := cmp.Or(t.emptyResult, "it gave no reason")
			c.finish(connectors.Outcome{Failure: connectors.FailureOther, Message: name + " did not pass the prompt on to the model: " + cause})
		}
		return
	}
	switch next := t.turns.After(t.background); {
	case next.Prompt != "":
		c.prompt(next.Prompt)
	case next.Wait:
		t.decideAt = t.turns.CheckIn()
	default:
		c.finish(connectors.Outcome{})
	}
}
