//go:build unix

package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestTheAssistantStartsTheAppAndManagesACompany(t *testing.T) {
	t.Parallel()
	app, dir := harness.New(t), harness.TempDir(t)
	plain, trusted := serve(app, nil), serve(app, nil, "--allow-approvals", "--allow-commands")
	assert.NotContains(t, plain.tools(), "answer_approval")
	assert.NotContains(t, trusted.tools(), "submit_work")
	assert.False(t, app.Home.Held(), "only a call needs the app")
	assert.Contains(t, plain.call("list_tasks", nil), "create_company")
	app.Connect()

	plain.ok("create_company", fields{"name": "Acme", "budgetMonthlyUsd": 50})
	plain.ok("add_workspace", fields{"folder": dir, "primary": true})
	trusted.ok("add_agent", fields{"name": "Ada", "command": []string{"sh", "-c", holds}})
	trusted.ok("add_agent", fields{"name": "Bob", "reportsTo": "Ada", "command": []string{"echo", "Done by Bob."}})
	c := &harness.Company{App: app, ID: harness.List[model.Company](app, "/companies")[0].ID, Dir: dir}
	for tool, inputs := range map[string][]fields{
		"add_agent":     {{"name": "X", "command": []string{"true"}}, {"name": "X", "autonomy": "auto"}},
		"update_agent":  {{"agent": "Bob", "autonomy": "auto"}, {"agent": "Bob", "Command": []string{"true"}}, {"agent": "Bob", "budgetMonthlyUsd": 9}},
		"create_task":   {{"title": "X", "checks": []string{"true"}}},
		"add_workspace": {{"folder": dir, "checkCommand": "true"}},
	} {
		for _, input := range inputs {
			assert.Regexp(t, `^error .*additional properties`, plain.call(tool, input))
		}
	}
	assert.NotContains(t, plain.ok("update_agent", fields{"agent": "bob", "role": "engineer", "reportsTo": "none"}), "reportsTo")

	plain.ok("create_goal", fields{"title": "Ship it"})
	assert.Contains(t, plain.ok("launch_goal", fields{"goal": "ship it", "owner": "Ada"}), `"key":"ACME-1"`)
	assert.Contains(t, plain.ok("list_goals", nil), `"planningTask":"ACME-1","status":"active"`)
	ada := held(c, c.Task("ACME-1"), model.StepWork).connect()
	ada.ok("ask_person", fields{"question": "Which colour?"})
	ada.ok("send_message", fields{"to": "person", "body": "I have begun."})
	assert.Regexp(t, `"kind":"question".*"unread":\[\{"in":"Ada","messages":1\}\]`, plain.ok("get_inbox", nil))
	assert.Contains(t, plain.ok("read_messages", fields{"in": "Ada"}), "I have begun.")
	question := harness.List[model.Approval](c, c.Path("approvals"))[0]
	assert.Contains(t, trusted.ok("answer_approval", fields{"id": question.ID, "decision": "approve", "text": "Blue."}), "approved")
	assert.Contains(t, plain.ok("list_runs", fields{"live": true}), ada.run.ID)
	assert.Contains(t, plain.ok("read_transcript", fields{"task": "ACME-1"}), `{"text":"holding","type":"text"}`)
	assert.Contains(t, plain.ok("stop_task", fields{"task": "ACME-1"}), `"status":"blocked"`)
	plain.ok("resume_task", fields{"task": "ACME-1", "assignee": "Bob"})
	c.Settled("ACME-1", model.TaskDone)

	assert.Contains(t, plain.ok("control", fields{"action": "pause", "agent": "Bob"}), `"status":"paused"`)
	trusted.ok("create_task", fields{"title": "Polish", "assignee": "Bob", "checks": []string{"true"}})
	plain.ok("update_task", fields{"task": "ACME-2", "criteria": []string{"It shines."}})
	assert.Equal(t, model.JSONList[model.Criterion]{{Command: "true"}, {Text: "It shines."}}, c.Task("ACME-2").Criteria)
	plain.ok("control", fields{"action": "resume", "agent": "Bob"})
	reviewed := func() bool { return strings.Contains(plain.ok("get_inbox", nil), `"toReview":[{`) }
	harness.Until(t, "work to review", reviewed)
	plain.ok("send_back_task", fields{"task": "ACME-2", "feedback": "More."})
	harness.Until(t, "the work to come back", reviewed)
	assert.Regexp(t, `"body":"More.".*"summary":"Done by Bob.".*"verdicts":\[`, plain.ok("get_task", fields{"task": "ACME-2"}))
	assert.Contains(t, plain.ok("accept_task", fields{"task": "ACME-2"}), `"status":"done"`)
	assert.Contains(t, plain.ok("get_costs", nil), `"limitUsd":50`)

	assert.Contains(t, plain.ok("list_templates", nil), "solo-developer")
	plain.ok("create_company", fields{"name": "Beta", "template": "solo-developer", "connector": "codex"})
	assert.Equal(t, "error invalid: company is required. There are: Acme, Beta.", plain.call("get_org_chart", nil))
	assert.Contains(t, plain.ok("get_org_chart", fields{"company": "beta"}), `"connector":"codex","name":"Developer"`)
	plain.ok("stop_all", nil)
	require.Zero(t, app.Exec(dir, "shutdown").Code)
	assert.Equal(t, 2, strings.Count(plain.ok("list_companies", nil), `"paused"`), "the next call starts the app again")
}

func TestARunNeverGetsThePersonsPowers(t *testing.T) {
	c := company(t)
	// The first is how a CLI that passes on few variables starts a server.
	task := c.Assign(c.Script(fmt.Sprintf(`env -i AGENTCO_HOME=%q HOME="$HOME" %q mcp 2> refused < /dev/null; `, c.Home, harness.Binary) + holds))
	ada := held(c, task, model.StepWork)
	assert.Contains(t, c.Read("refused"), "does not act as you for an agent")
	env := strings.Fields(c.Read(ada.run.ID + ".env"))

	assert.NotContains(t, serve(c.App, env, "--allow-approvals").tools(), "answer_approval")
	assert.Subset(t, serve(c.App, append(env, "AGENTCO_RUN_KIND=")).tools(), []string{"submit_work", "report_review", "propose_resume"})
	assert.Regexp(t, `^error forbidden: A run's token`, serve(c.App, append(env, "AGENTCO_RUN_ID=")).call("stop_all", nil))
	clean := c.Env
	for _, half := range []string{"AGENTCO_RUN_ID=" + ada.run.ID, "AGENTCO_TOKEN=dummy"} {
		c.Env = append(clean, half) //nolint:gocritic // Each round starts from the clean one.
		result := c.Exec(c.Dir, "mcp")
		assert.Equal(t, 1, result.Code)
		assert.Contains(t, result.Stderr, "AGENTCO_URL")
	}
}
