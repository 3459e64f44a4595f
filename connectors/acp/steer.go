package acp

import (
	"context"
	"strconv"

	"github.com/agentco/agentco/connectors"
)

// steering is how far the messages for the model have got. The protocol has no way to add to a turn, so
// a comment follows the turn, unless the agent JoinsPrompts.
type steering struct {
	// prompt is that of the turn that is under way, or nil.
	prompt *connectors.Message
	// usedTools is set once that turn has made a tool call.
	usedTools bool
	// urgent is set while it is to be interrupted, and cancelling once the agent has been told.
	urgent, cancelling bool
	// interrupted is set once any turn was.
	interrupted bool
	// joined has the prompts that were added to the turn and have no answer yet, by the ids of their requests.
	joined map[string]*connectors.Message
}

// Interrupted reports whether a turn was interrupted for a comment. The agent may not have counted its usage.
func (c *Client) Interrupted() bool { return c.steering.interrupted }

func (c *Client) promptParams(m *connectors.Message) object {
	blocks := []object{{"type": "text", "text": m.Text}}
	if !c.agent.AgentCapabilities.PromptCapabilities.Image && len(m.Images) > 0 {
		c.emit(connectors.Event{Type: connectors.EventNotice, Text: c.name + " takes no images, so it was only told where their files are."})
		return object{"sessionId": c.session, "prompt": blocks}
	}
	for _, image := range m.EncodedImages() {
		blocks = append(blocks, object{"type": "image", "mimeType": image.MediaType, "data": image.Data})
	}
	return object{"sessionId": c.session, "prompt": blocks}
}

func (c *Client) beginTurn(prompt *connectors.Message) {
	c.steering.prompt, c.steering.usedTools = prompt, false
	if c.JoinsPrompts {
		prompt.Delivered()
	}
}

func (c *Client) endTurn() {
	s := &c.steering
	s.prompt, s.urgent, s.cancelling = nil, false, false
	// However the turn has ended, these are in the session.
	c.deliverJoined()
}

// forgetsTurn reports whether the agent has lost the prompt of the turn that was just interrupted. One
// that has used tools is only interrupted in a tool call, and is kept.
func (c *Client) forgetsTurn() bool { return c.ForgetsCancelled && !c.steering.usedTools }

// noteAnswer is called before an update or a request is handled that shows the model to have the prompt.
// Until then an agent may still drop it.
func (c *Client) noteAnswer(withTool bool) {
	if s := &c.steering; s.prompt != nil {
		s.prompt.Delivered()
		s.usedTools = s.usedTools || withTool
	}
}

// steer acts on the person's comments during a turn. It is called when they change, and after each update.
func (c *Client) steer(news bool) {
	s := &c.steering
	if s.prompt == nil || c.cancelled {
		return
	}
	inCall := len(c.transcript.calls) > 0
	if !inCall {
		c.deliverJoined()
	}
	s.urgent = c.req.Inbox.Urgent() || s.urgent
	switch {
	case s.cancelling:
	case s.urgent:
		// An agent that forgets is left to finish its answer. A call that has only just begun may be over
		// before it gets the request, unless that is a command.
		if !c.ForgetsCancelled || !s.usedTools || (news && inCall) || c.transcript.runsCommand() {
			c.interrupt()
		}
	case c.JoinsPrompts && inCall:
		// Outside a call the turn may be about to end, and would not look at a new prompt.
		c.join(c.req.Inbox.Take())
	}
}

func (c *Client) interrupt() {
	c.steering.cancelling, c.steering.interrupted = true, true
	c.sendCancel()
}

func (c *Client) join(m *connectors.Message) {
	if m == nil {
		return
	}
	c.lastID++
	c.steering.joined[strconv.Itoa(c.lastID)] = m
	c.send(object{"id": c.lastID, "method": "session/prompt", "params": c.promptParams(m)})
	c.steering.urgent = m.Now
}

func (c *Client) deliverJoined() {
	// The ids count up, and the transcript is to have the comments in their order.
	for id := 1; len(c.steering.joined) > 0 && id <= c.lastID; id++ {
		if m := c.steering.joined[strconv.Itoa(id)]; m != nil {
			m.Delivered()
		}
	}
}

// noteJoinedAnswer takes the answer to a request that nothing waits for. A prompt that was refused is not delivered.
func (c *Client) noteJoinedAnswer(id string, refused bool) {
	if m := c.steering.joined[id]; m != nil && !refused {
		m.Delivered()
	}
	delete(c.steering.joined, id)
}

// awaitJoined waits for the answers to the prompts that have joined a turn, which come when it ends.
func (c *Client) awaitJoined(ctx context.Context) error {
	for len(c.steering.joined) > 0 {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case m, more := <-c.inbox:
			if !more {
				return errEnded
			}
			c.handle(m)
		}
	}
	return nil
}
