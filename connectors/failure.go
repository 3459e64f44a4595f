package connectors

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ClassifyError sorts a model's error by its HTTP status or, where the CLI gives none
// (0), by its words.
func ClassifyError(status int, message string) Outcome {
	words := wordsOf(message)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
	}
	if named := namedStatus().FindStringSubmatch(words); named != nil && status < http.StatusBadRequest {
		status, _ = strconv.Atoi(named[1])
	}
	outcome := Outcome{Failure: FailureOther, Message: message}
	switch {
	case status == http.StatusUnauthorized:
		outcome.Failure = FailureSignIn
	case status == http.StatusTooManyRequests:
		outcome.Failure = FailureRateLimit
	case says("status 401", "unauthorized", "invalid api key", "api key not valid", "api key expired", "not logged in", "log in again", "sign in again"):
		outcome.Failure = FailureSignIn
	case isOutageStatus(status):
		outcome.Failure = FailureUnavailable
	case says("status 429", "too many requests", "rate limit", "rate limited", "usage limit", "quota exceeded"):
		outcome.Failure = FailureRateLimit
	case slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, status), says("prompt is too long"):
		outcome.Refused = true
	case status < http.StatusBadRequest && saysOutage(words):
		outcome.Failure, outcome.Unreached = FailureUnavailable, connectionFault().MatchString(words)
	}
	return outcome
}

// wordsOf returns a message's words in lower case, each between two spaces.
func wordsOf(message string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(message), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ") + " "
}

// Unfinished is the outcome of a CLI that ended without a result, whatever its status.
func (e Exit) Unfinished(cli string) Outcome {
	// A shell or launcher reports a signal as 128 plus its number: HUP, INT, ABRT, KILL, SEGV, TERM.
	if slices.Contains([]int{1, 2, 6, 9, 11, 15}, e.Code-128) {
		return Outcome{Failure: FailureKilled, Message: fmt.Sprintf("%s was ended by signal %d", cli, e.Code-128)}
	}
	return Outcome{Failure: FailureOther, Message: fmt.Sprintf("%s ended without a result (%s)", cli, e.Describe())}
}

// Describe gives the exit status with the last lines of standard error.
func (e Exit) Describe() string {
	lines := strings.Split(strings.TrimSpace(e.Stderr), "\n")
	tail := strings.Join(lines[max(0, len(lines)-5):], "\n")
	if tail == "" {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return fmt.Sprintf("exit status %d: %s", e.Code, tail)
}
