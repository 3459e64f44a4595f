// Package client reaches the app of a data folder: it finds or starts it,
// calls its API, and follows its streams.
package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
)

// ErrAway says that a request got no whole answer. A change may or may not have been made.
var ErrAway = errors.New("the app does not answer")

// Client calls the API. Its paths are below /api/v1, and a refusal is an *api.Problem.
type Client struct {
	// Reconnect, if set, is asked where the app is when a stream breaks or a
	// GET has no answer, and may wait for it. Only the Repeatable calls send a change twice.
	Reconnect func(context.Context) (home.Server, error)

	server atomic.Pointer[home.Server]
}

// New returns a client of an app.
func New(server home.Server) *Client {
	c := &Client{}
	c.server.Store(&server)
	return c
}

// URL returns where the app listens.
func (c *Client) URL() string { return c.server.Load().URL }

// direct uses no proxy, which would see the token, and keeps no connection,
// which could be to an app that has gone.
func direct(request *http.Request) (*http.Response, error) {
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
}

// open sends a request, and returns the body of its success.
func (c *Client) open(ctx context.Context, method, path string, body []byte, header http.Header) (io.ReadCloser, error) {
	server := c.server.Load()
	request, err := http.NewRequestWithContext(ctx, method, server.URL+api.Prefix+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	response, err := direct(request)
	if err != nil {
		return nil, away(ctx, err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := &api.Problem{Status: response.StatusCode, Code: model.Internal, Detail: fmt.Sprintf("%s answered %s.", server.URL, response.Status)}
	_ = json.NewDecoder(response.Body).Decode(problem)
	return nil, problem
}

// whole is open that reads the answer to its end.
func (c *Client) whole(ctx context.Context, method, path string, body []byte, header http.Header) ([]byte, error) {
	answer, err := c.open(ctx, method, path, body, header)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	content, err := io.ReadAll(answer)
	if err != nil {
		return nil, away(ctx, err)
	}
	return content, nil
}

func away(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", ErrAway, cause)
}

// CodeOf returns the machine-readable kind of an error, or "" for nil.
func CodeOf(err error) model.Code {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Code
	}
	if errors.Is(err, ErrAway) || errors.Is(err, ErrNoApp) {
		return model.Unavailable
	}
	return model.CodeOf(err)
}

// retry returns nil once a read that failed with err is worth another try.
func (c *Client) retry(ctx context.Context, err error) error {
	if c.Reconnect == nil || CodeOf(err) != model.Unavailable {
		return err
	}
	if err := pause(ctx); err != nil {
		return err
	}
	server, err := c.Reconnect(ctx)
	if err != nil {
		return err
	}
	c.server.Store(&server)
	return nil
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(20 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func call[T any](ctx context.Context, c *Client, method, path string, body any, header http.Header) (result T, err error) {
	text, raw := body.([]byte)
	if body != nil && !raw {
		text, err = json.Marshal(body)
		if err != nil {
			return result, err
		}
	}
	answer, err := c.whole(ctx, method, path, text, header)
	if err != nil {
		return result, err
	}
	if len(answer) == 0 {
		return result, nil
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

// Get reads a record or a page.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return repeat[T](ctx, c, http.MethodGet, path, nil, nil)
}

// PostRepeatable is Post that waits for the app as Get does. Its tries share an
// idempotency key, so a change whose answer was lost is not made again.
func PostRepeatable[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return repeat[T](ctx, c, http.MethodPost, path, body, http.Header{"Idempotency-Key": {rand.Text()}})
}

// PatchRepeatable is Patch that waits for the app as Get does.
func PatchRepeatable[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return repeat[T](ctx, c, http.MethodPatch, path, body, nil)
}

// PostOnce is Post with an idempotency key: a repeat gets the first answer. An empty key is none.
func PostOnce[T any](ctx context.Context, c *Client, path, key string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPost, path, body, http.Header{"Idempotency-Key": {key}})
}

func repeat[T any](ctx context.Context, c *Client, method, path string, body any, header http.Header) (T, error) {
	for {
		result, err := call[T](ctx, c, method, path, body, header)
		if err == nil {
			return result, nil
		}
		if err := c.retry(ctx, err); err != nil {
			return result, err
		}
	}
}

// Post sends body as JSON, a []byte as it is, and nothing for nil.
func Post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPost, path, body, nil)
}

// Patch changes the fields that body has.
func Patch[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPatch, path, body, nil)
}

// Put stores a whole record.
func Put[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPut, path, body, nil)
}

// Delete removes a record.
func Delete(ctx context.Context, c *Client, path string) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, path, nil, nil)
	return err
}

// List reads a list to its end. path may have a query.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	return model.All(func(page model.Page) (model.List[T], error) {
		return Get[model.List[T]](ctx, c, path+separator+"limit="+strconv.Itoa(model.MaxPage)+"&after="+url.QueryEscape(page.After))
	})
}
