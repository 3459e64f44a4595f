package codex

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
)

// overWebSocket matches a failure that Codex gets round by itself, by falling back to HTTPS.
var overWebSocket = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)websocket|\bwss?://`) })

// outage is the failures in a row of one thread's model call. Codex does not say how long it will wait
// before a retry, so connectors.Retry cannot judge them.
type outage struct {
	since    time.Time
	failures int
}

// hopeless counts a failure, and reports whether to give up.
func (o *outage) hopeless(cause turnError, now time.Time) bool {
	if o.failures == 0 {
		o.since = now
	}
	o.failures++
	// Codex waits for the network without end, and each such notice stands for several requests.
	repeated := o.failures > connectors.OutageRetries || strings.Contains(cause.Message, "waiting for network")
	return repeated && now.Sub(o.since) > connectors.OutagePatience
}

// noteRetry ends the run if an outage has gone on for too long.
func (c *conversation) noteRetry(n notification) {
	outcome := n.Error.outcome()
	if outcome.Failure != connectors.FailureUnavailable || overWebSocket().MatchString(n.Error.Details) || c.work.gaveUp != nil {
		return
	}
	current := c.work.outages[n.ThreadID]
	hopeless := current.hopeless(n.Error, time.Now())
	c.work.outages[n.ThreadID] = current
	if !hopeless {
		return
	}
	// The message beside the details only announces the retry.
	outcome.Message = strings.TrimSpace(strings.TrimPrefix(outcome.Message, n.Error.Message))
	c.work.gaveUp = outcomeError{outcome}
	c.send("turn/interrupt", object{"threadId": n.ThreadID, "turnId": n.TurnID})
}
