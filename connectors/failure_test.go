package connectors

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFailureIsSortedByStatusThenByWholeWords(t *testing.T) {
	for _, row := range []struct {
		status  int
		message string
		want    Failure
	}{
		{401, "rate limit", FailureSignIn},
		{429, "unauthorized", FailureRateLimit},
		{400, "API key not valid. Please pass a valid API key.", FailureSignIn},
		{0, "exceeded retry limit, last status: 429", FailureRateLimit},
		{0, "rate_limit_error", FailureRateLimit},
		{0, "connection to 127.0.0.1:401 refused, request 429", FailureOther},
		{0, "could not generate limit order", FailureOther},
	} {
		assert.Equal(t, Outcome{Failure: row.want, Message: row.message}, ClassifyError(row.status, row.message))
	}
}

func TestOnlyRetriesThatCannotHelpAreGivenUp(t *testing.T) {
	for _, row := range []struct {
		status, attempt int
		wait            time.Duration
		hopeless        bool
	}{
		{401, 1, time.Second, false},
		{401, 2, time.Second, true},
		{429, 3, time.Minute, false},
		{429, 4, time.Second, true},
		{429, 1, time.Minute + time.Second, true},
		{500, 2, 20 * time.Second, false},
		{500, 1, 21 * time.Second, true},
		{529, 3, OutagePatience, false},
		{529, 3, OutagePatience + time.Second, true},
		{502, 5, time.Second, false},
		{502, 6, time.Second, true},
		{409, 10, time.Minute, false},
	} {
		outcome, hopeless := Retry{Cause: ClassifyError(row.status, ""), Attempt: row.attempt, Wait: row.wait}.Hopeless()
		assert.Equal(t, row.hopeless, hopeless, "%+v", row)
		assert.Equal(t, row.wait <= time.Minute, outcome.ResetAt.IsZero(), "%+v", row)
	}
}
