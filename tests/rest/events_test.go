//go:build unix

package rest_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

type stream struct {
	t     testing.TB
	lines *bufio.Reader
}

func open(c harness.Client, path string, lastEventID any) stream {
	request := c.Request(http.MethodGet, path, nil)
	if lastEventID != nil {
		request.Header.Set("Last-Event-ID", fmt.Sprint(lastEventID))
	}
	response, err := (&http.Client{Transport: c.Transport, Timeout: harness.Patience}).Do(request)
	require.NoError(c.T, err)
	c.T.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(c.T, "text/event-stream", response.Header.Get("Content-Type"))
	return stream{c.T, bufio.NewReader(response.Body)}
}

// until reads events up to one of a type, or with "" to the stream's end.
func (s stream) until(eventType string) (events []model.Event) {
	s.t.Helper()
	var id string
	for len(events) == 0 || events[len(events)-1].Type != eventType {
		line, err := s.lines.ReadString('\n')
		if eventType == "" && err == io.EOF {
			break
		}
		require.NoError(s.t, err)
		if value, ok := strings.CutPrefix(line, "id: "); ok {
			id = value
		} else if data, ok := strings.CutPrefix(line, "data: "); ok {
			var event model.Event
			require.NoError(s.t, json.Unmarshal([]byte(data), &event))
			require.Equal(s.t, fmt.Sprintln(event.ID), id)
			events = append(events, event)
		}
	}
	return events
}

const chatter = `echo working; n=0; until [ -e go ]; do n=$((n+1)); printf '%s\n' "data: $n"; sleep 0.005; done`

func TestHistoryPlusStreamEqualsALaterHistory(t *testing.T) {
	c := start(t)
	run := c.Said(c.Assign(c.Script(chatter)).ID, "data: 5")
	var joined []func() []model.Event
	for _, query := range []string{"", "?limit=3", "?tail=true"} {
		history := harness.Get[model.History](c, "/runs/"+run.ID+"/history"+query)
		ofRun, ofAll := open(c.Client, "/runs/"+run.ID+"/events", history.Cursor), open(c.Client, "/events?runs="+run.ID, history.Cursor)
		joined = append(joined, func() []model.Event { return slices.Concat(history.Items, ofRun.until("")) }, func() []model.Event {
			return slices.Concat(history.Items, slices.DeleteFunc(ofAll.until("run.ended"), func(e model.Event) bool { return e.RunID == nil }))
		})
	}
	c.Write("go", "")
	c.Settled(run.TaskID, model.TaskDone)

	later := c.History(run.ID)
	for _, join := range joined {
		events := join()
		require.Equal(t, later[slices.IndexFunc(later, func(e model.Event) bool { return e.ID == events[0].ID }):], events)
	}
	require.Equal(t, later, open(c.Client, "/runs/"+run.ID+"/events", nil).until(""))
}

func TestHistoryReadsBackwardsAndSearches(t *testing.T) {
	c := start(t)
	run := c.Settled(c.Assign(c.Script(`seq 20; echo 'A 100% Needle'`)).ID, model.TaskDone)
	var events []model.Event
	for query := "tail=true"; query != ""; {
		page := harness.Get[model.History](c, "/runs/"+run.ID+"/history?limit=7&"+query)
		if events, query = append(page.Items, events...), ""; page.Previous != nil {
			query = fmt.Sprint("before=", *page.Previous)
		}
	}
	require.Equal(t, c.History(run.ID), events)

	found := harness.Get[model.History](c, "/runs/"+run.ID+"/history?q="+url.QueryEscape("% needle")).Items
	require.Len(t, found, 1)
	require.Equal(t, "A 100% Needle", found[0].Text)
}

func TestReconnectGetsExactlyWhatItMissedAcrossARestart(t *testing.T) {
	c := start(t)
	roster := open(c.Client, "/events", nil)
	present := roster.until("ready")[0].ID
	agent := c.Script("echo only in the transcript")
	seen := roster.until("agent.created")
	require.Len(t, seen, 1)
	require.Greater(t, seen[0].ID, present)

	c.Kill()
	c.Start()
	c.Settled(c.Assign(agent).ID, model.TaskDone)
	missed := open(c.Client, "/events", seen[0].ID).until("run.ended")
	activity := harness.List[model.Event](c, c.Path("activity"))
	slices.Reverse(activity)
	require.Equal(t, activity[slices.IndexFunc(activity, func(e model.Event) bool { return e.ID > seen[0].ID }):], missed)
	require.Equal(t, "task.created", missed[0].Type)
	require.Equal(t, model.User, missed[0].Actor)

	for _, unknown := range []any{1_000_000, "nonsense", -1} {
		events := open(c.Client, "/events", unknown).until("resync")
		require.Len(t, events, 1)
		require.Equal(t, missed[len(missed)-1].ID, events[0].ID)
	}
}

func TestStalledClientHoldsNobodyUpAndIsCutOff(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script(`echo working; until [ -e go ]; do sleep 0.02; done; yes "$(head -c 100000 /dev/zero | tr '\0' x)" | head -120`))
	run := c.Said(task.ID, "working")
	request := c.Request(http.MethodGet, "/runs/"+run.ID+"/events", nil)
	stalled, err := net.Dial("tcp", request.URL.Host)
	require.NoError(t, err)
	defer stalled.Close()
	require.NoError(t, stalled.(*net.TCPConn).SetReadBuffer(4096))
	require.NoError(t, request.Write(stalled))
	healthy := open(c.Client, "/runs/"+run.ID+"/events", nil)

	c.Write("go", "")
	whole := healthy.until("run.ended")
	require.Len(t, whole, 2+1+120+1)
	c.Settled(task.ID, model.TaskDone)

	// Writing fails only once the app has closed its end.
	harness.Until(t, "the stalled client to be cut off", func() bool {
		_, err := stalled.Write([]byte("\r\n"))
		return err != nil
	})
	require.Equal(t, whole[3:], open(c.Client, "/runs/"+run.ID+"/events", whole[2].ID).until(""))
}

func TestStreamEndsWithItsTokenAndShowsARunOnlyItsCompany(t *testing.T) {
	c := start(t)
	other := c.NewCompany()
	run := c.Said(c.Assign(c.Script(`printf %s "$AGENTCO_TOKEN" > token; echo working; sleep 600`)).ID, "working")
	token := harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Watcher", "scopes": []string{"read"}})
	ofRun, ofWatcher := open(c.As(c.Read("token")), "/events", 0), open(c.As(token.Secret), "/events", nil)
	ofWatcher.until("ready")

	harness.Call[any](c, http.MethodDelete, "/tokens/"+token.ID, nil)
	require.Empty(t, ofWatcher.until(""))
	other.Hire(nil)
	harness.Post[model.Comment](c, "/tasks/"+run.TaskID+"/comments", fields{"body": "Hello"})
	for _, event := range ofRun.until("comment.created") {
		require.Equal(t, &c.ID, event.CompanyID)
	}
}

func TestShutdownEndsOpenStreamsAndLeavesTheWorkerAlive(t *testing.T) {
	c := start(t)
	run := c.Said(c.Assign(c.Script(chatter)).ID, "working")
	streams := []stream{open(c.Client, "/events", nil), open(c.Client, "/runs/"+run.ID+"/events", nil)}
	c.Terminate()
	for _, s := range streams {
		_, _ = io.Copy(io.Discard, s.lines)
	}
	harness.Process(t, *run.WorkerPID)
	require.False(t, c.Home.Held())
}
