// Package sessions decides when a conversation gives way to a fresh one, and
// writes what an agent is told: its prompt and the handoff. All of it is pure.
//
// prompt.go, review.go and reply.go each write one kind of prompt, from sections that the other
// files hold. Whatever a person or an agent wrote goes through line, code, block or excerpt
// (markdown.go), which keep it from opening a section of its own, and has a limit to its size.
// A prompt has first what is the same for every task, since providers cache only the start of a request.
package sessions

import (
	"time"

	"github.com/agentco/agentco/db/model"
)

// The limits of a session whose agent sets none.
const (
	defaultMaxRuns     = 20
	defaultMaxTokens   = 500_000
	defaultMaxAgeHours = 72
)

// Rotation returns the first limit that a session has reached, or "". For a CLI
// that compacts its own context, only the limits that the agent sets count.
func Rotation(session model.Session, agent model.AgentFields, compactsContext bool, now time.Time) string {
	for _, limit := range []struct {
		name           string
		set            *int64
		fallback, used int64
	}{
		{"max_runs", agent.SessionMaxRuns, defaultMaxRuns, session.RunCount},
		{"max_tokens", agent.SessionMaxTokens, defaultMaxTokens, session.TokenCount},
		{"max_age_hours", agent.SessionMaxAgeHours, defaultMaxAgeHours, int64(now.Sub(session.CreatedAt.Time()).Hours())},
	} {
		if limit.set == nil && !compactsContext {
			limit.set = &limit.fallback
		}
		if limit.set != nil && limit.used >= *limit.set {
			return limit.name
		}
	}
	return ""
}
