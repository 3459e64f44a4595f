//go:build unix

package budgets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestAModelWithoutAPriceCannotPassADollarLimit(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, "AGENTCO_STOP_GRACE=200ms").NewCompany()
	shipped := harness.Get[model.ShippedPrices](c, "/prices/shipped")
	agent := c.Script(worker, fields{"budgetMonthlyUsd": 1})
	task := c.Assign(agent)

	usage := await(c, task).report(fields{"inputTokens": 50e6, "outputTokens": 5e6, "model": "unheard-of"})
	assert.True(t, usage.CostEstimated)
	assert.Equal(t, new(50*shipped.Dearest.Input+5*shipped.Dearest.Output), usage.CostUSD)
	assert.Equal(t, new(model.ReasonBudgetSpent), c.Settled(task.ID, model.TaskBlocked).Reason)
	next := c.Assign(agent)
	assert.Equal(t, model.WaitBudget, next.Waiting.For)
	assert.Contains(t, pending(c)[0].Body, "dearest known rate")
	assert.Contains(t, command(c, "budget", "list"), "count at the dearest known rate in the budget of Ada: 1.")
	assert.Contains(t, command(c, "costs", "--by", "model"), "(1 at the dearest rate)")

	command(c, "price", "set", "unheard-of", "--input", "0.01", "--output", "0.02")
	assert.Empty(t, pending(c))
	assert.Contains(t, command(c, "budget", "list"), "~$0.60 of $1.00")
	assert.NotContains(t, command(c, "costs"), "dearest")
	await(c, next).end()
	c.Settled(next.ID, model.TaskDone)

	assert.Len(t, harness.List[model.Price](c, "/prices"), 1)
	listed := command(c, "price", "list")
	for _, part := range []string{shipped.Source, shipped.Date, shipped.Models[0].Model, "unheard-of"} {
		assert.Contains(t, listed, part)
	}
}

func TestTheDefaultsAndAliasesOfTheCLIsHaveShippedPrices(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ kind, model string }{
		{agentcli.Claude, ""}, {agentcli.Claude, "sonnet[1m]"}, {agentcli.Codex, ""}, {agentcli.Gemini, "flash"},
	} {
		t.Run(row.kind+"/"+row.model, func(t *testing.T) {
			cli := agentcli.New(t, row.kind, fakemodel.Start(t, fakemodel.Text("Done."), fakemodel.Text("As I said.")))
			c := harness.Start(t).NewCompany()
			harness.Patch[clis.View](c, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": row.model, "env": cli.Env})
			c.Settled(c.Assign(c.Hire(fields{"connectorId": cli.Kind, "autonomy": "auto", "budgetMonthlyUsd": 1})).ID, model.TaskDone)

			used := harness.Get[model.Costs](c, c.Path("costs")).Models
			require.Len(t, used, 1)
			assert.NotNil(t, model.PricesOf(nil, cli.Kind).For(used[0].ID), "%s has no price: refresh the shipped ones", used[0].ID)
			assert.Zero(t, used[0].DearestRuns)
			t.Log("it ran on", used[0].ID)
		})
	}
}
