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
	"context"
	"encoding/json"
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
