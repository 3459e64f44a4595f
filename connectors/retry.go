package connectors

import (
	"fmt"
	"time"
)

// How much of an outage a CLI rides out by itself. After that the run ends, and the app waits instead.
const (
	// OutageRetries is how many retries a request gets in any case.
	OutageRetries = 2
	// OutagePatience is the longest wait for a retry after those.
	OutagePatience = 7 * time.Second
	// No retry comes after more than these.
	mostOutageRetries = 5
	longestOutageWait = 20 * time.Second
)

// Retry is a CLI's announcement that it will ask the model again.
type Retry struct {
	Cause Outcome
	// Attempt is 1 for the first retry of a request.
	Attempt int
	Wait    time.Duration
}

// Notice is the retry as an event.
func (r Retry) Notice() Event {
	return Event{Type: EventNotice, Text: fmt.Sprintf("Retry %d in %s: %s", r.Attempt, r.Wait.Round(time.Second), r.Cause.Message)}
}

// Hopeless reports whether to give up instead of waiting for the retry, which would keep the agent and
// its folder busy for nothing. It then also returns the run's outcome. A refused key gets one retry,
// in which the CLI may refresh a token.
func (r Retry) Hopeless() (Outcome, bool) {
	switch {
	case r.Cause.Failure == FailureSignIn:
		return r.Cause, r.Attempt > 1
	case r.Cause.Failure == FailureUnavailable:
		slow := r.Wait > longestOutageWait || (r.Attempt > OutageRetries && r.Wait > OutagePatience)
		return r.Cause, slow || r.Attempt > mostOutageRetries
	case r.Wait > time.Minute:
		return Outcome{Failure: FailureRateLimit, Message: r.Cause.Message, ResetAt: time.Now().Add(r.Wait)}, true
	}
	return r.Cause, r.Cause.Failure == FailureRateLimit && r.Attempt > 3
}
