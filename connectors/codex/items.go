package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// item is a message or a tool call, as it starts and again as it completes.
type item struct {
	ID      string
	Type    string
	Status  string
	Text    string
	Message string

	Command string
	Output  string `json:"aggregated_output"`

	Changes []struct {
		Path string `json:"path"`
		Kind string `json:"kind"`
	}

	Server    string
	Tool      string
	Arguments json.RawMessage
	Result    struct{ Content []struct{ Text string } }
	Error     struct{ Message string }

	Query  string
	Prompt string
}

// call returns the item as a tool call, if it is one.
func (i item) call() (connectors.Event, bool) {
	event := connectors.Event{Type: connectors.EventToolCall, CallID: i.ID}
	switch i.Type {
	case "command_execution":
		event.Tool, event.Text = "shell", i.Command
		event.Input, _ = json.Marshal(map[string]string{"command": i.Command})
	case "file_change":
		paths := make([]string, len(i.Changes))
		for n, change := range i.Changes {
			paths[n] = change.Path
		}
		event.Tool, event.Text = "apply_patch", strings.Join(paths, ", ")
		event.Input, _ = json.Marshal(map[string]any{"changes": i.Changes})
	case "mcp_tool_call":
		event.Tool, event.Text, event.Input = i.Tool, i.Server+": "+i.Tool, i.Arguments
	case "web_search":
		event.Tool, event.Text = i.Type, i.Query
	case "collab_tool_call":
		event.Tool, event.Text = i.Tool, cmp.Or(i.Prompt, i.Tool)
	default:
		return event, false
	}
	return event, true
}

func (i item) result() connectors.Event {
	texts := make([]string, len(i.Result.Content))
	for n, part := range i.Result.Content {
		texts[n] = part.Text
	}
	return connectors.Event{
		Type:    connectors.EventToolResult,
		CallID:  i.ID,
		Text:    cmp.Or(i.Output, i.Error.Message, strings.Join(texts, "\n")),
		IsError: i.Status == "failed" || i.Status == "declined",
	}
}
