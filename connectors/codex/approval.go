package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

// request has the parameters of every request that Codex makes of its client.
type request struct {
	ThreadID, TurnID, ItemID string
	Kind, Command, Cwd       string
	Reason, GrantRoot        string
	Network                  *struct{ Host string } `json:"networkApprovalContext"`

	ServerName, Message string
	Meta                struct {
		Kind   string          `json:"codex_approval_kind"`
		Params json.RawMessage `json:"tool_params"`
	} `json:"_meta"`
}

// answer replies to a request, now or when the person has decided. It never
// picks a decision that Codex would remember.
func (c *conversation) answer(m jsonrpc.Message) {
	var r request
	readable := connectors.Decode(name, m.Params, false, &r, c.emit)
	respond := func(result object) { c.stdin.Send(object{"id": m.ID, "result": result}) }
	switch {
	case readable && m.Method == "item/commandExecution/requestApproval":
		c.decide(r, connectors.Execute, r.commandCall(), func(decision string) { respond(object{"decision": decision}) })
	case readable && m.Method == "item/fileChange/requestApproval":
		action, call := c.changeCall(r)
		c.decide(r, action, call, func(decision string) { respond(object{"decision": decision}) })
	case readable && m.Method == "mcpServer/elicitation/request" && r.Meta.Kind == "mcp_tool_call":
		c.decide(r, connectors.Execute, c.serverCall(r, string(m.ID)), func(decision string) { respond(object{"action": decision, "content": object{}}) })
	case m.Method == "mcpServer/elicitation/request":
		respond(object{"action": "decline"})
	default:
		c.stdin.Send(object{"id": m.ID, "error": object{"code": jsonrpc.CodeMethodNotFound, "message": "Agentco does not support " + m.Method}})
	}
}

func (c *conversation) decide(r request, action connectors.Action, call connectors.Call, respond func(decision string)) {
	c.req.Decide(action, call, c.emit, func(verdict connectors.Verdict) {
		if verdict.Allowed {
			respond("accept")
			return
		}
		// A decision cannot carry a reason, so the reason is sent as a message in the same turn.
		if verdict.Reasoned {
			text := "About this call of yours:\n\n" + call.Target + "\n\n" + verdict.Refusal
			c.send("turn/steer", object{"threadId": r.ThreadID, "expectedTurnId": r.TurnID, "input": textInput(text)})
		}
		respond("decline")
	})
}

// commandCall describes a command. A request for more, such as the network, gets another tool name, so
// that a rule for a shell command does not allow it too.
func (r request) commandCall() connectors.Call {
	call := connectors.Call{ID: r.ItemID, Tool: connectors.Shell, Target: script(r.Command)}
	switch {
	case r.Network != nil:
		call.Tool, call.Target = "network", r.Network.Host
	case r.Kind != "" && r.Kind != "command":
		call.Tool, call.Target = r.Kind, strings.TrimSpace(r.Command+"\n"+r.Reason)
	}
	call.Input, _ = json.Marshal(object{"command": script(r.Command), "folder": r.Cwd, "description": r.Reason})
	return call
}

// changeCall describes an edit. Codex asks only about those that its sandbox does not allow, so it
// counts as Execute even inside the workspace.
func (c *conversation) changeCall(r request) (connectors.Action, connectors.Call) {
	change := c.work.calls[r.ItemID]
	event, _ := change.call()
	call := connectors.Call{ID: r.ItemID, Tool: "apply_patch", Target: cmp.Or(strings.Join(change.paths(), "\n"), r.GrantRoot, r.ItemID), Input: event.Input}
	if c.req.ActionOn(connectors.Edit, change.paths()...) == connectors.EditInputs {
		return connectors.EditInputs, call
	}
	return connectors.Execute, call
}

// serverCall describes a call of one of the person's own MCP servers. The request does not name its item.
func (c *conversation) serverCall(r request, requestID string) connectors.Call {
	call := connectors.Call{ID: "request-" + requestID, Tool: r.ServerName, Target: r.Message + " " + string(r.Meta.Params), Input: r.Meta.Params}
	var open []string
	for id, i := range c.work.calls {
		if i.Server == r.ServerName {
			open = append(open, id)
		}
	}
	if len(open) == 1 {
		call.ID = open[0]
	}
	return call
}
