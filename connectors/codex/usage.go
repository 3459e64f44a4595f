package codex

import "github.com/agentco/agentco/connectors"

type tokens struct{ InputTokens, CachedInputTokens, OutputTokens int64 }

// usageCounter adds up the model calls of the agent and its subagents. Codex reports
// each with its thread's total, which includes earlier runs.
type usageCounter struct {
	// turns has those that began in this run.
	turns map[string]bool
	// totals has each thread's last total.
	totals map[string]tokens
	usage  connectors.Usage
}

func newUsageCounter() usageCounter {
	return usageCounter{turns: map[string]bool{}, totals: map[string]tokens{}}
}

// count reports whether a notification was of a new call. Codex repeats the last one on a resume, and after an error.
func (c *usageCounter) count(n notification) bool {
	repeated := n.TokenUsage.Total == c.totals[n.ThreadID]
	c.totals[n.ThreadID] = n.TokenUsage.Total
	if repeated || !c.turns[n.TurnID] {
		return false
	}
	call := n.TokenUsage.Last
	c.usage.InputTokens += call.InputTokens
	c.usage.CachedTokens += call.CachedInputTokens
	c.usage.OutputTokens += call.OutputTokens
	return c.usage.Tokens() > 0
}
