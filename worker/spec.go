// Package worker is the detached process that owns one run, its journal, and
// the handle by which the app watches it. A worker never opens the database, so
// it goes on while the app or the database is away.
package worker

import (
	"fmt"
	"time"

	"github.com/agentco/agentco/connectors"
)

// Subcommand is the argument that makes the binary a worker.
const Subcommand = "worker"

// Spec is a worker's job. It holds secrets, so it goes by stdin and is never stored.
type Spec struct {
	RunID     string             `json:"runId"`
	Connector string             `json:"connector"`
	Request   connectors.Request `json:"request"`
	Limits    Limits             `json:"limits"`
	// Secrets maps names to the values that must not reach the journal.
	Secrets map[string]string `json:"secrets"`
	Budget  Budget            `json:"budget"`
	// Inputs and Permits are written to the run's folder by the app.
	Inputs  []File  `json:"-"`
	Permits Permits `json:"-"`
	// BaseCommit is copied to the journal's first record.
	BaseCommit string `json:"baseCommit"`
}

// Budget is what a run may still spend. Nil is no limit.
type Budget struct {
	// Tokens counts input and output.
	Tokens *int64   `json:"tokens,omitempty"`
	USD    *float64 `json:"usd,omitempty"`
	// Price gives a cost to usage that has none.
	Price *connectors.Price `json:"price,omitempty"`
}

// spentBy says in words how usage has reached the budget, or nothing if it has not.
func (b Budget) spentBy(usage connectors.Usage) string {
	cost := usage.CostUSD
	if cost == nil && b.Price != nil {
		cost = new(b.Price.Of(usage))
	}
	switch {
	case b.Tokens != nil && usage.Tokens() >= *b.Tokens:
		return fmt.Sprintf("the run used %d tokens, and %d were left", usage.Tokens(), *b.Tokens)
	case b.USD != nil && cost != nil && *cost >= *b.USD:
		return fmt.Sprintf("the run cost $%.4f, and $%.4f was left", *cost, *b.USD)
	}
	return ""
}

// Limits bound a run. Each side counts them in ticks of its own, which do not
// pass while the computer sleeps and which the wall clock does not move.
type Limits struct {
	Time time.Duration `json:"time"`
	Idle time.Duration `json:"idle"`
	// Approval is how long a call may wait for the person. That counts against
	// neither Time nor Idle, but against Deadline, if that is not 0.
	Approval time.Duration `json:"approval"`
	Deadline time.Duration `json:"deadline"`
	// Lease is how long the app waits for the worker's heartbeat, and Orphan
	// how long the worker waits for the app's.
	Lease     time.Duration `json:"lease"`
	Orphan    time.Duration `json:"orphan"`
	StopGrace time.Duration `json:"stopGrace"`
}

// Tick returns how often to beat and count, so that the shortest of some
// limits spans several ticks.
func Tick(limits ...time.Duration) time.Duration {
	tick := time.Second
	for _, limit := range limits {
		tick = min(tick, limit/10)
	}
	return max(tick, 10*time.Millisecond)
}

// Silence measures, in ticks, how long a value has not changed.
type Silence struct {
	last   int64
	length time.Duration
}

// Observe notes the value after a tick, and returns how long it has been the same.
func (s *Silence) Observe(value int64, tick time.Duration) time.Duration {
	if s.length += tick; value != s.last {
		s.last, s.length = value, 0
	}
	return s.length
}
