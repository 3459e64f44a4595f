//go:build linux

package sandbox_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

const (
	inTurn      = "Make the button green."
	urgent      = "Stop that command."
	afterSubmit = "Did you test it?"
	// longCommand holds a lock for as long as it lives.
	longCommand = "/usr/bin/flock busy sh -c 'echo yes > began; exec sleep 600'"
)

// steeredModel works until it has the first comment, and hangs in a command until it has the second.
// It then submits, and ends its turn once the third has been written.
func steeredModel(takesInTurn bool, written *atomic.Int32) func(fakemodel.Request) fakemodel.Step {
	var steps, sinceUrgent int
	return func(req fakemodel.Request) fakemodel.Step {
		steps++
		switch {
		case req.Contains(afterSubmit):
			return fakemodel.Text("I did.")
		case req.Contains(urgent):
			sinceUrgent++
			return []fakemodel.Step{
				fakemodel.Shell("/usr/bin/flock busy echo yes > ended"), submits(), fakemodel.Text("Done.").When(func() bool { return written.Load() == 3 }),
			}[min(sinceUrgent, 3)-1]
		case req.Contains(inTurn):
			return fakemodel.Shell(longCommand)
		case takesInTurn:
			return fakemodel.Shell(fmt.Sprint("echo step ", steps))
		}
		return fakemodel.Text("That is all.").When(func() bool { return written.Load() > 0 })
	}
}

// A start of a CLI is dear, so one task shows it all.
func TestCommentsAndImagesReachALiveRunOnceAndTheNextRunHasItsNewModelAndEffort(t *testing.T) {
	prepare := func(c *computer) { c.cli.AbleModels() }
	forEachCLI(t, options{prepare: prepare, isolation: model.IsolationShared}, func(t *testing.T, c *computer) {
		firstModel, secondModel := c.cli.AbleModels()
		var written atomic.Int32
		c.provider.SetSpeed(fakemodel.Speed{Think: 300 * time.Millisecond, Chunk: 10 * time.Millisecond})
		c.provider.Respond(steeredModel(c.cli.Kind != agentcli.Gemini, &written))
		task := c.Assign(c.Hire(fields{"connectorId": c.cli.Kind, "model": firstModel, "effort": "low"}), fields{"status": model.TaskBacklog})
		c.Attach(task.ID, "before.png", harness.PNG(t, 40, 30))
		c.Attach(task.ID, "wide.png", harness.PNG(t, 8001, 1))
		harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"status": model.TaskTodo})
		harness.Until(t, "the model to be asked", func() bool { return len(c.provider.Requests()) > 0 })
		first := c.provider.Requests()[0]
		assert.Equal(t, 1, first.Images())
		assert.True(t, first.Contains("wide.png. It does not come with this message"))

		c.Attach(task.ID, "during.png", harness.PNG(t, 30, 40))
		assert.Equal(t, model.CommentSent, c.Comment(task.ID, inTurn).Delivery)
		written.Add(1)
		harness.Until(t, "the long command", func() bool {
			require.Equal(t, model.TaskInProgress, c.Task(task.ID).Status, c.printed(c.Runs(task.ID)[0]))
			return c.Read("began") != ""
		})
		waiting := c.Comment(task.ID, urgent)
		written.Add(1)
		c.Kill()
		c.Start()
		require.Equal(t, model.CommentSent, c.Comments(task.ID)[1].Delivery)
		harness.Patch[model.Comment](c, "/comments/"+waiting.ID, fields{"now": true})
		harness.Until(t, "the submission", func() bool { return len(harness.List[model.Submission](c, "/tasks/"+task.ID+"/submissions")) > 0 })
		assert.Equal(t, "yes\n", c.Read("ended"))
		c.Comment(task.ID, afterSubmit)
		written.Add(1)

		assert.Equal(t, "I did.", c.finished(task).Result)
		runs, comments := c.Runs(task.ID), c.Comments(task.ID)
		run := runs[len(runs)-1]
		assert.True(t, run.Sandboxed)
		for _, comment := range comments {
			assert.Equal(t, model.CommentDelivered, comment.Delivery, comment.Body)
		}
		events := c.History(run.ID, model.EventComment)
		require.GreaterOrEqual(t, len(events), 2, c.printed(run))
		for i, event := range events {
			assert.Equal(t, comments[i].Body, event.Text)
			assert.JSONEq(t, `{"commentIds":["`+comments[i].ID+`"]}`, string(event.Data))
			assert.Equal(t, &run.ID, comments[i].DeliveredRunID)
		}
		assert.Len(t, c.History(run.ID, model.EventToolResult), len(c.History(run.ID, model.EventToolCall)))
		assert.Contains(t, c.Exec(c.Dir, "logs", task.Key).Stdout, "[comment] "+urgent)

		harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"model": secondModel, "effort": "high", "status": model.TaskTodo})
		run = c.finished(task)
		last := c.lastRequest()
		assert.Equal(t, []int{1, 1, 1, 2}, []int{last.Count(inTurn), last.Count(urgent), last.Count(afterSubmit), last.Images()})
		assert.Equal(t, []string{path.Base(firstModel), path.Base(secondModel)}, []string{first.Model(), last.Model()})
		if c.cli.Kind != agentcli.Gemini {
			assert.Equal(t, []string{"low", "high"}, []string{first.Effort(), last.Effort()})
			return
		}
		assert.True(t, slices.ContainsFunc(c.History(run.ID, string(connectors.EventNotice)), func(e model.Event) bool {
			return strings.Contains(e.Text, "the effort high has no effect")
		}))
	})
}
