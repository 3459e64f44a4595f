package acp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// Update is a session/update. Its Type says which fields are set.
type Update struct {
	Type      string `json:"sessionUpdate"`
	MessageID string
	// Content is one block in a chunk, and a list in a tool call.
	Content json.RawMessage
	Meta    json.RawMessage `json:"_meta"`

	ToolCallID string
	Title      string
	Kind       string
	Status     string
	RawInput   json.RawMessage
	RawOutput  json.RawMessage
	Locations  []struct{ Path string }

	Cost struct {
		Amount   float64
		Currency string
	}
}

// toolCall is what the updates so far have said about one call.
type toolCall struct {
	Update
	// firstKind is the kind in the call's first update. A permission request may give another.
	firstKind string
	id        string
	// announced is the call as its event showed it, or nil before that.
	announced *Update
	asked     bool
}

// transcript turns updates into whole messages, and into one call and one
// result for each use of a tool.
type transcript struct {
	emit func(connectors.Event)
	// unasked, if set, sees each call that was completed with no permission request.
	unasked func(*toolCall)

	kind      connectors.EventType
	messageID string
	text      strings.Builder

	calls map[string]*toolCall
	count int
	// failed has the calls that failed, until their ids are used again.
	failed map[string]bool
	// dropped has those that an interruption has ended, likewise.
	dropped map[string]bool
}

func (t *transcript) add(u Update) {
	switch u.Type {
	case "agent_message_chunk":
		t.chunk(connectors.EventText, u)
	case "agent_thought_chunk":
		t.chunk(connectors.EventThinking, u)
	case "tool_call", "tool_call_update":
		if u.Type == "tool_call_update" && t.dropped[u.ToolCallID] {
			return
		}
		call := t.merge(u)
		delete(t.failed, u.ToolCallID)
		if u.Status == "failed" {
			t.failed[u.ToolCallID] = true
		}
		// The input of a pending call may still be on its way from the model.
		if u.Status != "pending" && u.Status != "" {
			t.announce(call)
		}
		if u.Status == "completed" || u.Status == "failed" {
			delete(t.calls, u.ToolCallID)
			t.emit(connectors.Event{Type: connectors.EventToolResult, CallID: call.id, Text: call.result(), IsError: u.Status == "failed"})
		}
		if u.Status == "completed" && !call.asked && t.unasked != nil {
			t.unasked(call)
		}
	}
}

func (t *transcript) chunk(kind connectors.EventType, u Update) {
	if kind != t.kind || u.MessageID != t.messageID || t.text.Len() > connectors.MaxLine {
		t.flush()
	}
	var block struct{ Text string }
	_ = json.Unmarshal(u.Content, &block)
	t.kind, t.messageID = kind, u.MessageID
	t.text.WriteString(block.Text)
}

func (t *transcript) flush() {
	if text := t.text.String(); strings.TrimSpace(text) != "" {
		t.emit(connectors.Event{Type: t.kind, Text: text})
	}
	t.text.Reset()
}

func (t *transcript) merge(u Update) *toolCall {
	call := t.calls[u.ToolCallID]
	if call == nil {
		t.flush()
		// An agent's own ids come from the model, and some models repeat them.
		t.count++
		delete(t.dropped, u.ToolCallID)
		call = &toolCall{id: "call-" + strconv.Itoa(t.count), firstKind: u.Kind}
		t.calls[u.ToolCallID] = call
	}
	call.Title, call.Kind = cmp.Or(u.Title, call.Title), cmp.Or(u.Kind, call.Kind)
	call.RawInput, call.RawOutput, call.Content = newer(u.RawInput, call.RawInput), newer(u.RawOutput, call.RawOutput), newer(u.Content, call.Content)
	if len(u.Locations) > 0 {
		call.Locations = u.Locations
	}
	return call
}

// newer returns a field of an update, or its old value if the update leaves it out or sets it to null.
func newer(field, was json.RawMessage) json.RawMessage {
	if field == nil || string(field) == "null" {
		return was
	}
	return field
}

func (t *transcript) announce(call *toolCall) {
	if call.announced == nil {
		call.announced = new(call.Update)
		t.emit(connectors.Event{
			Type: connectors.EventToolCall, CallID: call.id, Tool: cmp.Or(call.Kind, "other"), Text: call.summary(), Input: call.RawInput,
		})
	}
}

// runsCommand reports whether one of the open calls is a command.
func (t *transcript) runsCommand() bool {
	for _, call := range t.calls {
		if call.Kind == "execute" {
			return true
		}
	}
	return false
}

// dropOpenCalls gives a result to the calls that an interrupted turn has left without one.
func (t *transcript) dropOpenCalls() {
	for _, id := range slices.Sorted(maps.Keys(t.calls)) {
		if call := t.calls[id]; call.announced != nil {
			t.emit(connectors.Interrupted(call.id))
		}
		t.dropped[id] = true
	}
	clear(t.calls)
}

func (c *toolCall) summary() string {
	if (c.Kind == "edit" || c.Kind == "read") && len(c.Locations) == 1 {
		return c.Locations[0].Path
	}
	return cmp.Or(c.Title, c.Kind)
}

// result is the call's content, or from an agent that gives none, its raw output.
func (c *toolCall) result() string {
	var raw string
	if json.Unmarshal(c.RawOutput, &raw) != nil {
		raw = string(c.RawOutput)
	}
	return cmp.Or(output(c.Content), raw)
}

func output(content json.RawMessage) string {
	var parts []struct {
		Type    string
		Path    string
		Content struct{ Text string }
	}
	_ = json.Unmarshal(content, &parts)
	var texts []string
	for _, part := range parts {
		if part.Type == "diff" {
			texts = append(texts, "Changed "+part.Path)
		} else if part.Content.Text != "" {
			texts = append(texts, part.Content.Text)
		}
	}
	return strings.Join(texts, "\n")
}
