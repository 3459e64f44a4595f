package acp

import (
	"context"
	"errors"
	"strconv"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

type object = map[string]any

const codeAuthRequired = -32000

// errEnded says that the agent's output ended before its answer came.
var errEnded = errors.New("the agent ended")

func (c *Client) send(m object) {
	m["jsonrpc"] = "2.0"
	c.stdin.Send(m)
}

// call sends a request and handles everything that the agent says until it answers.
func (c *Client) call(ctx context.Context, method string, params object, result any) error {
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.cancel:
			if !c.prompted {
				return context.Canceled
			}
			c.cancelTurn()
		case <-c.req.Inbox.Changed():
			c.steer(true)
		case m, more := <-c.inbox:
			switch {
			case !more:
				return errEnded
			case m.Method != "" || string(m.ID) != id:
				c.handle(m)
				c.steer(false)
			case m.Error != nil:
				return m.Error
			default:
				connectors.Decode(c.name, m.Result, false, result, c.emit)
				return nil
			}
		}
	}
}

func (c *Client) handle(m jsonrpc.Message) {
	switch {
	case m.Fault != nil:
		c.emit(*m.Fault)
	case m.Method == "session/update":
		var params struct{ Update Update }
		// What comes before the prompt is a loaded session's history.
		if c.prompted && connectors.Decode(c.name, m.Params, false, &params, c.emit) {
			c.update(params.Update)
		}
	case m.Method == "session/request_permission":
		c.decide(m)
	case m.Method != "" && m.ID != nil:
		c.send(object{"id": m.ID, "error": object{"code": jsonrpc.CodeMethodNotFound, "message": "Method not found"}})
	case m.Method == "":
		c.noteJoinedAnswer(string(m.ID), m.Error != nil)
	}
}

func (c *Client) update(u Update) {
	// A thought does not count as an answer, since Gemini CLI announces its retries as thoughts.
	if u.Type == "agent_message_chunk" || u.ToolCallID != "" {
		c.noteAnswer(u.ToolCallID != "")
	}
	if u.Type == "tool_call" && c.steering.cancelling {
		// The agent may have got the first request before its turn had begun.
		c.interrupt()
	}
	c.transcript.add(u)
	if c.OnUpdate != nil {
		c.OnUpdate(u)
	}
}
