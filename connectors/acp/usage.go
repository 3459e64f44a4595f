package acp

import (
	"encoding/json"

	"github.com/agentco/agentco/connectors"
)

// Usage is the agent's own count for a turn. Agents differ in what it covers.
type Usage struct {
	InputTokens       int64
	OutputTokens      int64
	CachedReadTokens  int64
	CachedWriteTokens int64
	ThoughtTokens     int64
	TotalTokens       int64
}

func (u Usage) plus(v Usage) Usage {
	return Usage{
		u.InputTokens + v.InputTokens, u.OutputTokens + v.OutputTokens, u.CachedReadTokens + v.CachedReadTokens,
		u.CachedWriteTokens + v.CachedWriteTokens, u.ThoughtTokens + v.ThoughtTokens, u.TotalTokens + v.TotalTokens,
	}
}

// allInput returns the input tokens including the cached ones. The protocol leaves open whether
// InputTokens includes them. It does not if it is smaller than they are. Nor does it if the total
// exceeds input plus output by that much, unless the excess is just the thinking.
func (u Usage) allInput() int64 {
	cached, beyond := u.CachedReadTokens+u.CachedWriteTokens, u.TotalTokens-u.InputTokens-u.OutputTokens
	if cached > u.InputTokens || beyond >= cached && beyond != u.ThoughtTokens {
		return u.InputTokens + cached
	}
	return u.InputTokens
}

// usageCounter turns what an agent reports into the usage of one run. Cost is reported for the whole session.
type usageCounter struct {
	emit func(connectors.Event)
	// session is empty if no later run can resume it.
	session string
	before  sessionState
	usage   connectors.Usage
}

// sessionState is the State of a connectors.Session: what the session has cost so far.
type sessionState struct {
	USD float64 `json:"usd"`
}

func newUsageCounter(session connectors.Session, model string, emit func(connectors.Event)) *usageCounter {
	c := &usageCounter{emit: emit, usage: connectors.Usage{Model: model}}
	_ = json.Unmarshal(session.State, &c.before)
	return c
}

func (c *usageCounter) watch(u Update) {
	// An agent says 0 of a model whose price it does not know.
	if u.Type != "usage_update" || u.Cost.Currency != "USD" || u.Cost.Amount <= 0 || u.Cost.Amount == c.before.USD {
		return
	}
	if u.Cost.Amount < c.before.USD {
		c.before.USD = 0 // It counts anew in each process.
	}
	c.usage.CostUSD = new(u.Cost.Amount - c.before.USD)
	c.emit(c.usage.Event(false))
	if c.session != "" {
		state, _ := json.Marshal(sessionState{u.Cost.Amount})
		c.emit(connectors.Event{Type: connectors.EventSession, Session: &connectors.Session{ID: c.session, State: state}})
	}
}

func (c *usageCounter) close(turn Usage) {
	// The total cannot tell whether the output has the thinking already: Gemini CLI leaves it out of both.
	c.usage.InputTokens, c.usage.OutputTokens = turn.allInput(), turn.OutputTokens+turn.ThoughtTokens
	c.usage.CachedTokens = turn.CachedReadTokens
	if event := c.usage.Event(true); event.Usage.Tokens() > 0 {
		c.emit(event)
	}
}
