package opencode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/connectors"
)

func TestRetryIsOfAnOutageUnlessItNamesALimit(t *testing.T) {
	for message, want := range map[string]connectors.Failure{
		"Connection reset by server":         connectors.FailureUnavailable,
		"Something went wrong on our side":   connectors.FailureUnavailable,
		"Too Many Requests":                  connectors.FailureRateLimit,
		"Resource has been exhausted":        connectors.FailureRateLimit,
		"You have reached your weekly limit": connectors.FailureRateLimit,
	} {
		assert.Equal(t, want, retryCause(message).Failure, message)
	}
}
