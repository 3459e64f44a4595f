package codex

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
)

// outcomeError ends a run with just this outcome.
type outcomeError struct{ outcome connectors.Outcome }

func (e outcomeError) Error() string { return e.outcome.Message }

// refusedAs gives Codex's refusal of a request a kind of failure.
func refusedAs(failure connectors.Failure, err error) error {
	if errors.Is(err, errEnded) {
		return err
	}
	return outcomeError{connectors.Outcome{Failure: failure, Message: err.Error()}}
}

func outcomeOf(err error) connectors.Outcome {
	if err == nil {
		return connectors.Outcome{}
	}
	if known, ok := errors.AsType[outcomeError](err); ok {
		return known.outcome
	}
	outcome := connectors.ClassifyError(0, err.Error())
	if outcome.Failure == connectors.FailureUnavailable {
		// Only a turn calls the model, so this is about something else, such as an MCP server.
		return connectors.Outcome{Failure: connectors.FailureOther, Message: outcome.Message}
	}
	return outcome
}

// turnError is why a model call failed.
type turnError struct {
	Message string
	Details string `json:"additionalDetails"`
	// Info is the name of a kind of error, or an object with that name as its key.
	Info json.RawMessage `json:"codexErrorInfo"`
}

// providerMessage returns the message in the provider's response. Codex passes that on only for HTTP
// 400, so otherwise it is "".
func (e turnError) providerMessage() string {
	var body struct {
		Detail string
		Error  struct{ Message string }
	}
	_ = json.Unmarshal([]byte(e.Message), &body)
	return body.Error.Message + body.Detail
}

func (e turnError) text() string {
	if message := e.providerMessage(); message != "" {
		return message
	}
	return strings.TrimSpace(e.Message + " " + e.Details)
}

func (e turnError) status() int {
	var kind string
	var withStatus map[string]struct{ HTTPStatusCode int }
	_ = json.Unmarshal(e.Info, &kind)
	_ = json.Unmarshal(e.Info, &withStatus)
	for _, info := range withStatus {
		return info.HTTPStatusCode
	}
	switch {
	case kind == "unauthorized", strings.HasPrefix(e.Message, "Missing environment variable"):
		return http.StatusUnauthorized
	case kind == "usageLimitExceeded", kind == "rateLimitExceeded":
		return http.StatusTooManyRequests
	case kind == "internalServerError", kind == "serverOverloaded":
		return http.StatusServiceUnavailable
	case kind == "badRequest", kind == "contextWindowExceeded", e.providerMessage() != "":
		return http.StatusBadRequest
	}
	return 0
}

func (e turnError) outcome() connectors.Outcome {
	outcome := connectors.ClassifyError(e.status(), e.text())
	if outcome.Failure == connectors.FailureRateLimit {
		outcome.ResetAt = resetTime(e.Message, time.Now())
	}
	return outcome
}
