package scheduler_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

func (o *office) hire(name string, values fields) model.Agent {
	values["name"] = name
	return must(o.CreateAgent(o.person(), o.id, set[model.AgentFields](values)))
}

func (o *office) task(as context.Context, values fields) model.Task {
	values["title"] = "Work"
	return must(o.CreateTask(as, o.id, set[model.TaskFields](values)))
}

func (o *office) move(task model.Task, status model.TaskStatus) {
	must(o.UpdateTask(o.t.Context(), task.ID, set[model.TaskFields](fields{"status": status})))
}

func (o *office) say(as context.Context, task model.Task, body string) {
	must(o.CreateComment(as, task.ID, set[model.CommentFields](fields{"body": body})))
}

func (o *office) wakes() []string { return must(o.ReadyWakes(o.t.Context())) }

// reply runs the oldest wake, which must be the agent's and have a note with some text, and returns that note.
func (o *office) reply(agent model.Agent, text string, work func(asAgent context.Context)) string {
	o.t.Helper()
	ctx := o.t.Context()
	require.NotEmpty(o.t, o.wakes())
	run := must(o.ClaimReply(ctx, o.wakes()[0], db.Claim{Token: model.NewSecret(), LeaseTTL: time.Minute}))
	require.Equal(o.t, agent.Name, run.AgentName)
	note := must(o.Assignment(ctx, run)).Call.Wakes[0].Note
	require.Contains(o.t, note, text)
	if work != nil {
		work(db.WithActor(ctx, model.AgentActor(agent.ID)))
	}
	must(o.EndRun(ctx, run.ID, model.Ending{}, func(model.HandoffFacts) (string, error) { return "", nil }))
	return note
}

func TestIdleWeekWakesNobodyAndWritesNoEvent(t *testing.T) {
	simulate(t, func(t *testing.T, o *office) {
		general := must(o.CreateChannel(o.person(), o.id, set[model.ChannelFields](fields{"name": "news"})))
		must(o.Post(o.person(), general.ID, "From before anyone was hired"))
		boss := o.hire("Boss", fields{"heartbeatSeconds": 3600})
		o.hire("Ada", fields{"heartbeatSeconds": 3600, "reportsTo": boss.ID})
		before := must(o.LastEventID(t.Context()))
		o.pass(7 * day)
		require.Equal(t, model.At(time.Now()), must(o.routines.Heartbeats(t.Context()))[0].LookedAt, "it did beat")
		require.Empty(t, o.wakes())
		require.Equal(t, before, must(o.LastEventID(t.Context())))
	})
}

func TestHeartbeatWakesOnceForWhatOthersDid(t *testing.T) {
	simulate(t, func(t *testing.T, o *office) {
		beat := func() { o.pass(time.Minute + time.Second) }
		channel := must(o.CreateChannel(o.person(), o.id, set[model.ChannelFields](fields{"name": "news"})))
		boss := o.hire("Boss", fields{"heartbeatSeconds": 60})
		ada := o.hire("Ada", fields{"reportsTo": boss.ID})
		finished, own := o.task(o.person(), fields{"assigneeAgentId": ada.ID}), o.task(o.person(), fields{"assigneeAgentId": boss.ID})
		o.move(finished, model.TaskDone)
		o.task(o.person(), fields{})
		o.say(o.person(), own, "Hurry\n# up")
		o.say(o.person(), finished, "Not the boss's task")
		must(o.Post(o.person(), channel.ID, "Hello all"))
		beat()
		require.ElementsMatch(t, []string{
			"- ACME-1 is done: Work", "- ACME-3 is new and has no assignee: Work",
			"- The person commented on your task ACME-2: Hurry # up", "- The person wrote in #news: Hello all",
		}, strings.Split(o.reply(boss, "", nil), "\n"))

		must(o.UpdateTask(o.person(), finished.ID, set[model.TaskFields](fields{"title": "Renamed"})))
		must(o.Post(o.person(), channel.ID, "@Boss look"))
		o.say(o.person(), own, "@Boss look")
		o.move(o.task(o.person(), fields{"assigneeAgentId": ada.ID}), model.TaskBlocked)
		for len(o.wakes()) > 0 {
			o.reply(boss, "", func(as context.Context) { must(o.Post(as, channel.ID, "My own words")) })
		}
		beat()
		require.Equal(t, "- ACME-4 is blocked: Work. It was set to blocked by hand. Resume it to carry on.", o.reply(boss, "", nil))

		must(o.UpdateAgent(o.person(), boss.ID, set[model.AgentFields](fields{"status": "paused"})))
		for i := range 40 {
			must(o.Post(o.person(), channel.ID, strings.Repeat(fmt.Sprint(i), 5000)))
		}
		beat()
		o.setCompany(model.CompanyPaused)
		must(o.UpdateAgent(o.person(), boss.ID, set[model.AgentFields](fields{"status": "idle"})))
		beat()
		o.setCompany(model.CompanyActive)
		require.Empty(t, o.wakes(), "a paused agent or company has no beat")
		beat()
		require.Less(t, len(o.reply(boss, "left out: 10", nil)), 10_000)
		beat()
		require.Empty(t, o.wakes())
	})
}

func TestHeartbeatsCannotKeepEachOtherGoing(t *testing.T) {
	simulate(t, func(t *testing.T, o *office) {
		channel := must(o.CreateChannel(o.person(), o.id, set[model.ChannelFields](fields{"name": "news"})))
		ada := o.hire("Ada", fields{"heartbeatSeconds": 60})
		bob := o.hire("Bob", fields{"heartbeatSeconds": 60})
		must(o.Post(o.person(), channel.ID, "Hello"))
		o.pass(time.Hour)
		require.Len(t, o.wakes(), 2)
		for _, agent := range []model.Agent{ada, bob} {
			o.reply(agent, "Hello", func(as context.Context) { must(o.Post(as, channel.ID, "Hello to you")) })
		}
		o.pass(time.Hour)
		require.Empty(t, o.wakes())

		// Each beat delegates a task, whose end is news for the next.
		must(o.UpdateAgent(o.person(), bob.ID, set[model.AgentFields](fields{"heartbeatSeconds": nil})))
		must(o.Post(o.person(), channel.ID, "Carry on"))
		rounds := 0
		for o.pass(time.Hour); len(o.wakes()) > 0 && rounds < 20; o.pass(time.Hour) {
			var task model.Task
			o.reply(ada, "", func(as context.Context) { task = o.task(as, fields{"assigneeAgentId": bob.ID}) })
			o.move(task, model.TaskDone)
			rounds++
		}
		require.Equal(t, 10, rounds)
		must(o.Post(o.person(), channel.ID, "I am back"))
		o.pass(time.Hour)
		o.reply(ada, "ACME-10 is done", nil)
	})
}
