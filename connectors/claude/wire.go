package claude

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// line is any line of Claude Code's output. Type says which fields are set.
type line struct {
	Type      string
	Subtype   string
	SessionID string `json:"session_id"`
	// fault stands for a line that could not be read.
	fault *connectors.Event

	// system, init
	Model string

	// assistant and user
	Message message
	// Parent is set on the messages of a subagent.
	Parent     string `json:"parent_tool_use_id"`
	IsAPIError bool   `json:"is_api_error_message"`
	// Error is a class such as "rate_limit".
	Error string

	// stream_event
	Event struct {
		Type    string
		Message message
		Usage   tokens
		Delta   struct {
			StopReason string `json:"stop_reason"`
		}
	}

	// system, api_retry
	Attempt      int
	RetryDelayMS float64 `json:"retry_delay_ms"`
	ErrorStatus  int     `json:"error_status"`

	// system, background_tasks_changed: all that is open now
	Tasks []backgroundTask

	// system, session_state_changed; and command_lifecycle, which is about one of our prompts
	State       string
	CommandUUID string `json:"command_uuid"`

	// rate_limit_event
	RateLimit rateLimit `json:"rate_limit_info"`

	// control_request
	RequestID string `json:"request_id"`
	Request   struct {
		Subtype   string
		ToolName  string `json:"tool_name"`
		ToolUseID string `json:"tool_use_id"`
		Input     json.RawMessage
	}

	// control_response
	Response struct {
		RequestID string `json:"request_id"`
		Error     string
		Response  struct{ Models []listedModel }
	}

	// result
	TerminalReason string `json:"terminal_reason"`
	IsError        bool   `json:"is_error"`
	NumTurns       *int   `json:"num_turns"`
	Result         string
	Errors         []string
	StopReason     string `json:"stop_reason"`
	APIErrorStatus int    `json:"api_error_status"`
	// ModelUsage counts subagents too, and unlike total_cost_usd leaves out earlier runs.
	ModelUsage map[string]modelUsage `json:"model_usage_since_last_result"`
	Usage      tokens
}

// readLines returns a channel that is closed when the output ends.
func readLines(stdout io.Reader) <-chan line {
	lines := make(chan line)
	report := func(fault connectors.Event) { lines <- line{fault: &fault} }
	go func() {
		defer close(lines)
		connectors.ReadLines(stdout, func(text []byte, cut bool) {
			var l line
			if connectors.Decode(name, text, cut, &l, report) {
				lines <- l
			}
		})
	}()
	return lines
}

type backgroundTask struct {
	Type        string `json:"task_type"`
	Description string
	// Ambient marks Claude Code's own housekeeping.
	Ambient bool
}

type message struct {
	ID      string
	Content []block
	Usage   tokens
}

type tokens struct {
	Input       int64 `json:"input_tokens"`
	Output      int64 `json:"output_tokens"`
	CacheReads  int64 `json:"cache_read_input_tokens"`
	CacheWrites int64 `json:"cache_creation_input_tokens"`
}

type modelUsage struct {
	Input       int64 `json:"inputTokens"`
	Output      int64 `json:"outputTokens"`
	CacheReads  int64 `json:"cacheReadInputTokens"`
	CacheWrites int64 `json:"cacheCreationInputTokens"`
	CostUSD     float64
	CostBasis   string
}

type block struct {
	Type      string
	Text      string
	Thinking  string
	ID        string
	Name      string
	Input     json.RawMessage
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	// Content is a string or a list of blocks.
	Content json.RawMessage
}

func (b block) output() string {
	var text string
	if json.Unmarshal(b.Content, &text) == nil {
		return text
	}
	var blocks []block
	_ = json.Unmarshal(b.Content, &blocks)
	parts := make([]string, len(blocks))
	for i, part := range blocks {
		parts[i] = cmp.Or(part.Text, "["+part.Type+"]")
	}
	return strings.Join(parts, "\n")
}

// summary says what a tool call does.
func summary(tool string, input json.RawMessage) string {
	var in struct {
		Command, Pattern, URL, Query, Description string
		FilePath                                  string `json:"file_path"`
	}
	_ = json.Unmarshal(input, &in)
	return cmp.Or(in.Command, in.FilePath, in.Pattern, in.URL, in.Query, in.Description, tool)
}
