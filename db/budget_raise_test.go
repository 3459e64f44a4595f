package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestPreviewCountsTheRunsThatALimitWouldStopAndChangesNothing(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	run, other := f.StartRun(f.NewTask(f.NewWorkspace())), f.StartRun(f.NewTask(f.NewWorkspace()))
	f.Spend(run, 100, 12)
	f.Spend(other, 100, 1)
	preview := func(ownerID string, usd float64) model.BudgetEffect {
		return dbtest.Must(f.PreviewLimits(ctx, f.Acme.ID, model.NewLimits{OwnerID: ownerID, USD: &usd}))
	}

	assert.Equal(t, model.BudgetEffect{Spent: model.Strings{"The budget of ACME-1 is spent ($12.00 of $10.00)"}, StoppedRuns: 1}, preview(run.TaskID, 10))
	assert.Equal(t, 2, preview(f.Acme.ID, 13).StoppedRuns)
	assert.Zero(t, preview(f.Acme.ID, 13.01).StoppedRuns)
	assert.Zero(t, preview(*other.AgentID, 10).StoppedRuns)
	_, err := f.PreviewLimits(ctx, "another company", model.NewLimits{OwnerID: run.TaskID, USD: new(1.0)})
	assert.Equal(t, model.Invalid, model.CodeOf(err))

	assert.Nil(t, dbtest.Must(f.Run(ctx, run.ID)).StopRequest)
	assert.Nil(t, f.budgetOf(f.Acme.ID).USD.Limit)
	assert.Empty(t, f.budgetEvents())
	assert.Empty(t, f.raises())
}

func TestTaskUnderADeniedBudgetNeedsThePersonUntilThatIsRaised(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	read := func(id string) model.Task { return dbtest.Must(f.Task(ctx, id)) }
	stopped, resumed := f.StartRun(f.NewTask(f.NewWorkspace())), f.StartRun(f.NewTask(f.NewWorkspace()))
	for _, run := range []model.Run{stopped, resumed} {
		f.Spend(run, 100, 12)
		f.changeTask(read(run.TaskID), dbtest.Fields{"budgetUsd": 10})
		f.End(run, model.Ending{})
	}
	assert.False(t, dbtest.Must(f.Resume(ctx, resumed.TaskID, model.Resumption{})).Waiting.NeedsYou, "its approval asks")

	for _, raise := range f.raises() {
		if raise.SubjectID == resumed.TaskID {
			dbtest.Must(f.AnswerApproval(ctx, raise.ID, model.Answer{Decision: model.DecisionDeny}))
		}
	}
	assert.True(t, read(resumed.TaskID).Waiting.NeedsYou, "the approval that is left is of another budget")
	assert.Equal(t, 1, dbtest.Must(f.CountTasks(ctx, f.Acme.ID, model.TaskFilter{Stalled: true})))

	for _, run := range []model.Run{stopped, resumed} {
		spent := read(run.TaskID).SpentBudget
		require.NotNil(t, spent)
		raised := dbtest.Must(f.RaiseBudget(ctx, f.Acme.ID, model.BudgetRaise{OwnerID: spent.OwnerID, Unit: spent.Unit, Amount: spent.Proposed}))
		assert.Equal(t, new(18.0), raised.USD.Limit)
		assert.Equal(t, model.WaitSlot, read(run.TaskID).WaitsFor)
		assert.Nil(t, read(run.TaskID).SpentBudget)
	}
	assert.Empty(t, f.raises())
}
