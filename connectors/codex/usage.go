package codex

import "github.com/agentco/agentco/connectors"

type tokens struct{ InputTokens, CachedInputTokens, OutputTokens int64 }

// meter adds up the model calls of the agent and its subagents. Codex reports
// each with its thread's total, which includes earlier runs.
type meter struct {
	// turns has those that began in this run.
	turns map[string]bool
	// totals has each thread's last total.
	totals map[string]tokens
	usage  connectors.Usage
}

func newMeter() meter { return meter{turns: map[string]bool{}, totals: map[string]tokens{}} }

// count reports whether a notification was of a new call. Codex repeats the last one on a resume, and after an error.
func (m *meter) count(n notification) bool {
	repeated := n.TokenUsage.Total == m.totals[n.ThreadID]
	m.totals[n.ThreadID] = n.TokenUsage.Total
	if repeated || !m.turns[n.TurnID] {
		return false
	}
	call := n.TokenUsage.Last
	m.usage.InputTokens += call.InputTokens
	m.usage.CachedTokens += call.CachedInputTokens
	m.usage.OutputTokens += call.OutputTokens
	return m.usage.Tokens() > 0
}
