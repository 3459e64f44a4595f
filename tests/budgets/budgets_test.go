//go:build unix

// Package budgets_test spends budgets under the built binary.
package budgets_test

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// worker is a script that leaves its token for the test to speak with, and ends when told to.
const worker = `printf %s "$AGENTCO_TOKEN" > "token-$AGENTCO_RUN_ID"; echo ready; until [ -e "end-$AGENTCO_RUN_ID" ]; do sleep 0.05; done`

// liveRun is a run of worker, with a client that has its token.
type liveRun struct {
	model.Run
	as harness.Client
	c  *harness.Company
}

func await(c *harness.Company, task model.Task) liveRun {
	run := c.Said(task.ID, "ready")
	return liveRun{run, c.As(c.Read("token-" + run.ID)), c}
}

func (r liveRun) post(path string, body fields) harness.Response {
	return r.as.Do(http.MethodPost, "/runs/"+r.ID+"/"+path, body)
}

func (r liveRun) report(body fields) model.Usage {
	return harness.Post[model.Usage](r.as, "/runs/"+r.ID+"/usage", body)
}

func (r liveRun) end() { r.c.Write("end-"+r.ID, "") }

func command(c *harness.Company, args ...string) string {
	c.T.Helper()
	result := c.Exec(c.Dir, args...)
	require.Zero(c.T, result.Code, result.Stderr)
	return strings.Join(strings.Fields(result.Stdout+result.Stderr), " ")
}

func pending(c *harness.Company) []model.Approval {
	return harness.Get[model.List[model.Approval]](c, c.Path("approvals?status=pending")).Items
}

func TestAProcessAgentIsHeldToItsBudget(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, "AGENTCO_STOP_GRACE=200ms").NewCompany()
	agent := c.Script(worker, fields{"name": "=Ada()"})
	assert.Contains(t, command(c, "budget", "set", "--agent", "=Ada()", "--tokens", "2M"), "$0.00 0 of 2,000,000 (0%)")
	task := c.Assign(agent)
	run, next := await(c, task), c.Assign(agent)

	assert.Nil(t, run.report(fields{"inputTokens": 1e6, "cachedTokens": 5e5, "outputTokens": 1e5, "model": "lab/m-1"}).CostUSD)
	assert.Contains(t, command(c, "costs"), "Runs with no price, whose dollars are missing from these costs: 1.")
	assert.Contains(t, command(c, "costs", "--by", "model"), "lab/m-1 1 1,000,000 500,000 100,000 unknown")
	rows, err := csv.NewReader(strings.NewReader(c.Exec(c.Dir, "costs", "--csv").Stdout)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"'=Ada()", "", "lab/m-1", "1000000", ""}, []string{rows[1][1], rows[1][2], rows[1][4], rows[1][6], rows[1][9]})

	command(c, "price", "set", "m-1", "--input", "4", "--cached", "2", "--output", "10")
	assert.Contains(t, command(c, "budget", "set", "--agent", "=Ada()", "--usd", "5"), "~$4.00 of $5.00 (80%, warning)")
	assert.Contains(t, run.post("usage", fields{"inputTokens": 1}).Problem().Detail, "less than the run has reported")

	asked := harness.Post[model.Approval](run.as, "/runs/"+run.ID+"/budget-request", fields{"scope": "agent", "amount": 8, "reason": "Two more modules"})
	for route, body := range map[string]fields{
		"POST /approvals/" + asked.ID + "/answer": {"decision": "approve"},
		"PATCH /agents/" + agent.ID:               {"budgetMonthlyUsd": 100},
		"PUT /prices":                             {"model": "m-1", "input": 0, "output": 0},
	} {
		method, path, _ := strings.Cut(route, " ")
		assert.Equal(t, http.StatusForbidden, run.as.Do(method, path, body).Status, route)
	}

	run.report(fields{"inputTokens": 1e6, "outputTokens": 1e5})
	stopped := c.Settled(task.ID, model.TaskBlocked)
	assert.Equal(t, new(model.ReasonBudgetSpent), stopped.Reason)
	assert.Contains(t, stopped.Detail, "the monthly budget of agent =Ada() is spent ($5.00 of $5.00)")
	assert.NotNil(t, stopped.HandoffPath)
	assert.Equal(t, model.WaitBudget, c.Task(next.ID).Waiting.For)

	require.Len(t, pending(c), 1)
	harness.Post[model.Approval](c, "/approvals/"+asked.ID+"/answer", fields{"decision": "approve"})
	run = await(c, task)
	for path, body := range map[string]fields{"usage": {}, "budget-request": {"scope": "agent", "amount": 9, "reason": "More"}} {
		assert.Equal(t, http.StatusForbidden, run.as.Do(http.MethodPost, "/runs/"+stopped.ID+"/"+path, body).Status, "only for its own run")
	}
	run.report(fields{"costUsd": 3.5, "final": true})
	run.end()
	c.Settled(task.ID, model.TaskDone)
	assert.Empty(t, c.Runs(next.ID))

	command(c, "budget", "set", "--agent", "=Ada()", "--usd", "none")
	assert.Empty(t, pending(c))
	await(c, next).end()
	c.Settled(next.ID, model.TaskDone)
	assert.Contains(t, command(c, "price", "remove", "M-1"), "Removed the price of m-1.")
	assert.Contains(t, command(c, "costs"), "~$8.50")
	assert.Contains(t, c.Exec(c.Dir, "costs", "--from", "2020-01-01").Stderr, "--from is 2020-01-01, which makes more than 366 days")
	assert.Contains(t, c.Exec(c.Dir, "budget", "set", "--usd", "1e12").Stderr, "--usd is 1e+12, and must be between")
	c.RequireHealthy()
}

func TestNoReviewIsPaidForFromASpentBudget(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, "AGENTCO_STOP_GRACE=200ms").NewCompany()
	task := c.Assign(c.Script(worker), fields{"budgetUsd": 1, "reviewerAgentId": c.Script(worker, fields{"name": "Rex"}).ID})
	work := await(c, task)
	work.report(fields{"costUsd": 1, "final": true})
	work.end()
	harness.Until(t, "the review to be held up", func() bool {
		task = c.Task(task.ID)
		return task.Status == model.TaskBlocked || (task.Waiting != nil && task.Waiting.For == model.WaitBudget)
	})
	started := func() (runs []model.Run) {
		for _, run := range c.Runs(task.ID) {
			if run.StartedAt != nil {
				runs = append(runs, run)
			}
		}
		return runs
	}
	require.Len(t, started(), 1)

	harness.Post[model.Approval](c, "/approvals/"+pending(c)[0].ID+"/answer", fields{"decision": "approve"})
	harness.Until(t, "a second run", func() bool { return len(started()) == 2 })
	review := started()[0]
	require.Equal(t, model.StepReview, review.Step, "the work is not done again")
	harness.Post[model.Usage](c, "/runs/"+review.ID+"/usage", fields{"costUsd": 0.5})
	harness.Until(t, "the review to be stopped", func() bool { task = c.Task(task.ID); return task.Setback != nil })
	assert.Contains(t, *task.Setback, "the budget of ACME-1 is spent ($1.50 of $1.50)")

	harness.Post[model.Approval](c, "/approvals/"+pending(c)[0].ID+"/answer", fields{"decision": "approve"})
	harness.Until(t, "a third run", func() bool { return len(started()) == 3 })
	assert.Equal(t, model.StepReview, started()[0].Step)
}

func TestACLIThatReportsNoPriceStillSpendsBudgets(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t, fakemodel.Text("Done."))
	cli := agentcli.New(t, agentcli.Codex, provider)
	c := harness.Start(t).NewCompany()
	harness.Patch[clis.View](c, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
	agent := c.Hire(fields{"connectorId": cli.Kind, "autonomy": "auto", "budgetMonthlyTokens": 100, "budgetMonthlyUsd": 0.01})

	run := c.Settled(c.Assign(agent).ID, model.TaskDone)
	assert.True(t, run.Usage.CostEstimated, "by the shipped price")
	next := c.Assign(agent)
	assert.Contains(t, next.Waiting.Text, "(120 of 100 tokens)")
	assert.Equal(t, model.Gaps{EstimatedRuns: 1}, harness.List[model.Budget](c, c.Path("budgets"))[1].Gaps)

	command(c, "price", "set", "--connector", "codex", "--input", "100", "--cached", "10", "--output", "200")
	usage := harness.Get[model.Run](c, "/runs/"+run.ID).Usage
	assert.True(t, usage.CostEstimated)
	assert.InDelta(t, (60*100+40*10+20*200)/1e6, *usage.CostUSD, 1e-12)
	command(c, "budget", "set", "--agent", "Ada", "--tokens", "none")
	assert.Contains(t, c.Task(next.ID).Waiting.Text, "$0.01 of $0.01")
}
