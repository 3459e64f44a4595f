//go:build unix

// Package mcp_test uses "agentco mcp" with the SDK's client, on behalf of a live run.
package mcp_test

import (
	"net"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// holds is an agent that hands the test its environment, and waits until the test lets it go.
const holds = `env | grep ^AGENTCO_ > "$AGENTCO_RUN_ID.env"; echo holding; until [ -e "$AGENTCO_RUN_ID.go" ]; do sleep 0.02; done`

// agent is the test in the place of a run's CLI.
type agent struct {
	*harness.Company
	run     db.Run
	session *sdk.ClientSession
}

func company(t *testing.T) *harness.Company {
	t.Parallel()
	return harness.Start(t).NewCompany()
}

// held waits for a task's run at a step.
func held(c *harness.Company, task db.Task, step db.Step) *agent {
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
	cmd := a.Command(a.Dir, "mcp")
	cmd.Env = append(cmd.Env, strings.Fields(a.Read(a.run.ID+".env"))...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(a.T.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	require.NoError(a.T, err)
	a.T.Cleanup(func() { _ = session.Close() })
	a.session = session
	return a
}

func (a *agent) release() { a.Write(a.run.ID+".go", "") }

// call returns the text of a tool's result, behind "error " if it is one.
func (a *agent) call(tool string, input fields) string {
	result, err := a.session.CallTool(a.T.Context(), &sdk.CallToolParams{Name: tool, Arguments: input})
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
	ada := held(c, task, db.StepWork).connect()
	comment := harness.Post[db.Comment](c, "/tasks/"+task.ID+"/comments", fields{"body": "Be brief."})
	assert.JSONEq(t, `{"key":"ACME-1","title":"Do the work","description":"Say hello.","status":"in_progress",
		"criteria":[{"command":"true"},{"text":"It is in French."}],
		"comments":[{"authorName":"`+comment.AuthorName+`","body":"Be brief."}]}`, ada.call("get_task", fields{}))

	assert.Regexp(t, `^error .*summary`, ada.call("submit_work", fields{}))
	assert.Regexp(t, `^error `+db.Invalid+`: artifacts\[0\].path is "../x"`, ada.call("submit_work", fields{"summary": "Done.", "artifacts": []fields{{"path": "../x"}}}))
	assert.Regexp(t, `^error `+db.Conflict+`: This is a work run`, ada.call("report_review", verdicts(2)))
	assert.Equal(t, stored, ada.call("submit_work", fields{"summary": "A draft."}))
	assert.Equal(t, stored, ada.call("submit_work", fields{"summary": "It says héllo.", "artifacts": []fields{{"path": "a.txt"}}}))
	ada.release()

	rex := held(c, task, db.StepReview).connect()
	assert.Regexp(t, `^no result`, ada.call("submit_work", fields{"summary": "Too late."}), "the server ends with its run")
	brief := rex.call("get_task", fields{})
	assert.Contains(t, brief, `"criteriaToJudge":[{"number":2,"text":"It is in French."}]`)
	assert.Contains(t, brief, `"submission":{"summary":"It says héllo.","artifacts":[{"path":"a.txt"}]}`)
	assert.Contains(t, brief, `"commandResults":[{"number":1,"command":"true","passed":true`)
	assert.Regexp(t, `^error `+db.Invalid+`: Criterion 2 has no verdict`, rex.call("report_review", verdicts()))
	assert.Equal(t, stored, rex.call("report_review", verdicts(2)))
	rex.release()

	harness.Until(t, "the review to end", func() bool { return c.Task(task.ID).OperationID == nil })
	review := harness.List[db.Review](c, "/tasks/"+task.ID+"/reviews")[0]
	assert.Equal(t, db.ReviewFailed, review.Status)
	assert.Equal(t, "It is in English.", review.Verdicts[1].Evidence)
}

func TestServerStartsWithoutTheAppAndACallWaitsForIt(t *testing.T) {
	c := company(t)
	task := c.Assign(c.Script(holds))
	ada := held(c, task, db.StepWork)
	c.Kill()

	tools, err := ada.connect().session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	var names []string
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, []string{"get_task", "submit_work", "report_review"}, names)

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
	c.Settled(task.ID, db.TaskDone)
	submissions := harness.List[db.Submission](c, "/tasks/"+task.ID+"/submissions")
	require.Len(t, submissions, 1)
	assert.Equal(t, "Done meanwhile.", submissions[0].Summary)
}

func TestOutsideARunItSaysSoAndStartsNoApp(t *testing.T) {
	t.Parallel()
	app := harness.New(t)
	result := app.Exec(harness.TempDir(t), "mcp")
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stderr, "works only inside a run")
	assert.Empty(t, result.Stdout)
	assert.NoDirExists(t, string(app.Home))
}
