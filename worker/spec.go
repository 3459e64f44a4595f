package worker

import (
	"cmp"
	"fmt"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/worker/sandbox"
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
	// Sandbox is nil for a run that has none. The worker adds its own folders to it.
	Sandbox *sandbox.Plan `json:"sandbox,omitempty"`
	// Inputs, Permits and Port are written to the run's folder by the app.
	Inputs  []File  `json:"-"`
	Permits Permits `json:"-"`
	Port    int     `json:"-"`
	// BaseCommit is copied to the journal's first record.
	BaseCommit string `json:"baseCommit"`
}

// Budget is what a run may still spend. Nil is no limit.
type Budget struct {
	// Tokens counts input and output.
	Tokens *int64   `json:"tokens,omitempty"`
	USD    *float64 `json:"usd,omitempty"`
	// Price is that of the model that the run is started with, if it has one.
	Price *connectors.Price `json:"price,omitempty"`
	// Prices give a cost to usage that has none, also if only the CLI knows the model. Without them Price does.
	Prices *connectors.Prices `json:"prices,omitempty"`
}

// Share is a run's part of a budget. Nil is no limit.
type Share struct {
	Tokens *int64   `json:"tokens,omitempty"`
	USD    *float64 `json:"usd,omitempty"`
}

// within returns the budget with a share's limits in place of its own.
func (b Budget) within(share Share) Budget {
	b.Tokens, b.USD = cmp.Or(share.Tokens, b.Tokens), cmp.Or(share.USD, b.USD)
	return b
}

// costOf returns what usage counts as in dollars, or nil. asked and named are as in Prices.ModelOf.
func (b Budget) costOf(usage connectors.Usage, asked, named string) *float64 {
	switch {
	case usage.CostUSD != nil:
		return usage.CostUSD
	case b.Prices != nil:
		return new(b.Prices.OrDearest(b.Prices.ModelOf(asked, named)).Of(usage))
	case b.Price != nil:
		return new(b.Price.Of(usage))
	}
	return nil
}

// spentBy returns a sentence that says how usage has reached the budget, or "" if it has not.
func (b Budget) spentBy(usage connectors.Usage, asked, named string) string {
	cost := b.costOf(usage, asked, named)
	switch {
	case b.Tokens != nil && usage.Tokens() >= *b.Tokens:
		return fmt.Sprintf("the run used %d tokens, and %d were left", usage.Tokens(), *b.Tokens)
	case b.USD != nil && cost != nil && *cost >= *b.USD:
		return fmt.Sprintf("the run cost $%.4f, and $%.4f was left", *cost, *b.USD)
	}
	return ""
}

// Limits bound a run. The app and the worker measure them by counting ticks, so time in which the
// computer sleeps does not count, and setting the clock changes nothing.
type Limits struct {
	// Time is how long the agent may work, and Idle how long it may print nothing.
	Time time.Duration `json:"time"`
	Idle time.Duration `json:"idle"`
	// Approval is how long a tool call may wait for the person. That wait counts against neither Time nor
	// Idle. It does count against Deadline, which is the time left until the task must end, or 0 for none.
	Approval time.Duration `json:"approval"`
	Deadline time.Duration `json:"deadline"`
	// Lease is how long the app waits for the worker's heartbeat, and Orphan
	// how long the worker waits for the app's.
	Lease     time.Duration `json:"lease"`
	Orphan    time.Duration `json:"orphan"`
	StopGrace time.Duration `json:"stopGrace"`
}
