package opencode

import (
	"regexp"
	"sync"

	"github.com/agentco/agentco/connectors"
)

var mentionsLimit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)limit|quota|exhausted|credit|balance`) })

// retryCause sorts the error that OpenCode is about to retry. It gives the provider's words and no
// status. But it retries only rate limits and outages, so what is not the one is the other.
func retryCause(message string) connectors.Outcome {
	cause := connectors.ClassifyError(0, message)
	if cause.Failure != connectors.FailureOther {
		return cause
	}
	if mentionsLimit().MatchString(message) {
		return connectors.Outcome{Failure: connectors.FailureRateLimit, Message: message}
	}
	return connectors.Outcome{Failure: connectors.FailureUnavailable, Message: message}
}
