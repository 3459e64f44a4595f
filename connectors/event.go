package connectors

import (
	"encoding/json"
	"time"
)

// EventType says what an Event holds.
type EventType string

// The types of event that make up a transcript.
const (
	// EventText is a whole message or line, never a fragment of one: secrets
	// are removed event by event.
	EventText       EventType = "text"
	EventThinking   EventType = "thinking"
	EventToolCall   EventType = "tool_call"
	EventToolResult EventType = "tool_result"
	// EventUsage carries this run's totals so far, and replaces earlier ones.
	EventUsage EventType = "usage"
	// EventError is a fault that the CLI reported, or a line that could not be
	// read. It does not decide the outcome.
	EventError EventType = "error"
	// EventNotice is a remark that is not the model's: a retry, a denied command.
	EventNotice EventType = "notice"
	// EventStderr is a line of the agent's standard error.
	EventStderr EventType = "stderr"
)

// The types of event that steer the run and are not shown.
const (
	// EventSession names the CLI's session as soon as it is known, and again
	// whenever its State changes.
	EventSession EventType = "session"
	// EventQuota says how much of a subscription is used. Each of its windows replaces the last one with that name.
	EventQuota EventType = "quota"
	// EventFinished says that the CLI has given its result. If it then neither
	// exits nor does further work, the worker ends it after a short grace.
	EventFinished EventType = "finished"
	// EventReminded says that a turn has ended well, and that the next prompt is only a reminder. A CLI
	// that exits cleanly instead of answering it has still succeeded.
	EventReminded EventType = "reminded"
)

// Event is one step of a run.
type Event struct {
	Type EventType `json:"type"`
	// Text is the message; for a tool call, one line that says what it does
	// (the command, the path); for a tool result, its output.
	Text string `json:"text,omitempty"`
	// CallID pairs a tool result with its call, and is unique within the run.
	CallID  string          `json:"callId,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	IsError bool            `json:"isError,omitempty"`
	Usage   *Usage          `json:"usage,omitempty"`
	Session *Session        `json:"session,omitempty"`
	Quota   []QuotaWindow   `json:"quota,omitempty"`
	// Closing marks usage that comes with the CLI's result. The worker does not stop the run over it,
	// since nothing more would be spent anyway.
	Closing bool `json:"-"`
}

// QuotaWindow is one of the periods for which a subscription limits its use.
type QuotaWindow struct {
	Name        string    `json:"name" doc:"Such as week, or 5 hours."`
	Minutes     int64     `json:"minutes" doc:"How long it is; 0 if that is unknown."`
	UsedPercent float64   `json:"usedPercent"`
	ResetAt     time.Time `json:"resetAt"`
}

// Usage is what one run consumed, never a session's running total.
type Usage struct {
	InputTokens int64 `json:"inputTokens"`
	// OutputTokens includes thinking.
	OutputTokens int64 `json:"outputTokens"`
	// CachedTokens is the part of InputTokens that was read from a cache.
	CachedTokens int64 `json:"cachedTokens"`
	// CostUSD is nil where the CLI reports no price.
	CostUSD *float64 `json:"costUsd"`
	// Model is the one that the agent itself ran on, where the CLI names it.
	Model string `json:"model,omitempty"`
}

// Tokens is what counts against a limit.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }

// The most that one run is believed to use.
const (
	maxTokens  = 1_000_000_000_000
	maxCostUSD = 1_000_000
)

// Event returns the usage as an event. A token count that cannot be true is brought within bounds, and
// such a cost becomes unknown. So a negative figure can never add to what is left of a budget.
func (u Usage) Event(closing bool) Event {
	u.InputTokens, u.OutputTokens = min(max(0, u.InputTokens), maxTokens), min(max(0, u.OutputTokens), maxTokens)
	u.CachedTokens = min(max(0, u.CachedTokens), u.InputTokens)
	if cost := u.CostUSD; cost != nil && !(0 <= *cost && *cost <= maxCostUSD) { // This way round it also catches NaN.
		u.CostUSD = nil
	}
	return Event{Type: EventUsage, Usage: &u, Closing: closing}
}
