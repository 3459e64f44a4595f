package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
)

// Client calls the API. Its paths are below /api/v1.
type Client struct {
	T          testing.TB
	URL, Token string
	// Transport, if set, is the way to URL.
	Transport http.RoundTripper
}

// Fields are a request's body.
type Fields = map[string]any

// Response is an answer, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Problem returns the answer as an error.
func (r Response) Problem() (problem api.Problem) {
	_ = json.Unmarshal(r.Body, &problem)
	return problem
}

// As returns the client with another token.
func (c Client) As(token string) Client {
	c.Token = token
	return c
}

// Request returns a request that can be changed before Send. A string is sent as it is.
func (c Client) Request(method, path string, body any) *http.Request {
	c.T.Helper()
	var reader io.Reader
	if raw, ok := body.(string); ok {
		reader = strings.NewReader(raw)
	} else if body != nil {
		text, err := json.Marshal(body)
		require.NoError(c.T, err)
		reader = bytes.NewReader(text)
	}
	request, err := http.NewRequest(method, c.URL+api.Prefix+path, reader)
	require.NoError(c.T, err)
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return request
}

// Connections are not kept, since tests kill the app and start another on its port.
var transport http.RoundTripper = &http.Transport{DisableKeepAlives: true}

// Send sends a request.
func (c Client) Send(request *http.Request) Response {
	c.T.Helper()
	response, err := (&http.Client{Transport: cmp.Or(c.Transport, transport), Timeout: Patience}).Do(request)
	require.NoError(c.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(c.T, err)
	return Response{response.StatusCode, response.Header, body}
}

// Do makes a request, whatever comes of it.
func (c Client) Do(method, path string, body any) Response {
	c.T.Helper()
	return c.Send(c.Request(method, path, body))
}

// Caller is a Client, or an App.
type Caller interface{ client() Client }

func (c Client) client() Client { return c }

// Call makes a request that must succeed, and returns its body.
func Call[T any](caller Caller, method, path string, body any) (result T) {
	c := caller.client()
	c.T.Helper()
	response := c.Do(method, path, body)
	require.Less(c.T, response.Status, 300, "%s %s: %s", method, path, response.Body)
	if len(response.Body) > 0 {
		require.NoError(c.T, json.Unmarshal(response.Body, &result))
	}
	return result
}

// Get is Call with GET.
func Get[T any](caller Caller, path string) T {
	caller.client().T.Helper()
	return Call[T](caller, http.MethodGet, path, nil)
}

// Post is Call with POST.
func Post[T any](caller Caller, path string, body any) T {
	caller.client().T.Helper()
	return Call[T](caller, http.MethodPost, path, body)
}

// Patch is Call with PATCH.
func Patch[T any](caller Caller, path string, body any) T {
	caller.client().T.Helper()
	return Call[T](caller, http.MethodPatch, path, body)
}

// List reads a list, whose path has no query, to its end.
func List[T any](caller Caller, path string) []T {
	caller.client().T.Helper()
	items, _ := model.All(func(page model.Page) (model.List[T], error) {
		return Get[model.List[T]](caller, path+"?limit=500&after="+page.After), nil
	})
	return items
}
