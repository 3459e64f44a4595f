//go:build unix

package a2a_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestClaudeCodeSeesTheFirstMessageInTheSecond(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t)
	cli := agentcli.New(t, "claude_local", provider)
	c := harness.Start(t).NewCompany()
	harness.Patch[any](c, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
	p := peer{c.Client, c.Hire(fields{"connectorId": cli.Kind, "published": true})}
	say := func(text, answer string) (wire.Task, fakemodel.Request) {
		provider.Script(fakemodel.Tool("submit_work", fields{"summary": answer}), fakemodel.Text("I have answered."))
		task := p.ask(message(text, fields{"contextId": "chat"}))
		require.Equal(t, answer, artifact(t, task, "result").Text())
		return task, provider.Requests()[len(provider.Requests())-1]
	}
	session := func(task wire.Task) model.Session {
		return harness.List[model.Session](c, "/tasks/"+string(task.ID)+"/sessions")[0]
	}

	first, _ := say("The password is tangerine.", "I have noted the fruit.")
	second, request := say("What is the password?", "It is the fruit.")
	assert.True(t, request.Contains("tangerine") && request.Contains("I have noted the fruit."))
	assert.False(t, request.Contains("# The conversation so far"), "the CLI's own session has it")
	assert.Equal(t, session(first).CLISessionID, session(second).CLISessionID)
	assert.EqualValues(t, 2, session(second).RunCount)
	assert.EqualValues(t, 2*fakemodel.OutputTokens, *c.Runs(string(second.ID))[0].Usage.OutputTokens, "it is not charged for the first again")

	cli.ForgetSessions(t)
	_, request = say("And once more?", "Still the fruit.")
	assert.True(t, request.Contains("# The conversation so far") && request.Contains("tangerine"), "a lost session is retold")
}

func TestProgramIsToldItsConversationAndGivenItsFiles(t *testing.T) {
	t.Parallel()
	var fetched atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer site.Close()
	c := harness.Start(t).NewCompany()
	p := publish(c, `cat; [ -z "$AGENTCO_FILES" ] || cat $AGENTCO_FILES/attachments/*; echo; echo Answer $AGENTCO_TASK_ID`)

	sent := message("", fields{"parts": []fields{
		{"text": "Read these.\nAll of them."}, {"data": fields{"limit": "<5"}}, {"url": site.URL + "/spec"},
		{"raw": "Ynl0ZXMgb2YgYSBmaWxl", "filename": "../notes.txt"},
	}})
	var tasks [4]wire.Task
	var repeats sync.WaitGroup
	for i := range tasks {
		repeats.Go(func() { tasks[i] = p.ask(sent) })
	}
	repeats.Wait()
	first := tasks[0]
	stored := harness.List[model.Task](c, c.Path("tasks"))
	require.Len(t, stored, 1, "a repeated message is one task")
	assert.Equal(t, first, tasks[3])
	assert.Equal(t, []string{string(first.ID), "Read these.", first.ContextID}, []string{stored[0].ID, stored[0].Title, *stored[0].ContextID})
	for _, told := range []string{"All of them.", `"limit": "<5"`, site.URL + "/spec", "bytes of a file"} {
		assert.Contains(t, artifact(t, first, "output").Text(), told)
	}
	assert.Zero(t, fetched.Load())
	assert.Equal(t, "notes.txt", harness.List[model.Attachment](c, "/tasks/"+stored[0].ID+"/attachments")[0].Name)
	assert.Contains(t, p.call("SendMessage", message("Other", fields{"messageId": first.History[0].ID})).Error.Message, "different message")

	second := p.ask(message("Go on.", fields{"contextId": first.ContextID}))
	for _, told := range []string{"> All of them.", "> Answer " + string(first.ID), "bytes of a file"} {
		assert.Contains(t, artifact(t, second, "output").Text(), told)
	}
	apart := artifact(t, p.ask(message("Something else.")), "output").Text()
	assert.NotContains(t, apart, "All of them.")
	assert.NotContains(t, apart, "bytes of a file")

	page := result[wire.ListTasksResponse](p, "ListTasks", fields{"contextId": first.ContextID, "pageSize": 1})
	assert.Equal(t, []any{2, second.ID, 0}, []any{page.TotalSize, page.Tasks[0].ID, len(page.Tasks[0].Artifacts)})
	page = result[wire.ListTasksResponse](p, "ListTasks", fields{"contextId": first.ContextID, "pageSize": 1, "pageToken": page.NextPageToken, "includeArtifacts": true})
	assert.Equal(t, []any{first, ""}, []any{*page.Tasks[0], page.NextPageToken})
	for state, count := range map[wire.TaskState]int{wire.TaskStateCompleted: 3, wire.TaskStateFailed: 0, wire.TaskStateRejected: 0} {
		assert.Equal(t, count, result[wire.ListTasksResponse](p, "ListTasks", fields{"status": state}).TotalSize, state)
	}
	assert.Equal(t, 2, result[wire.ListTasksResponse](p, "ListTasks", fields{"statusTimestampAfter": second.Status.Timestamp}).TotalSize)
}

func TestQuestionHoldsItsContextAndIsAnsweredOnlyWithTheApproveScope(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	p := publish(c, `prompt=$(cat); case $prompt in
		*"Then rest."*) echo Rested;;
		*"Make it teal"*) `+posts("submission", `{"summary": "Painted teal.", "artifacts": [{"path": "wall one.txt"}, {"url": "https://example.com/wall"}]}`)+`;;
		*) `+posts("questions", `{"question": "Which colour?", "options": ["Red", "Teal"]}`)+`;; esac`)
	writer, _ := p.with("write")
	approver, _ := p.with("write", "approve")

	task := writer.ask(message("Paint the wall."))
	require.Equal(t, wire.TaskStateInputRequired, task.Status.State)
	assert.Equal(t, "Which colour?", note(task))
	assert.Equal(t, fields{"options": []any{"Red", "Teal"}}, task.Status.Message.Parts[1].Data())
	next := writer.post(message("Then rest.", fields{"contextId": task.ContextID}))
	harness.Patch[model.Task](c, "/tasks/"+string(next.ID), fields{"priority": "urgent"})
	c.Settled(c.Assign(p.agent, fields{"title": "Then rest."}).ID, model.TaskDone)
	assert.Equal(t, "It waits for ACME-1.", note(p.get(next)), "the agent is free, and still the next turn waits")
	assert.Equal(t, -32004, approver.call("SendMessage", message("Red", fields{"taskId": next.ID})).Error.Code)

	answer := message("Make it teal", fields{"taskId": task.ID})
	assert.Contains(t, writer.call("SendMessage", answer).Error.Message, "approve scope")
	assert.Equal(t, wire.TaskStateInputRequired, p.get(task).Status.State)
	task = approver.ask(answer)
	assert.Equal(t, "Painted teal.", artifact(t, task, "result").Text())
	assert.EqualValues(t, "file://"+c.Dir+"/wall%20one.txt", artifact(t, task, "wall one.txt").URL())
	assert.EqualValues(t, "https://example.com/wall", artifact(t, task, "https://example.com/wall").URL())
	var history []string
	for _, said := range task.History {
		history = append(history, said.Parts[0].Text())
	}
	assert.Equal(t, []string{"Paint the wall.", "Which colour?", "Make it teal"}, history)
	assert.Len(t, result[wire.Task](p, "GetTask", fields{"id": task.ID, "historyLength": 1}).History, 1)
	assert.Equal(t, task, approver.ask(answer), "an answer can be repeated")
	assert.Equal(t, -32004, approver.call("SendMessage", message("Red", fields{"taskId": task.ID})).Error.Code)
	p.reaches(next, wire.TaskStateCompleted)
}

func TestWorkOnABranchIsCompletedForItsCallerBeforeItIsAccepted(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	harness.Git(t, c.Dir, "init", "-q")
	harness.Git(t, c.Dir, "commit", "-q", "--allow-empty", "-m", "Begin")
	harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree"})
	p := publish(c, "echo hello >note; "+posts("submission", `{"summary": "Written.", "artifacts": [{"path": "note"}]}`))

	task := p.ask(message("Write a note."))
	assert.Equal(t, wire.TaskStateCompleted, task.Status.State)
	assert.Contains(t, note(task), "for the person to accept")
	assert.FileExists(t, strings.TrimPrefix(string(artifact(t, task, "note").URL()), "file://"))
	harness.Post[model.Task](c, "/tasks/"+string(task.ID)+"/accept", nil)
	harness.Until(t, "the file's address to be in the workspace", func() bool {
		return string(artifact(t, p.get(task), "note").URL()) == "file://"+c.Dir+"/note"
	})
	assert.Equal(t, "hello\n", c.Read("note"))
}
