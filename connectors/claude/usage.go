package claude

import "github.com/agentco/agentco/connectors"

// usageCounter counts a run's usage. Only a result has exact totals and a cost, so
// until the next one the model's calls are added up.
type usageCounter struct {
	fromResults connectors.Usage
	cost        float64
	// unpriced is set once some of the usage has no known cost.
	unpriced bool
	// calls are those since the last result, by message. streaming has the
	// latest message of the agent ("") and of each subagent.
	calls     map[string]tokens
	streaming map[string]string
	changed   bool
}

// note records the tokens of a model call. Each block of a message repeats them, so the highest
// figures count.
func (c *usageCounter) note(call message) {
	old, u := c.calls[call.ID], call.Usage
	now := tokens{max(old.Input, u.Input), max(old.Output, u.Output), max(old.CacheReads, u.CacheReads), max(old.CacheWrites, u.CacheWrites)}
	if now == old {
		return
	}
	if c.calls == nil {
		c.calls = map[string]tokens{}
	}
	c.calls[call.ID], c.changed = now, true
}

// stream records a stream event. It reports whether a model call has just ended and another will
// follow, which is when the worker should check the budget.
func (c *usageCounter) stream(l line) bool {
	switch l.Event.Type {
	case "message_start":
		if c.streaming == nil {
			c.streaming = map[string]string{}
		}
		c.streaming[l.Parent] = l.Event.Message.ID
		c.note(l.Event.Message)
	case "message_delta":
		c.note(message{ID: c.streaming[l.Parent], Usage: l.Event.Usage})
		return l.Event.Delta.StopReason != "end_turn" || l.Parent != ""
	}
	return false
}

// addResult adds a result's usage. A run has several results when background work wakes the model again.
func (c *usageCounter) addResult(l line) {
	if l.ModelUsage == nil {
		u := l.Usage
		l.ModelUsage = map[string]modelUsage{"": {Input: u.Input, Output: u.Output, CacheReads: u.CacheReads, CacheWrites: u.CacheWrites}}
	}
	for _, u := range l.ModelUsage {
		tokens{u.Input, u.Output, u.CacheReads, u.CacheWrites}.addTo(&c.fromResults)
		c.cost += u.CostUSD
		c.unpriced = c.unpriced || u.CostBasis == "unknown"
	}
	c.calls, c.changed = nil, true
}

func (t tokens) addTo(usage *connectors.Usage) {
	usage.InputTokens += t.Input + t.CacheReads + t.CacheWrites
	usage.CachedTokens += t.CacheReads
	usage.OutputTokens += t.Output
}

func (c *usageCounter) report(emit func(connectors.Event), closing bool) {
	usage := c.fromResults
	for _, call := range c.calls {
		call.addTo(&usage)
	}
	if c.cost > 0 && !c.unpriced && len(c.calls) == 0 {
		usage.CostUSD = new(c.cost)
	}
	if c.changed && usage.Tokens() > 0 {
		emit(usage.Event(closing))
	}
	c.changed = false
}
