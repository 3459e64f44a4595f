//go:build unix

package limits_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// sendThenRead behaves as Python's urllib does: it asks for the connection to be closed, and reads only when it has sent all.
// It then reads to the connection's end, which a reset turns into an error.
func sendThenRead(t *testing.T, request *http.Request) (status int, body []byte) {
	t.Helper()
	connection, err := net.Dial("tcp", request.URL.Host)
	require.NoError(t, err)
	defer connection.Close()
	require.NoError(t, connection.SetDeadline(time.Now().Add(harness.Patience)))
	request.Close = true
	require.NoError(t, request.Write(connection))
	received, err := io.ReadAll(connection)
	require.NoError(t, err)
	response, err := http.ReadResponse(bufio.NewReader(strings.NewReader(string(received))), request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, body
}

func TestAnswerArrivesWholeThoughItsRequestsBodyIsNotRead(t *testing.T) {
	c := start(t)
	description := strings.Repeat(" ", 1_000_000) + "end"
	task := "/tasks/" + harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Large", "description": description}).ID
	for name, to := range map[string]struct {
		client       harness.Client
		method, path string
		status       int
		says         string
	}{
		"a route without a body": {c.Client, http.MethodGet, task, http.StatusOK, description},
		"a wrong token":          {c.As("wrong"), http.MethodPost, task + "/stop", http.StatusUnauthorized, "token"},
		"a missing record":       {c.Client, http.MethodPost, "/tasks/none/attachments?name=dump", http.StatusNotFound, "none"},
		"a missing route":        {c.Client, http.MethodPost, "/nowhere", http.StatusNotFound, "route"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, size := range []int{10_000, 6 << 20} {
				for _, declared := range []int{size, -1} {
					request := to.client.Request(to.method, to.path, strings.Repeat(" ", size))
					request.ContentLength = int64(declared)
					status, body := sendThenRead(t, request)
					assert.Equal(t, to.status, status)
					assert.True(t, strings.Contains(string(body), to.says), "%.300s", body) //nolint:testifylint // Contains would print a megabyte.
				}
			}
		})
	}
}
