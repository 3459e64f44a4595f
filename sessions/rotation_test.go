package sessions_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

func TestSessionRotatesAtTheFirstLimitThatItReaches(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	const limit = 72 * time.Hour
	for name, c := range map[string]struct {
		runs, tokens int64
		age          time.Duration
		agent        model.AgentFields
		compacts     bool
		want         string
	}{
		"just under all":        {runs: 19, tokens: 499_999, age: limit - time.Second},
		"runs":                  {runs: 20, want: "max_runs"},
		"tokens":                {tokens: 500_000, want: "max_tokens"},
		"age":                   {age: limit, want: "max_age_hours"},
		"clock set back":        {age: -limit},
		"raised for the agent":  {runs: 20, agent: model.AgentFields{SessionMaxRuns: new(int64(21))}},
		"compacts its context":  {runs: 99, tokens: 9e6, age: 9 * limit, compacts: true},
		"compacts, with limits": {runs: 99, tokens: 10, compacts: true, agent: model.AgentFields{SessionMaxTokens: new(int64(10))}, want: "max_tokens"},
	} {
		session := model.Session{Record: model.Record{CreatedAt: model.At(now.Add(-c.age))}, RunCount: c.runs, TokenCount: c.tokens}
		require.Equal(t, c.want, sessions.Rotation(session, c.agent, c.compacts, now), name)
	}
}
