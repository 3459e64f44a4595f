package connectors

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOutageIsKnownByItsStatusWhateverItsWords(t *testing.T) {
	for _, status := range []int{500, 502, 503, 504, 520, 529} {
		assert.Equal(t, FailureUnavailable, ClassifyError(status, "the rate limit service is away").Failure, status)
	}
	for _, status := range []int{400, 403, 404, 501, 505} {
		assert.Equal(t, FailureOther, ClassifyError(status, "overloaded: connection refused").Failure, status)
	}
}

func TestOutageIsKnownByTheWordsOfEachCLI(t *testing.T) {
	for message, unreached := range map[string]bool{
		"API Error: 503 Try again in a moment.":                                   false,
		"unexpected status 529 <unknown status code>":                             false,
		"We’re currently experiencing high demand":                                false,
		"Provider is overloaded":                                                  false,
		"Proxy refused to open a tunnel: 502 Bad Gateway":                         false,
		"stream disconnected before completion: stream closed":                    false,
		"which failed with: stream_truncated":                                     false,
		"terminated":                                                              false,
		"stream disconnected before completion: error sending request":            true,
		"API Error: Can't reach the API server — check your internet (EAI_AGAIN)": true,
		"API Error: Connection to the API was lost (ECONNRESET).":                 true,
		"Cannot connect to API: ECONNREFUSED: Unable to connect.":                 true,
		"ENETUNREACH: Was there a typo in the url or port?":                       true,
		"API Error: Couldn't connect through your proxy (ERR_PROXY_TUNNEL)":       true,
		"getaddrinfo ENOTFOUND model.invalid":                                     true,
		"Error: exception TypeError: fetch failed sending request":                true,
	} {
		assert.Equal(t, Outcome{Failure: FailureUnavailable, Message: message, Unreached: unreached}, ClassifyError(0, message))
	}
}

func TestWhatWaitingCannotMendIsNoOutage(t *testing.T) {
	for _, message := range []string{
		"Internal error",
		"the file has 500 lines, and port 503 is taken",
		"the process was terminated",
		"unexpected status 400 Bad Request: the function is overloaded",
		"Proxy refused to open a tunnel: 403 Forbidden",
		"Connection failed: HTTP/1.1 status 403 The sandbox does not allow model.invalid",
		"Unable to connect to API: Self-signed certificate detected",
	} {
		assert.Equal(t, FailureOther, ClassifyError(0, message).Failure, message)
	}
}

func TestOutageWithALongWaitIsNoRateLimit(t *testing.T) {
	outcome, hopeless := Retry{Cause: ClassifyError(503, "away"), Attempt: 1, Wait: time.Hour}.Hopeless()
	assert.True(t, hopeless)
	assert.Equal(t, Outcome{Failure: FailureUnavailable, Message: "away"}, outcome)
}
