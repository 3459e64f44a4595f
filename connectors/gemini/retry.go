package gemini

import (
	"encoding/json"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

var (
	// retryThought is how Gemini CLI announces a retry: as a whole thought, which is not the model's. Its
	// standard error says more, but comes only when it exits.
	retryThought = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^\[Retry (\d{1,3})/\d+\] (.*)\. Retrying in (\d{1,6})s\.\.\.$`)
	})
	// errorCode is the HTTP status in Google's error, which is passed on as JSON.
	errorCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"code": ?(\d{3})\b`) })
)

// hopelessOutage reports whether an update announces a retry in an outage that is not worth waiting for.
// It then also returns the run's outcome.
func hopelessOutage(u acp.Update) (connectors.Outcome, bool) {
	if u.Type != "agent_thought_chunk" {
		return connectors.Outcome{}, false
	}
	var block struct{ Text string }
	_ = json.Unmarshal(u.Content, &block)
	match := retryThought().FindStringSubmatch(block.Text)
	if match == nil {
		return connectors.Outcome{}, false
	}
	attempt, _ := strconv.Atoi(match[1])
	seconds, _ := strconv.Atoi(match[3])
	status := 0
	if code := errorCode().FindStringSubmatch(match[2]); code != nil {
		status, _ = strconv.Atoi(code[1])
	}
	cause := connectors.ClassifyError(status, match[2])
	if cause.Failure != connectors.FailureUnavailable {
		return connectors.Outcome{}, false
	}
	return connectors.Retry{Cause: cause, Attempt: attempt, Wait: time.Duration(seconds) * time.Second}.Hopeless()
}
