package acp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

// decide answers a permission request, now or when the person has decided. It
// never picks an "always" option, which an agent may write to the user's settings.
func (c *Client) decide(m jsonrpc.Message) {
	type choice struct{ OptionID, Kind string }
	var request struct {
		ToolCall Update
		Options  []choice
	}
	find := func(kind string) int {
		return slices.IndexFunc(request.Options, func(o choice) bool { return o.Kind == kind })
	}
	var once sync.Once
	answer := func(outcome object) {
		once.Do(func() { c.send(object{"id": m.ID, "result": object{"outcome": outcome}}) })
	}
	withdraw := func() { answer(object{"outcome": "cancelled"}) }
	choose := func(kind string) {
		if i := find(kind); i >= 0 {
			answer(object{"outcome": "selected", "optionId": request.Options[i].OptionID})
		}
		withdraw()
	}
	c.noteAnswer(true)
	if c.steering.urgent {
		c.interrupt()
	}
	if c.cancelled || c.steering.urgent {
		withdraw()
		return
	}
	// An agent that queues its requests may still ask about a call that it has given up.
	if !connectors.Decode(c.name, m.Params, false, &request, c.emit) || c.transcript.failed[request.ToolCall.ToolCallID] {
		choose("reject_once")
		return
	}
	merged := c.transcript.merge(request.ToolCall)
	c.transcript.announce(merged)
	call := merged.describe()
	merged.asked = true
	switch {
	case find("allow_once") < 0:
		c.emit(connectors.Event{Type: connectors.EventNotice, Text: "Denied, because " + c.name + " offers no way to allow it only once: " + call.Target})
		choose("reject_once")
		return
	case c.Tools != nil && merged.isOurs(request.ToolCall.Meta):
		choose("allow_once")
		return
	}
	c.questions = append(c.questions, withdraw)
	action := merged.action(c.req)
	if action == connectors.Read && c.Guarded != nil && slices.ContainsFunc(merged.touched(), c.Guarded) {
		action = connectors.Execute
	}
	c.req.Decide(action, call, c.emit, func(verdict connectors.Verdict) {
		switch {
		case verdict.Allowed:
			choose("allow_once")
		case verdict.Refusal != "" && c.Refuse != nil:
			go func() {
				c.Refuse(request.ToolCall.ToolCallID, verdict.Refusal)
				choose("reject_once")
			}()
		default:
			if verdict.Reasoned {
				c.denialReasons.add("About this call of yours:\n\n" + call.Target + "\n\n" + verdict.Refusal)
			}
			choose("reject_once")
		}
	})
}

// isOurs reports whether a call is of one of Agentco's tools. The protocol has no field for a
// tool's server, so this goes by the titles that agents give such a call, and by Gemini CLI's own field.
func (c *toolCall) isOurs(meta json.RawMessage) bool {
	var fields struct {
		Gemini struct {
			MCP struct {
				Server string `json:"server_name"`
			}
		} `json:"gemini-cli"`
	}
	_ = json.Unmarshal(meta, &fields)
	if fields.Gemini.MCP.Server != "" {
		return fields.Gemini.MCP.Server == connectors.ToolServerName
	}
	title := regexp.MustCompile(`^(mcp[_.]+)?` + connectors.ToolServerName + `[_./]+\w+$`)
	return cmp.Or(c.firstKind, "other") == "other" && cmp.Or(c.Kind, "other") == "other" && title.MatchString(c.Title)
}

// changes reports whether a call says that it is a command or an edit.
func (c *toolCall) changes() bool {
	return slices.Contains([]string{"execute", "edit", "delete", "move"}, c.Kind)
}

func (u Update) paths() (paths []string) {
	for _, location := range u.Locations {
		paths = append(paths, location.Path)
	}
	return paths
}

// touched returns every path that a call names: in its locations, which are optional, in its diffs and
// in its input.
func (c *toolCall) touched() []string {
	var diffs []struct{ Path string }
	var in struct {
		Path, FilePath string
		SnakePath      string `json:"file_path"`
	}
	_ = json.Unmarshal(c.Content, &diffs)
	_ = json.Unmarshal(c.RawInput, &in)
	paths := append(c.paths(), in.Path, in.FilePath, in.SnakePath)
	for _, diff := range diffs {
		paths = append(paths, diff.Path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (c *toolCall) action(req connectors.Request) connectors.Action {
	switch c.Kind {
	case "read", "search", "think":
		return req.ActionOn(connectors.Read, c.touched()...)
	case "edit", "delete", "move":
		return req.ActionOn(connectors.Edit, c.touched()...)
	}
	return connectors.Execute
}

// describe returns the call as the transcript showed it. The permission request itself may be about
// only a part of the call, such as its folder.
func (c *toolCall) describe() connectors.Call {
	u := c.announced
	call := connectors.Call{ID: c.id, Tool: cmp.Or(u.Kind, "other"), Input: u.RawInput}
	if text := output(u.Content); call.Input == nil && text != "" {
		call.Input, _ = json.Marshal(object{"description": text})
	}
	// A command may also be a list of words, of which the title shows only some.
	var in struct{ Command json.RawMessage }
	_ = json.Unmarshal(u.RawInput, &in)
	var command string
	if json.Unmarshal(in.Command, &command) != nil {
		command = string(in.Command)
	}
	switch {
	case u.Kind == "execute" || c.firstKind == "execute":
		call.Tool, call.Target = connectors.Shell, cmp.Or(command, u.Title)
	case len(u.Locations) > 0:
		call.Target = strings.Join(u.paths(), "\n")
	default:
		call.Target = strings.TrimSpace(u.Title + " " + string(call.Input))
	}
	return call
}
