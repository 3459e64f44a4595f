// Package forge speaks to GitHub through the person's own gh, which has their login. It knows no record.
//
// Every request is one "gh api" (client.go), which says what kind of failure it was, asks
// only for what has changed, and keeps to a rate limit. repository.go tells which remotes are
// GitHub's. pull.go, checks.go, remarks.go and issue.go have the requests.
//
// All text that comes from here is a stranger's, until CanWrite has said otherwise of its author.
package forge

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors/spawn"
)

// TokenVariables are those from which gh takes a token.
var TokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

// plainOutput keeps the person's settings from changing what gh prints.
var plainOutput = []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "GH_DEBUG=0", "NO_COLOR=1", "CLICOLOR_FORCE=0"}

const (
	requestTimeout = 2 * time.Minute
	// maxAnswer is how many bytes of an answer are kept, from its end.
	maxAnswer = 32 << 20
	// maxRemembered is how many bytes of answers are kept to ask whether they have changed.
	maxRemembered = 16 << 20
	perPage       = 100
)

// Client runs gh. Any goroutine may use it.
type Client struct {
	// Find returns the path of a program, and Env its whole environment.
	Find func(program string) (string, error)
	Env  func() []string

	mu sync.Mutex
	// remembered has the last answer to each GET, by host and path, and size is that of their bodies.
	remembered map[string]answer
	size       int
	// limited says until when a host has asked to be left alone.
	limited map[string]time.Time
}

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

type answer struct {
	status int
	header http.Header
	body   []byte
}

// Installed reports whether there is a gh.
func (c *Client) Installed() bool {
	_, err := c.Find("gh")
	return err == nil
}

func (c *Client) command(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	path, err := c.Find(program)
	if err != nil {
		return nil, err
	}
	cmd := spawn.Command(ctx, path, args...)
	cmd.Dir, cmd.Env = os.TempDir(), append(c.Env(), plainOutput...)
	return cmd, nil
}

// request runs gh once. flags go to "gh api", and input, unless it is nil, is the body as JSON.
func (c *Client) request(ctx context.Context, host, path string, input any, flags ...string) (answer, error) {
	c.mu.Lock()
	until := c.limited[host]
	c.mu.Unlock()
	if time.Now().Before(until) {
		return answer{}, &Error{Failure: Unavailable, Host: host, Until: until}
	}
	body, err := json.Marshal(input)
	if err != nil {
		return answer{}, err
	}
	if input != nil {
		flags = append(flags, "--input=-")
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	cmd, err := c.command(ctx, "gh", append([]string{"api", path, "--include", "--hostname=" + host, "--header=Accept: application/vnd.github+json"}, flags...)...)
	if err != nil {
		return answer{}, ErrNoGH
	}
	var said bytes.Buffer
	printed, output := io.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(body), output, &said
	read := make(chan answer)
	go func() { read <- readAnswer(printed) }()
	err = cmd.Run()
	output.Close()
	got := <-read
	return got, c.judge(host, got, err, said.String())
}

// readAnswer reads all that "gh api --include" prints. The status is 0 if that is no answer.
func readAnswer(printed io.Reader) (got answer) {
	reader := textproto.NewReader(bufio.NewReader(printed))
	first, _ := reader.ReadLine()
	if fields := strings.Fields(first); len(fields) > 1 {
		got.status, _ = strconv.Atoi(fields[1])
	}
	header, _ := reader.ReadMIMEHeader()
	var body bytes.Buffer
	for {
		_, err := io.CopyN(&body, reader.R, 1<<20)
		body.Next(max(0, body.Len()-maxAnswer))
		if err != nil {
			return answer{got.status, http.Header(header), body.Bytes()}
		}
	}
}

// exitSignedOut is gh's exit status if it has no login at all.
const exitSignedOut = 4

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

// fetch is a GET that asks whether its last answer still holds, which costs nothing of the rate limit.
func (c *Client) fetch(ctx context.Context, host, path string) (answer, error) {
	key := host + "/" + path
	c.mu.Lock()
	last, known := c.remembered[key]
	c.mu.Unlock()
	var flags []string
	if known {
		flags = []string{"--header=If-None-Match: " + last.header.Get("Etag")}
	}
	got, err := c.request(ctx, host, path, nil, flags...)
	if got.status == http.StatusNotModified {
		return last, err
	}
	if err != nil || got.header.Get("Etag") == "" {
		return got, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(got.body) - len(last.body); c.remembered == nil || c.size > maxRemembered {
		c.remembered, c.size = map[string]answer{}, len(got.body)
	}
	c.remembered[key] = got
	return got, nil
}

func decode[T any](host string, got answer, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	// A network's own page, such as a hotel's, can stand in for the answer.
	if err := json.Unmarshal(got.body, &value); err != nil {
		return value, &Error{Failure: Unavailable, Host: host, Message: "its answer cannot be read: " + err.Error()}
	}
	return value, nil
}

// get reads a path below a repository.
func get[T any](ctx context.Context, c *Client, repo Repository, path string) (T, error) {
	got, err := c.fetch(ctx, repo.Host, repo.path(path))
	return decode[T](repo.Host, got, err)
}

func send[T any](ctx context.Context, c *Client, method string, repo Repository, path string, input any) (T, error) {
	got, err := c.request(ctx, repo.Host, repo.path(path), input, "--method="+method)
	return decode[T](repo.Host, got, err)
}

// list reads every page of a list.
func list[T any](ctx context.Context, c *Client, repo Repository, path string) ([]T, error) {
	return listIn(ctx, c, repo, path, func(page []T) []T { return page })
}

// listIn is list for pages that have their items in a field.
func listIn[Page, T any](ctx context.Context, c *Client, repo Repository, path string, itemsOf func(Page) []T) (all []T, err error) {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	for number := 1; ; number++ {
		got, err := c.fetch(ctx, repo.Host, repo.path(fmt.Sprintf("%s%sper_page=%d&page=%d", path, separator, perPage, number)))
		page, err := decode[Page](repo.Host, got, err)
		if err != nil {
			return nil, err
		}
		items := itemsOf(page)
		all = append(all, items...)
		// A full page that has not changed may have been the last when it was remembered.
		if len(items) == 0 || len(items) < perPage && !strings.Contains(got.header.Get("Link"), `rel="next"`) {
			return all, nil
		}
	}
}
