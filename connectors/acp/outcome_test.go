package acp

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

func TestAgentsErrorIsAnOutageOnlyIfItSaysSo(t *testing.T) {
	for err, want := range map[error]connectors.Failure{
		&jsonrpc.Error{Code: 503, Message: "Try later"}:                                   connectors.FailureUnavailable,
		&jsonrpc.Error{Code: 500, Message: "Internal Server Error"}:                       connectors.FailureUnavailable,
		&jsonrpc.Error{Code: -32603, Message: "Internal error: API Error: 529 Try later"}: connectors.FailureUnavailable,
		&jsonrpc.Error{Code: 500, Message: "Cannot read properties of undefined"}:         connectors.FailureOther,
		&jsonrpc.Error{Code: -32603, Message: "Internal error"}:                           connectors.FailureOther,
		errors.New("Agentco's own call: connection refused"):                              connectors.FailureOther,
	} {
		assert.Equal(t, want, outcomeOf(err).Failure, err.Error())
	}
}
