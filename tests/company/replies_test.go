//go:build unix

package company_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMentionsShareOneReplyThatLeavesTheTaskAlone(t *testing.T) {
	s := start(t)
	ada := s.puppet("Ada Lovelace", fields{"status": "paused"})
	task := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Think"})
	comments := "/tasks/" + task.ID + "/comments"
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() { s.Do(http.MethodPost, comments, fields{"body": "@ada, what do you think?"}) })
	}
	all.Wait()
	harness.Post[model.Agent](s, "/agents/"+ada.ID+"/resume", nil)
	reply := s.next(ada)
	assert.Equal(t, model.RunOfReply, reply.run.Kind)
	assert.Contains(t, reply.prompt, "what do you think?")
	assert.Equal(t, http.StatusConflict, s.Do(http.MethodDelete, "/tasks/"+task.ID, nil).Status)
	s.RequireHealthy()
	reply.end("I, @Ada Lovelace, like it.")

	assert.Len(t, s.quiet(), 1, "twenty mentions are one run, and her own wakes nobody")
	said := harness.List[model.Comment](s, comments)
	require.Len(t, said, 21)
	assert.Equal(t, model.AgentActor(ada.ID), said[20].Author)
	assert.Equal(t, model.TaskBacklog, s.Task(task.ID).Status)

	harness.Post[model.Comment](s, comments, fields{"body": "@Ada and now?"})
	reply = s.next(ada)
	harness.Post[model.Comment](reply, comments, fields{"body": "Still good."})
	reply.end("I have commented.")
	assert.Len(t, harness.List[model.Comment](s, comments), 23, "an agent that has spoken is not repeated")
}

func TestAgentsThatAnswerEachOtherStopAtTenAndAsk(t *testing.T) {
	s := start(t)
	s.Script("echo '@Pong, your turn'", fields{"name": "Ping"})
	s.Script("echo '@Ping, your turn'", fields{"name": "Pong"})
	task := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Play"})
	harness.Post[model.Comment](s, "/tasks/"+task.ID+"/comments", fields{"body": "@Ping, begin"})
	asked := func() model.Approval {
		harness.Until(t, "the person to be asked", func() bool { return len(s.pending()) > 0 })
		require.Len(t, s.pending(), 1)
		return s.pending()[0]
	}
	first := asked()
	assert.Equal(t, model.ApprovalConversation, first.Kind)
	assert.Len(t, s.quiet(), 1+model.MaxWakeChain)
	s.answer(first, "approve", "")
	s.answer(asked(), "deny", "")
	assert.Len(t, s.quiet(), 2*(1+model.MaxWakeChain))

	harness.Post[model.Message](s, "/channels/"+s.ID+"/messages", fields{"body": "@Ping, begin"})
	assert.Contains(t, asked().Title, "#general")
	assert.Len(t, s.quiet(), 3*(1+model.MaxWakeChain))
	s.RequireHealthy()
}

func TestDirectMessagesArePrivateAndEnd(t *testing.T) {
	s := start(t)
	ada, bob, cat := s.puppet("Ada"), s.puppet("Bob"), s.puppet("Cat")
	direct := s.Path("messages")
	mine := harness.Post[model.Message](s, direct, fields{"to": ada.ID, "body": "Ask Bob, and do not tell @Cat."})
	hers := s.next(ada)
	assert.Empty(t, hers.run.TaskID)
	assert.Contains(t, hers.prompt, "Ask Bob")
	refused(hers.Client, direct, fields{"to": ada.ID, "body": "Me"}, model.Invalid, "sender")
	theirs := harness.Post[model.Message](hers, direct, fields{"to": bob.ID, "body": "Is it ready?"})
	hers.end("I have asked him.")

	his := s.next(bob)
	assert.Equal(t, http.StatusForbidden, his.Do(http.MethodGet, "/channels/"+mine.ChannelID+"/messages", nil).Status)
	refused(his.Client, "/channels/"+mine.ChannelID+"/messages", fields{"body": "Hi"}, model.Forbidden, "between others")
	assert.Len(t, harness.List[model.Channel](his, s.Path("channels")), 2)
	his.end("It is.")
	assert.Len(t, s.quiet(), 2, "an answer wakes nobody, and a mention only those who can read it")
	assert.Equal(t, "It is.", harness.List[model.Message](s, "/channels/"+theirs.ChannelID+"/messages")[0].Body)
	channel := harness.Get[model.Channel](s, "/channels/"+mine.ChannelID)
	assert.Equal(t, "Ada and you", channel.Name)
	assert.Equal(t, 1, channel.Unread)
	assert.Zero(t, harness.Post[model.Channel](s, "/channels/"+mine.ChannelID+"/read", nil).Unread)

	// A reply that dies says so where it was asked for.
	asked := harness.Post[model.Message](s, direct, fields{"to": cat.ID, "body": "Hello?"})
	dying := s.next(cat)
	harness.Kill(t, *dying.run.WorkerPID)
	run := s.ended(dying.run.ID)
	assert.Equal(t, model.RunInterrupted, run.Status)
	require.NotNil(t, run.HandoffPath)
	assert.FileExists(t, *run.HandoffPath)
	assert.Contains(t, harness.List[model.Message](s, "/channels/"+asked.ChannelID+"/messages")[0].Body, "Mention Cat again")
	s.RequireHealthy()
}
