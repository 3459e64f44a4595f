package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// ErrNoGH says that gh is not installed.
var ErrNoGH = errors.New(`GitHub's gh is not installed: install it, and run "gh auth login"`)

// Failure is a kind of Error.
type Failure int

// The kinds.
const (
	// Refused is an answer that asking again would not change.
	Refused Failure = iota
	SignedOut
	// Unavailable is an outage or a rate limit.
	Unavailable
)

// Error is a request that has failed.
type Error struct {
	Failure Failure
	Host    string
	Message string
	// Until is set for a rate limit.
	Until time.Time
}

func (e *Error) Error() string {
	switch {
	case e.Failure == SignedOut:
		return fmt.Sprintf("gh is not signed in to %s (%s)", e.Host, e.Message)
	case !e.Until.IsZero():
		return fmt.Sprintf("the rate limit of %s is used up until %s", e.Host, e.Until.UTC().Format(time.RFC3339))
	case e.Failure == Unavailable:
		return fmt.Sprintf("%s does not answer (%s)", e.Host, e.Message)
	}
	return fmt.Sprintf("%s refuses it (%s)", e.Host, e.Message)
}

// Passing returns the error if it is one of its host, which can pass without a change to the request, and otherwise nil.
func Passing(err error) *Error {
	if failed, ok := errors.AsType[*Error](err); ok && failed.Failure != Refused {
		return failed
	}
	return nil
}

// IsRefusal reports whether GitHub has said no.
func IsRefusal(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.Failure == Refused
}

// judge returns the error that an answer amounts to. exit and said are gh's.
func (c *Client) judge(host string, got answer, exit error, said string) error {
	until := limitIn(got)
	if !until.IsZero() {
		c.mu.Lock()
		if c.limited == nil {
			c.limited = map[string]time.Time{}
		}
		c.limited[host] = until
		c.mu.Unlock()
	}
	if exit == nil || got.status == http.StatusNotModified {
		return nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	failed := &Error{Host: host, Message: cmp.Or(messageIn(got.body), strings.TrimPrefix(first, "gh: "), exit.Error())}
	ended, _ := errors.AsType[*exec.ExitError](exit)
	switch {
	case ended != nil && ended.ExitCode() == exitSignedOut:
		failed.Failure, failed.Message = SignedOut, "it has no login"
	case got.status == http.StatusUnauthorized:
		failed.Failure = SignedOut
	case isLimited(got) && !until.IsZero():
		failed.Failure, failed.Until = Unavailable, until
	case got.status < http.StatusMultipleChoices, got.status >= http.StatusInternalServerError:
		// There was no answer, or it broke off.
		failed.Failure = Unavailable
	}
	return failed
}

func isLimited(got answer) bool {
	return got.status == http.StatusForbidden || got.status == http.StatusTooManyRequests
}

// limitIn returns until when an answer asks for no further request, or the zero time.
func limitIn(got answer) time.Time {
	if seconds, err := strconv.Atoi(got.header.Get("Retry-After")); err == nil && isLimited(got) {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset, err := strconv.ParseInt(got.header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && got.header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Unix(reset+1, 0)
	}
	if got.status == http.StatusTooManyRequests || isLimited(got) && strings.Contains(messageIn(got.body), "rate limit") {
		return time.Now().Add(time.Minute)
	}
	return time.Time{}
}

// messageIn returns what the body of an error says.
func messageIn(body []byte) string {
	var problem struct {
		Message string
		Errors  []struct{ Message, Field, Code string }
	}
	// Some errors are plain strings, and then the message says enough.
	_ = json.Unmarshal(body, &problem)
	for _, detail := range problem.Errors {
		if text := cmp.Or(detail.Message, strings.TrimSpace(detail.Field+" "+detail.Code)); text != "" {
			problem.Message += ": " + text
		}
	}
	return problem.Message
}
