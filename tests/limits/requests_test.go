//go:build unix

package limits_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// declare posts a body of one length, and reads the answer only when it has sent another.
func declare(c harness.Client, path string, length, sent int) harness.Response {
	c.T.Helper()
	host := strings.TrimPrefix(c.URL, "http://")
	connection, err := net.Dial("tcp", host)
	require.NoError(c.T, err)
	defer connection.Close()
	require.NoError(c.T, connection.SetDeadline(time.Now().Add(harness.Patience)))
	_, err = fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		api.Prefix+path, host, c.Token, length, strings.Repeat(" ", sent))
	require.NoError(c.T, err)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(c.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(c.T, err)
	return harness.Response{Status: response.StatusCode, Body: body}
}

func TestBodyPastItsLimitIsRefusedBeforeItIsSent(t *testing.T) {
	c := start(t)
	run, agent := liveRun(c)
	routine := "/routines/" + harness.Post[model.Routine](c, c.Path("routines"), fields{"title": "On call"}).ID
	hook := c.As(harness.Post[api.RoutineWebhook](c, routine+"/token", nil).Token)
	for _, to := range []struct {
		client harness.Client
		path   string
		limit  int
	}{
		{c.Client, c.Path("tasks"), api.MaxBody},
		{agent, c.Path("tasks"), api.MaxBody},
		{hook, routine + "/webhook", api.MaxBody},
		{agent, "/tasks/" + run.TaskID + "/attachments?name=dump", model.MaxAttachmentBytes},
	} {
		limit := fmt.Sprintf("limit of %d MB", to.limit>>20)
		assertRefused(t, declare(to.client, to.path, to.limit+1, 0), http.StatusRequestEntityTooLarge, "too_large", limit)
		assertRefused(t, declare(to.client, to.path, 40<<20, 40<<20), http.StatusRequestEntityTooLarge, "too_large", limit)

		unsized := to.client.Request(http.MethodPost, to.path, strings.Repeat(" ", to.limit+1))
		unsized.ContentLength = -1
		assertRefused(t, c.Send(unsized), http.StatusRequestEntityTooLarge, "too_large", limit)
	}
	assert.Contains(t, declare(c.Client, c.Path("task-file"), taskfile.MaxBytes+1, 0).Problem().Detail, "limit of 25 MB")
	assert.Len(t, harness.List[model.Task](c, c.Path("tasks")), 1)

	const task = `{"title": "It just fits"}`
	harness.Post[model.Task](c, c.Path("tasks"), task+strings.Repeat(" ", api.MaxBody-len(task)))
	largest := harness.Post[fields](c, "/tasks/"+run.TaskID+"/attachments?name=dump", strings.Repeat("\x00", model.MaxAttachmentBytes))
	assert.EqualValues(t, model.MaxAttachmentBytes, largest["size"])
}

func TestStreamsPastTheirLimitAreRefusedUntilOneCloses(t *testing.T) {
	c := start(t)
	run, agent := liveRun(c)
	open := func(client harness.Client) (status int, closer io.Closer) {
		response, err := http.DefaultClient.Do(client.Request(http.MethodGet, "/events", nil))
		require.NoError(t, err)
		t.Cleanup(func() { _ = response.Body.Close() })
		return response.StatusCode, response.Body
	}
	fill := func(client harness.Client, count int) (last io.Closer) {
		for range count {
			var status int
			status, last = open(client)
			require.Equal(t, http.StatusOK, status)
		}
		return last
	}
	ofRun := fill(agent, api.MaxStreamsPerRun)
	assertRefused(t, agent.Do(http.MethodGet, "/events", nil), http.StatusTooManyRequests, "too_many", "This run has 50 event streams open")
	fill(c.Client, api.MaxStreams-api.MaxStreamsPerRun)
	assertRefused(t, c.Do(http.MethodGet, "/runs/"+run.ID+"/events", nil), http.StatusTooManyRequests, "too_many", "1000 event streams are open, which is the limit")
	subscription := c.Request(http.MethodPost, "", fields{"jsonrpc": "2.0", "id": 1, "method": "SubscribeToTask", "params": fields{"id": run.TaskID}})
	subscription.URL.Path = "/a2a/" + harness.Patch[model.Agent](c, "/agents/"+*run.AgentID, fields{"published": true}).ID
	assert.Contains(t, string(c.Send(subscription).Body), `"code":-32004,"message":"1000 event streams are open`)
	harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Other requests still work"})

	require.NoError(t, ofRun.Close())
	harness.Until(t, "room for a stream", func() bool { status, _ := open(agent); return status == http.StatusOK })
}

func TestTasksNestNoDeeperThanTheLimitEvenByMoving(t *testing.T) {
	c := start(t)
	chain := func(length int) (ids []string) {
		var parent any
		for range length {
			ids = append(ids, harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "A level", "parentId": parent}).ID)
			parent = ids[len(ids)-1]
		}
		return ids
	}
	deep, pair := chain(model.MaxDepth), chain(2)
	for _, response := range []harness.Response{
		c.Do(http.MethodPost, c.Path("tasks"), fields{"title": "Too deep", "parentId": deep[model.MaxDepth-1]}),
		c.Do(http.MethodPatch, "/tasks/"+pair[0], fields{"parentId": deep[model.MaxDepth-2]}),
		c.Do(http.MethodPatch, "/tasks/"+deep[0], fields{"parentId": pair[0]}),
	} {
		assertRefused(t, response, http.StatusUnprocessableEntity, model.Invalid, "more than 64 deep")
	}
	assertRefused(t, c.Do(http.MethodPatch, "/tasks/"+deep[0], fields{"parentId": deep[9]}), http.StatusUnprocessableEntity, model.Invalid, "cycle")
	harness.Patch[model.Task](c, "/tasks/"+pair[0], fields{"parentId": deep[model.MaxDepth-3]})
}
