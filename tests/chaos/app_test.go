//go:build linux

package chaos_test

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// attempt sends a request to an app that may die first, and reports whether it was answered with success.
func attempt(request *http.Request, answer any) bool {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: harness.Patience}).Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode < 300 && json.NewDecoder(response.Body).Decode(answer) == nil
}

// whileWriting does something to the app while a client writes comments as fast as they are acknowledged.
func (c *company) whileWriting(taskID string, do func()) {
	client, over, acknowledged := c.Client, make(chan struct{}), make(chan []write, 1)
	go func() {
		var written []write
		defer func() { acknowledged <- written }()
		for range 20 {
			var comment model.Comment
			body := "Note " + rand.Text()
			if !attempt(client.Request(http.MethodPost, "/tasks/"+taskID+"/comments", fields{"body": body}), &comment) {
				return
			}
			written = append(written, write{"comments", "body", comment.ID, body})
			select {
			case <-over:
				return
			default:
			}
		}
	}()
	c.dawdle(25 * time.Millisecond)
	do()
	close(over)
	c.written = append(c.written, <-acknowledged...)
}

// crash is kill -9 of an app that is alive.
func (c *company) crash() {
	c.leaveRecords()
	harness.Process(c.T, c.PID())
	c.Kill()
}

func killApp(c *company) {
	r := c.victim()
	c.whileWriting(r.Task, c.crash)
	c.start()
	c.expectLife(r)
}

func terminateApp(c *company) {
	r := c.victim()
	c.leaveRecords()
	c.whileWriting(r.Task, c.Terminate)
	c.start()
	c.expectLife(r)
}

// endUnseen ends two runs that the app cannot attend to, one by a kill and one well. It returns what awaits their true outcomes.
func (c *company) endUnseen(killed, finished run) (expect func()) {
	worker := harness.Process(c.T, finished.Worker)
	c.finish(finished)
	harness.Kill(c.T, []int{killed.Worker, c.agentPID(killed.ID)}[c.dice.IntN(2)])
	harness.Until(c.T, "a worker to finish", func() bool { return !worker.Alive() })
	return func() {
		c.expectEnd(killed, model.ReasonProcessLost)
		c.expectEnd(finished, "")
	}
}

func killAppThenRuns(c *company) {
	victims := c.victims(2)
	c.whileWriting(victims[0].Task, c.crash)
	expect := c.endUnseen(victims[0], victims[1])
	c.start()
	expect()
}

func killAppTwice(c *company) {
	r := c.victim()
	c.whileWriting(r.Task, c.crash)
	harness.Kill(c.T, r.Worker)
	c.Start()
	c.dawdle(60 * time.Millisecond)
	c.crash()
	c.start()
	c.expectEnd(r, model.ReasonProcessLost)
}

func killEverything(c *company) {
	r := c.victim()
	c.whileWriting(r.Task, c.crash)
	c.killWorkers()
	c.start()
	c.expectEnd(r, model.ReasonProcessLost)
}

func killAppDuringStop(c *company) {
	r := c.victim()
	// A frozen worker keeps the stop from taking effect at once.
	c.freeze(r.Worker)
	request, answered := c.Request(http.MethodPost, "/tasks/"+r.Task+"/stop", nil), make(chan bool, 1)
	go func() { answered <- attempt(request, new(model.Task)) }()
	harness.Until(c.T, "the stop to be stored", func() bool {
		return c.count("runs WHERE id = ? AND (stop_request IS NOT NULL OR ended_at IS NOT NULL)", r.ID) > 0
	})
	c.crash()
	<-answered
	c.start()
	c.expectEnd(r, model.ReasonStopRequested)
}

func killAppDuringMerge(c *company) {
	op := c.beginMerge()
	c.awaitStage(op, []model.Stage{model.StageMerge, model.StageCheck, model.StageLand, model.StageLand}[c.dice.IntN(4)])
	c.dawdle(30 * time.Millisecond)
	c.crash()
	c.start()
	c.expectMerge(op)
}

func freezeApp(c *company) {
	victims := c.victims(2)
	var expect func()
	c.whileWriting(victims[0].Task, func() {
		thaw := c.freeze(c.PID())
		expect = c.endUnseen(victims[0], victims[1])
		thaw()
	})
	expect()
}

// whileHeld does something while another process has the write lock, and requires that nothing was stored meanwhile.
func (c *company) whileHeld(do func()) {
	release := c.HoldDatabase(harness.WriteLock)
	defer release()
	const last = "SELECT max(id) FROM events"
	before := query[int64](c, last)
	do()
	require.Equal(c.T, before, query[int64](c, last), "the write lock did not hold")
}

func holdDatabase(c *company) {
	victims := c.victims(2)
	var expect func()
	c.whileWriting(victims[0].Task, func() {
		c.whileHeld(func() { expect = c.endUnseen(victims[0], victims[1]) })
	})
	expect()
}

// causeOutage holds the database until a stop is refused, which must end its agent all the same.
func causeOutage(c *company) {
	victims := c.victims(2)
	stopped := victims[0]
	c.whileHeld(func() {
		response := c.Do(http.MethodPost, "/tasks/"+stopped.Task+"/stop", nil)
		require.Equal(c.T, http.StatusServiceUnavailable, response.Status, "%s", response.Body)
		harness.Until(c.T, "the agent to be stopped during the outage", func() bool { return !c.hasProcesses(stopped.ID) })
	})
	c.expectEnd(stopped, model.ReasonStopRequested)
	c.expectLife(victims[1])
}
