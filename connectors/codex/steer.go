package codex

import (
	"maps"
	"slices"

	"github.com/agentco/agentco/connectors"
)

// steering is how far the messages for the model have got. Codex holds one that comes in mid turn until
// the model's next call, and shows it as an item then. An interruption throws away those that it holds.
type steering struct {
	// turn is the id of the agent's turn, from when its prompt is in the conversation until it ends.
	turn string
	// prompted is set once the prompt of the last turn is in the conversation.
	prompted bool
	// sent has the messages that are not in the conversation yet.
	sent []*connectors.Message
	// interrupted is set once a turn was interrupted for a comment.
	interrupted bool
	// spared has the calls that were in the background by then. Codex reports usage as it interrupts, which
	// makes the others look so too.
	spared map[string]bool
	// unanswered is set from a comment in mid turn, or an interruption, until the model goes on.
	unanswered bool
}

func inputOf(m *connectors.Message) []object {
	input := textInput(m.Text)
	for _, image := range m.Images {
		input = append(input, object{"type": "localImage", "path": image.Path})
	}
	return input
}

// steer passes the person's comments into the turn, or interrupts it for them.
func (c *conversation) steer() {
	s := &c.steering
	if s.turn == "" {
		return
	}
	m := c.req.Inbox.Take()
	if m != nil {
		s.sent = append(s.sent, m)
	}
	if c.req.Inbox.Urgent() || (m != nil && m.Now) {
		c.send("turn/interrupt", object{"threadId": c.thread, "turnId": s.turn})
		s.interrupted, s.spared = true, maps.Clone(c.work.inBackground)
		return
	}
	if m != nil {
		// If the turn has just ended, Codex refuses this, and the message starts the next.
		c.send("turn/steer", object{"threadId": c.thread, "expectedTurnId": s.turn, "input": inputOf(m)})
	}
}

// noteItem takes an item of the agent's own thread as it starts.
func (c *conversation) noteItem(n notification) {
	s := &c.steering
	if n.Item.Type != "userMessage" {
		s.unanswered = false
		return
	}
	i := slices.IndexFunc(s.sent, func(m *connectors.Message) bool {
		return slices.ContainsFunc(n.Item.Content, func(part struct{ Text string }) bool { return part.Text == m.Text })
	})
	if i < 0 {
		return
	}
	s.sent[i].Delivered()
	s.sent = slices.Delete(s.sent, i, i+1)
	s.turn, s.unanswered, s.prompted = n.TurnID, s.prompted, true
}

// commentsAfterTurn returns what starts another turn because of the person's comments, or nil.
func (c *conversation) commentsAfterTurn() (m *connectors.Message) {
	s := &c.steering
	if s.prompted {
		for _, missed := range s.sent {
			m = m.Join(missed)
		}
	}
	m = m.Join(c.req.Inbox.Take())
	if m == nil && s.unanswered {
		m = &connectors.Message{Text: connectors.CarryOnPrompt}
	}
	s.sent, s.unanswered = nil, false
	return m
}

// dropOpenCalls ends the calls that an interrupted turn was waiting for. Codex leaves their commands
// running, and says no more of those that waited for approval.
func (c *conversation) dropOpenCalls() {
	for _, id := range slices.Sorted(maps.Keys(c.work.calls)) {
		call := c.work.calls[id]
		if call.thread != c.thread || c.steering.spared[id] {
			continue
		}
		if call.ProcessID != "" {
			c.send("thread/backgroundTerminals/terminate", object{"threadId": c.thread, "processId": call.ProcessID})
		}
		delete(c.work.calls, id)
		c.work.dropped[id] = true
		c.emit(connectors.Interrupted(id))
	}
}
