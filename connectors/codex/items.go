package codex

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/agentco/agentco/connectors"
)

// item is a message or a tool call, as it starts and again as it completes. Its Type says which fields are set.
type item struct {
	ID     string
	Type   string
	Status string
	// thread is the one that an open call belongs to.
	thread string

	// userMessage
	Content []struct{ Text string }

	// agentMessage and reasoning
	Text    string
	Summary []string

	// commandExecution
	Command   string
	ProcessID string
	Output    string `json:"aggregatedOutput"`

	// fileChange
	Changes []struct {
		Path string `json:"path"`
		Kind struct {
			Type     string `json:"type"`
			MovePath string `json:"move_path,omitempty"`
		} `json:"kind"`
		Diff string `json:"diff"`
	}

	// mcpToolCall
	Server    string
	Tool      string
	Arguments json.RawMessage
	Result    struct{ Content []struct{ Text string } }
	Error     struct{ Message string }

	// webSearch
	Query string

	// collabAgentToolCall and subAgentActivity, by which different models start subagents
	Prompt                         string
	ReceiverThreadIDs              []string
	Kind, AgentThreadID, AgentPath string
}

// call returns the item as a tool call, if it is one.
func (i item) call() (connectors.Event, bool) {
	event := connectors.Event{Type: connectors.EventToolCall, CallID: i.ID}
	switch {
	case i.Type == "commandExecution":
		event.Tool, event.Text = connectors.Shell, script(i.Command)
		event.Input, _ = json.Marshal(object{"command": event.Text})
	case i.Type == "fileChange":
		event.Tool, event.Text = "apply_patch", strings.Join(i.paths(), ", ")
		event.Input, _ = json.Marshal(object{"changes": i.Changes})
	case i.Type == "mcpToolCall":
		event.Tool, event.Text, event.Input = i.Tool, i.Server+": "+i.Tool, i.Arguments
	case i.Type == "webSearch":
		event.Tool, event.Text = "web_search", i.Query
	case i.Type == "collabAgentToolCall":
		event.Tool, event.Text = i.Tool, cmp.Or(i.Prompt, i.Tool)
	case i.Type == "subAgentActivity" && i.Kind == "started":
		event.Tool, event.Text = "spawn_agent", i.AgentPath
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

// paths returns every file that a change writes.
func (i item) paths() (paths []string) {
	for _, change := range i.Changes {
		paths = append(paths, change.Path)
		if change.Kind.MovePath != "" {
			paths = append(paths, change.Kind.MovePath)
		}
	}
	return paths
}

// startedThreads returns the subagents that a completed item has started.
func (i item) startedThreads() []string {
	switch {
	case i.Type == "subAgentActivity" && i.Kind == "started":
		return []string{i.AgentThreadID}
	case i.Type == "collabAgentToolCall" && i.Tool == "spawnAgent" && i.Status == "completed":
		return i.ReceiverThreadIDs
	}
	return nil
}

func (i item) subagentName() string {
	if i.AgentPath == "" {
		return ""
	}
	return "the subagent " + i.AgentPath
}

// script returns a command as the model wrote it, without the system shell that Codex wraps it in. Any
// other shell is left in, since the model could name a program of its own as the shell.
func script(command string) string {
	words, err := shellquote.Split(command)
	if err != nil || len(words) != 3 || words[1] != "-lc" && words[1] != "-c" {
		return command
	}
	folder, shell := path.Split(words[0])
	if slices.Contains([]string{"/bin/", "/usr/bin/"}, folder) && slices.Contains([]string{"sh", "bash", "zsh"}, shell) {
		return words[2]
	}
	return command
}
