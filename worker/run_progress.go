package worker

import (
	"time"

	"github.com/agentco/agentco/connectors"
)

const (
	// pollTimeout is how long a worker waits for the app to answer a poll.
	// While the app is away no agent can conclude, so the last permits then hold.
	pollTimeout = 10 * time.Second
	pollPause   = 20 * time.Millisecond
)

// progress tells a connector whether the agent has concluded the run, and whether its budget is spent.
//
// An agent concludes through the app's API, so the permits may not say so yet when its turn ends. The
// worker therefore polls: it raises the number in pollFile, and waits for permits that carry that
// number.
func (r *run) progress() connectors.Progress {
	permits := r.folder.permits()
	if !permits.Concluded && r.spec.Request.Reminder != "" {
		poll := r.folder.get(pollFile) + 1
		r.folder.set(pollFile, poll)
		deadline := time.Now().Add(pollTimeout)
		for !permits.Concluded && permits.Polled < poll && !r.ending.Load() && time.Now().Before(deadline) {
			time.Sleep(pollPause)
			permits = r.folder.permits()
		}
	}
	r.offerComments()
	// A run that is being ended gets no further turn.
	return connectors.Progress{Concluded: permits.Concluded || r.ending.Load(), BudgetSpent: r.spent.Load() != nil}
}
