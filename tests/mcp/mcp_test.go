//go:build unix

// Package mcp_test uses "agentco mcp" with the SDK's client, for a live run and for the person.
package mcp_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// holds is an agent that hands the test its environment, and waits until the test lets it go.
const holds = `env | grep ^AGENTCO_ > "$AGENTCO_RUN_ID.env"; echo holding; until [ -e "$AGENTCO_RUN_ID.go" ]; do sleep 0.02; done`

// agent is the test in the place of a run's CLI.
type agent struct {
	*harness.Company
	caller
	run model.Run
}

func company(t *testing.T) *harness.Company {
	t.Parallel()
	return harness.Start(t).NewCompany()
}

// held waits for a task's run at a step.
func held(c *harness.Company, task model.Task, step model.Step) *agent {
	a := &agent{Company: c}
	harness.Until(c.T, "a run that holds", func() bool {
		runs := c.Runs(task.ID)
		if len(runs) > 0 {
			a.run = runs[0]
		}
		return a.run.Step == step && len(c.Texts(a.run.ID)) > 0
	})
	return a
}

func (a *agent) connect() *agent {
	a.caller = serve(a.App, strings.Fields(a.Read(a.run.ID+".env")))
	return a
}

// caller is a client of one server.
type caller struct {
	t       testing.TB
	session *sdk.ClientSession
}

func serve(app *harness.App, env []string, flags ...string) caller {
	cmd := app.Command(harness.TempDir(app.T), append([]string{"mcp"}, flags...)...)
	cmd.Env = append(cmd.Env, env...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(app.T.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	require.NoError(app.T, err)
	app.T.Cleanup(func() { _ = session.Close() })
	return caller{app.T, session}
}

// tools returns the names of those that are offered, whose schemas must be plain enough for every vendor.
func (c caller) tools() (names []string) {
	tools, err := c.session.ListTools(c.t.Context(), nil)
	require.NoError(c.t, err)
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
		assert.NotRegexp(c.t, `"type":\[|"(anyOf|oneOf|allOf|\$ref)"`, string(model.PayloadOf(tool.InputSchema)), tool.Name)
	}
	return names
}

// ok returns the result of a call that must succeed.
func (c caller) ok(tool string, input fields) string {
	c.t.Helper()
	text := c.call(tool, input)
	require.Regexp(c.t, `^\{`, text, tool)
	return text
}

// next returns the cursor in the result of a call.
func (c caller) next(result string) string {
	var page struct{ Next string }
	require.NoError(c.t, json.Unmarshal([]byte(result), &page))
	return page.Next
}

func (a *agent) release() { a.Write(a.run.ID+".go", "") }

// call returns the text of a tool's result, behind "error " if it is one.
func (c caller) call(tool string, input fields) string {
	result, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		return "no result: " + err.Error()
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error " + text
	}
	return text
}

const stored = `{"stored":true}`

func verdicts(numbers ...int) fields {
	all := []fields{}
	for _, number := range numbers {
		all = append(all, fields{"number": number, "passed": false, "evidence": "It is in English."})
	}
	return fields{"verdicts": all}
}

func TestToolsTakeATaskThroughWorkAndReview(t *testing.T) {
	c := company(t)
	task := c.Assign(c.Script(holds), fields{
		"description": "Say hello.", "criteria": []fields{{"command": "true"}, {"text": "It is in French."}},
		"reviewerAgentId": c.Script(holds, fields{"name": "Rex"}).ID,
	})
	ada := held(c, task, model.StepWork).connect()
	comment := harness.Post[model.Comment](c, "/tasks/"+task.ID+"/comments", fields{"body": "Be brief."})
	assert.JSONEq(t, `{"key":"ACME-1","title":"Do the work","description":"Say hello.","status":"in_progress","assignee":"Ada","reviewer":"Rex",
		"criteria":[{"command":"true"},{"text":"It is in French."}],
		"comments":[{"authorName":"`+comment.AuthorName+`","body":"Be brief."}]}`, ada.call("get_task", fields{}))

	assert.Regexp(t, `^error .*summary`, ada.call("submit_work", fields{}))
	assert.Regexp(t, `^error `+model.Invalid+`: artifacts\[0\].path is "../x"`, ada.call("submit_work", fields{"summary": "Done.", "artifacts": []fields{{"path": "../x"}}}))
	assert.NotContains(t, ada.tools(), "report_review")
	assert.Equal(t, stored, ada.call("submit_work", fields{"summary": "A draft."}))
	assert.Equal(t, stored, ada.call("submit_work", fields{"summary": "It says héllo.", "artifacts": []fields{{"path": "a.txt"}}}))
	ada.release()

	rex := held(c, task, model.StepReview).connect()
	assert.Regexp(t, `^no result`, ada.call("submit_work", fields{"summary": "Too late."}), "the server ends with its run")
	assert.ElementsMatch(t, []string{"get_task", "report_review", "save_note", "search", "list_documents", "read_document"}, rex.tools())
	brief := rex.call("get_task", fields{})
	assert.Contains(t, brief, `"criteriaToJudge":[{"number":2,"text":"It is in French."}]`)
	assert.Contains(t, brief, `"submission":{"artifacts":[{"path":"a.txt"}],"summary":"It says héllo."}`)
	assert.Regexp(t, `"commandResults":\[\{"command":"true",[^}]*"number":1,"passed":true`, brief)
	assert.Regexp(t, `^error `+model.Invalid+`: Criterion 2 has no verdict`, rex.call("report_review", verdicts()))
	assert.Equal(t, stored, rex.call("report_review", verdicts(2)))
	rex.release()

	harness.Until(t, "the review to end", func() bool { return c.Task(task.ID).OperationID == nil })
	review := harness.List[model.Review](c, "/tasks/"+task.ID+"/reviews")[0]
	assert.Equal(t, model.ReviewFailed, review.Status)
	assert.Equal(t, "It is in English.", review.Verdicts[1].Evidence)
}

func TestServerStartsWithoutTheAppAndACallWaitsForIt(t *testing.T) {
	c := company(t)
	task := c.Assign(c.Script(holds))
	ada := held(c, task, model.StepWork)
	c.Kill()

	assert.Contains(t, ada.connect().tools(), "submit_work")

	// Hanging up on the call shows that it was made, and failed, while the app was away.
	port, err := net.Listen("tcp", strings.TrimPrefix(c.URL, "http://"))
	require.NoError(t, err)
	result := make(chan string, 1)
	go func() { result <- ada.call("submit_work", fields{"summary": "Done meanwhile."}) }()
	attempt, err := port.Accept()
	require.NoError(t, err)
	require.NoError(t, port.Close())
	require.NoError(t, attempt.Close())
	assert.False(t, c.Home.Held(), "it starts no app")

	c.Start()
	assert.Equal(t, stored, <-result)
	ada.release()
	c.Settled(task.ID, model.TaskDone)
	submissions := harness.List[model.Submission](c, "/tasks/"+task.ID+"/submissions")
	require.Len(t, submissions, 1)
	assert.Equal(t, "Done meanwhile.", submissions[0].Summary)
}

func TestAWriteWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	c := company(t)
	ada := held(c, c.Assign(c.Script(holds)), model.StepWork)
	app, err := url.Parse(c.URL)
	require.NoError(t, err)
	var writes atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(app)
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && writes.Add(1)%2 == 1 {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	defer lossy.Close()
	tools := serve(c.App, append(strings.Fields(c.Read(ada.run.ID+".env")), "AGENTCO_URL="+lossy.URL))

	assert.Contains(t, tools.ok("create_task", fields{"title": "Once"}), "ACME-2")
	tools.ok("comment", fields{"body": "Once"})
	tools.ok("send_message", fields{"to": "#general", "body": "Once"})
	tools.ok("ask_person", fields{"question": "Once?"})
	tools.ok("attach_text", fields{"name": "once.txt", "text": "Once"})
	tools.ok("write_document", fields{"title": "Log", "body": "One"})
	tools.ok("write_document", fields{"title": "Log", "body": "Two", "append": true})
	assert.EqualValues(t, 14, writes.Load())
	assert.JSONEq(t, `{"title":"Log","version":2,"by":"Ada","body":"One\n\nTwo"}`, tools.ok("read_document", fields{"title": "log"}))
	assert.Len(t, harness.List[model.Task](c, c.Path("tasks")), 2)
	for _, list := range []string{"/tasks/ACME-1/comments", "/tasks/ACME-1/attachments", "/channels/" + c.ID + "/messages", c.Path("approvals")} {
		assert.Len(t, harness.List[fields](c, list), 1, list)
	}
}
