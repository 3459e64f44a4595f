package claude

import (
	"github.com/google/uuid"

	"github.com/agentco/agentco/connectors"
)

// steer passes the person's comments on. Claude Code queues a message, and gives it to the model with
// the results of the open tool calls, or else in a turn of its own. The queue outlasts an interrupt.
func (c *conversation) steer() {
	t := &c.turn
	aboutToBegin := !t.working && t.unanswered != ""
	if c.outcome != nil || aboutToBegin || !t.reportsQueue {
		return
	}
	m := c.req.Inbox.Take()
	if urgent := c.req.Inbox.Urgent() || (m != nil && m.Now); urgent && t.working {
		t.interrupted = true
		c.interrupt()
	}
	if m != nil {
		c.send(m)
	}
}

func (c *conversation) interrupt() {
	c.stdin.Send(object{"type": "control_request", "request_id": uuid.NewString(), "request": object{"subtype": "interrupt"}})
}

// send puts a message in Claude Code's queue, and returns its id.
func (c *conversation) send(m *connectors.Message) string {
	id := uuid.NewString()
	c.turn.queued[id] = m
	c.stdin.Send(object{"type": "user", "uuid": id, "message": object{"role": "user", "content": content(m)}})
	return id
}

// content returns a message as a text or, if it has images, as blocks.
func content(m *connectors.Message) any {
	var blocks []object
	for _, image := range m.EncodedImages() {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	if len(blocks) == 0 {
		return m.Text
	}
	return append(blocks, object{"type": "text", "text": m.Text})
}
