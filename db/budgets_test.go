package db_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (f *fixture) budgetOf(ownerID string) model.Budget {
	for _, budget := range dbtest.Must(model.All(func(page model.Page) (model.List[model.Budget], error) {
		return f.Budgets(f.T.Context(), f.Acme.ID, true, model.Page{Limit: 2, After: page.After})
	})) {
		if budget.OwnerID == ownerID {
			return budget
		}
	}
	panic("no budget of " + ownerID)
}

func (f *fixture) raises() []model.Approval {
	return dbtest.Must(f.Approvals(f.T.Context(), f.Acme.ID, model.ApprovalFilter{Status: model.ApprovalPending, Kind: model.ApprovalBudget}, model.Page{})).Items
}

func (f *fixture) budgetEvents() (types []string) {
	for _, event := range dbtest.Must(f.Activity(f.T.Context(), f.Acme.ID, model.Page{})).Items {
		if event.SubjectType == "budget" {
			types = append([]string{event.Type}, types...)
		}
	}
	return types
}

func (f *fixture) limitCompany(values dbtest.Fields) {
	dbtest.Must(f.UpdateCompany(f.T.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](values)))
}

func (f *fixture) changeTask(task model.Task, values dbtest.Fields) model.Task {
	return dbtest.Must(f.UpdateTask(f.T.Context(), task.ID, dbtest.Set[model.TaskFields](values)))
}

func (f *fixture) rawDatabase(dir string) *sql.DB {
	raw := dbtest.Must(sql.Open("sqlite", filepath.Join(dir, sqlite.FileName)))
	f.T.Cleanup(func() { require.NoError(f.T, raw.Close()) })
	return raw
}

func TestASpentBudgetStopsWhatIsUnderItUntilItIsRaised(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	f.limitCompany(dbtest.Fields{"budgetMonthlyUsd": 10})
	finishing, other, waiting := f.StartRun(f.NewTask(f.NewWorkspace())), f.StartRun(f.NewTask(f.NewWorkspace())), f.NewTask(f.NewWorkspace())

	f.Spend(other, 100, 7.99)
	assert.Empty(t, f.budgetEvents())
	f.Spend(other, 100, 8)
	f.Spend(other, 100, 9)
	assert.Equal(t, model.Gauge{Limit: new(10.0), Spent: 9, Percent: new(90), State: model.BudgetWarning}, f.budgetOf(f.Acme.ID).USD, "totals replace each other")
	assert.Equal(t, new(1.0), dbtest.Must(f.Allowance(ctx, finishing)).USD)

	f.Spend(finishing, 10, 1)
	assert.Nil(t, f.Spend(finishing, 11, 1.1).StopRequest)
	assert.Equal(t, model.TaskDone, f.End(finishing, model.Ending{}).Status, "finished work is kept")
	assert.Equal(t, []string{"budget.warned", "budget.spent"}, f.budgetEvents())
	stopped := f.End(other, model.Ending{})
	assert.Contains(t, *stopped.BlockedReason, "the monthly budget of company Acme is spent ($10.10 of $10.00)")
	assert.NotNil(t, dbtest.Must(f.Run(ctx, other.ID)).HandoffPath)
	assert.Empty(t, dbtest.Must(f.NextReady(ctx, nil)))
	assert.Contains(t, dbtest.Must(f.Task(ctx, waiting.ID)).Waiting.Text, "monthly budget of company Acme")

	require.NoError(t, f.RemoveTask(ctx, finishing.TaskID))
	require.NoError(t, f.RemoveAgent(ctx, *finishing.AgentID))
	assert.InDelta(t, 10.1, f.budgetOf(f.Acme.ID).USD.Spent, 1e-9, "a removal resets nothing")
	days := dbtest.Must(f.Reports.Summary(ctx, f.Acme.ID, 2, time.UTC)).Days
	assert.EqualValues(t, 111, days[0].Tokens+days[1].Tokens)

	require.Len(t, f.raises(), 1)
	raise := f.raises()[0]
	assert.Equal(t, "Raise the monthly budget of company Acme to $15.00", raise.Title)
	_, err := f.AnswerApproval(ctx, raise.ID, model.Answer{Decision: model.DecisionApprove, Amount: new(10.05)})
	require.ErrorContains(t, err, "no raise")
	raise = dbtest.Must(f.AnswerApproval(ctx, raise.ID, model.Answer{Decision: model.DecisionApprove, Amount: new(20.0)}))
	assert.Equal(t, "Raise the monthly budget of company Acme to $20.00", raise.Title)
	assert.Equal(t, new(20.0), dbtest.Must(f.Company(ctx, f.Acme.ID)).BudgetMonthlyUSD)
	again := f.StartRun(stopped)

	// Lowering stops a run. If that is undone before the run has ended, its task goes on.
	f.limitCompany(dbtest.Fields{"budgetMonthlyUsd": 10})
	require.NotNil(t, dbtest.Must(f.Run(ctx, again.ID)).StopRequest)
	require.Len(t, f.raises(), 1)
	f.limitCompany(dbtest.Fields{"budgetMonthlyUsd": 100})
	assert.Empty(t, f.raises())
	assert.Equal(t, model.TaskTodo, f.End(again, model.Ending{}).Status)

	// A run that its own report did not stop is stopped once it goes on working.
	again = f.StartRun(stopped)
	assert.Nil(t, f.Spend(again, 10, 95).StopRequest)
	assert.NotNil(t, f.Spend(again, 20, 96, model.Event{Type: model.EventToolCall}).StopRequest)
	f.End(again, model.Ending{})
	dbtest.Must(f.AnswerApproval(ctx, f.raises()[0].ID, model.Answer{Decision: model.DecisionDeny}))
	f.limitCompany(dbtest.Fields{"name": "Acme Ltd"})
	assert.Empty(t, f.raises(), "a denial holds")

	dbtest.Must(f.rawDatabase(f.Folder).ExecContext(ctx, "UPDATE spend_totals SET period = '2001-01' WHERE period <> ''"))
	assert.Equal(t, waiting.ID, dbtest.Must(f.NextReady(ctx, nil)), "another month's spend does not count")
	f.limitCompany(dbtest.Fields{"budgetMonthlyTokens": 0})
	assert.Empty(t, dbtest.Must(f.NextReady(ctx, nil)), "nothing runs under a budget of 0")
}

func TestATasksBudgetCoversItsSubtasksAndWhatItDelegated(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	top := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"budgetTokens": 1000})
	part := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"parentId": top.ID, "budgetTokens": 5000})
	delegated, outside := f.NewTask(f.NewWorkspace()), f.NewTask(f.NewWorkspace())
	dbtest.Must(f.rawDatabase(f.Folder).ExecContext(ctx, "UPDATE tasks SET delegated_from = ? WHERE id = ?", part.ID, delegated.ID))

	run := f.Spend(f.StartRun(delegated), 400, -1)
	assert.Equal(t, model.Allowance{Tokens: new(int64(600))}, dbtest.Must(f.Allowance(ctx, run)))
	asked := dbtest.Must(f.RequestRaise(ctx, run.ID, model.BudgetRequest{Scope: model.BudgetOfTask, Unit: model.UnitTokens, Amount: 3000, Reason: "More files"}))
	assert.Equal(t, top.ID, asked.SubjectID, "the tightest budget is meant")
	_, err := f.RequestRaise(ctx, run.ID, model.BudgetRequest{Scope: model.BudgetOfAgent, Amount: 5, Reason: "More"})
	require.ErrorContains(t, err, "under no agent budget")

	f.Spend(run, 1000, -1)
	blocked := f.End(run, model.Ending{Reason: model.ReasonBudgetSpent, Detail: "A budget is spent."})
	assert.Contains(t, *blocked.BlockedReason, "the budget of ACME-1 is spent (1,000 of 1,000 tokens)")
	assert.Equal(t, model.WaitBudget, dbtest.Must(f.Task(ctx, part.ID)).WaitsFor)
	assert.Equal(t, outside.ID, dbtest.Must(f.NextReady(ctx, nil)))
	assert.Equal(t, 1, f.budgetOf(top.ID).UnpricedRuns)

	require.Equal(t, []model.Approval{asked}, f.raises(), "the agent's request is the one approval")
	dbtest.Must(f.AnswerApproval(ctx, asked.ID, model.Answer{Decision: model.DecisionApprove}))
	assert.Equal(t, model.WaitSlot, dbtest.Must(f.Task(ctx, delegated.ID)).WaitsFor)
	f.changeTask(part, dbtest.Fields{"parentId": nil})
	assert.Equal(t, model.Gauge{Limit: new(3000.0), Spent: 1000, Percent: new(33), State: model.BudgetOK}, f.budgetOf(top.ID).Tokens, "moving a task refunds nothing")

	f.changeTask(outside, dbtest.Fields{"budgetTokens": 10})
	assert.Equal(t, model.TaskDone, f.End(f.Spend(f.StartRun(outside), 50, -1), model.Ending{}).Status)
	assert.Empty(t, f.raises(), "a task that is done needs no raise")

	_, err = f.UpdateTask(ctx, top.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"budgetUsd": -1}))
	require.ErrorContains(t, err, "budgetUsd is -1")
}

func TestACostIsReportedOrEstimatedOrUnknownButNeverZero(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	workspace := f.NewWorkspace()
	runOn := func(modelName string, usd float64) model.Run {
		task := f.NewTask(workspace)
		dbtest.Must(f.UpdateAgent(ctx, *task.AssigneeAgentID, dbtest.Set[model.AgentFields](dbtest.Fields{"model": modelName})))
		run := f.Spend(f.StartRun(task), 1e6, usd)
		f.End(run, model.Ending{})
		return run
	}
	price := func(modelName string, input float64) model.Price {
		return dbtest.Must(f.SetPrice(ctx, model.PriceFields{Model: &modelName, Input: input}))
	}
	free, reported := runOn("late-1", 0), runOn("late-1", 0.5)
	assert.Nil(t, free.Usage.CostUSD)

	price("big-5", 1)
	price("azure/big-5", 2)
	price("maker/small", 3)
	for modelName, want := range map[string]*float64{
		"BIG-5": new(1.0), "openai/big-5-2026-04-01": new(1.0), "big-5@20260401": new(1.0), "azure/big-5-20260401": new(2.0),
		"small": new(3.0), "other/small": nil, "big-5-mini": nil, "": nil,
	} {
		usage := runOn(modelName, -1).Usage
		assert.Equal(t, want, usage.CostUSD, modelName)
		assert.Equal(t, want != nil, usage.CostEstimated, modelName)
	}
	killed := f.StartRun(f.NewTask(workspace))
	require.NoError(t, f.Ingest(ctx, killed.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: model.At(time.Now())}}))
	f.End(killed, dbtest.Lost)
	assert.Equal(t, model.Gaps{EstimatedRuns: 5, UnpricedRuns: 4, UnreportedRuns: 1}, f.budgetOf(f.Acme.ID).Gaps)
	f.limitCompany(dbtest.Fields{"budgetMonthlyUsd": 5000})
	assert.Equal(t, model.Gaps{EstimatedRuns: 9, DearestRuns: 4, UnreportedRuns: 1}, f.budgetOf(f.Acme.ID).Gaps)

	price("late-1", 6000)
	assert.Len(t, f.raises(), 1, "a new price can spend a budget")
	late := price("LATE-1", 4)
	assert.Empty(t, f.raises())
	dbtest.Must(f.SetPrice(ctx, model.PriceFields{ConnectorID: new("claude_local"), Input: 1}))
	require.NoError(t, f.RemovePrice(ctx, late.ID))
	assert.Equal(t, new(4.0), dbtest.Must(f.Run(ctx, free.ID)).Usage.CostUSD)
	assert.Equal(t, reported.Usage, dbtest.Must(f.Run(ctx, reported.ID)).Usage)

	budget := f.budgetOf(f.Acme.ID)
	assert.Equal(t, model.Gaps{EstimatedRuns: 9, UnreportedRuns: 1}, budget.Gaps)
	assert.InDelta(t, 15.5, budget.USD.Spent, 1e-9)

	// This is the day on which summer time begins there, with 23 hours.
	dbtest.Must(f.rawDatabase(f.Folder).ExecContext(ctx, "UPDATE spend SET at = iif(run_id = ?, '2026-03-29T22:00:00.000Z', '2026-03-29T21:59:59.999Z')", reported.ID))
	costs := dbtest.Must(f.Reports.Costs(ctx, f.Acme.ID, "2026-03-28", "2026-03-30", dbtest.Must(time.LoadLocation("Europe/Paris"))))
	assert.Equal(t, []*float64{nil, new(15.0), new(0.5)}, []*float64{costs.Days[0].CostUSD, costs.Days[1].CostUSD, costs.Days[2].CostUSD})
	assert.Equal(t, model.Cost{Runs: 11, InputTokens: 10e6, CostUSD: new(15.5), Gaps: budget.Gaps}, costs.Total)
	assert.Equal(t, "late-1", costs.Models[0].Name)
}

func TestADollarLimitCountsTheUnpricedRunsThatItCoversAndNoOthers(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	spendOn := func(task model.Task) model.Run {
		run := f.Spend(f.StartRun(task), 1e6, -1)
		f.End(run, model.Ending{})
		return run
	}
	top := f.NewTask(f.NewWorkspace())
	under := spendOn(f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"parentId": top.ID}))
	outside := spendOn(f.NewTask(f.NewWorkspace()))
	costOf := func(run model.Run) *float64 { return dbtest.Must(f.Run(ctx, run.ID)).Usage.CostUSD }
	raw := f.rawDatabase(f.Folder)
	dbtest.Must(raw.ExecContext(ctx, "UPDATE spend SET at = '2001-01-01T00:00:00.000Z'"))
	dbtest.Must(raw.ExecContext(ctx, "UPDATE spend_totals SET period = '2001-01' WHERE period <> ''"))

	f.limitCompany(dbtest.Fields{"budgetMonthlyUsd": 1})
	f.changeTask(top, dbtest.Fields{"budgetTokens": 1e9})
	assert.Nil(t, costOf(under), "neither a later month's limit nor one on tokens prices it")

	f.changeTask(top, dbtest.Fields{"budgetUsd": 1})
	assert.Equal(t, new(model.DearestRate(nil).Input), costOf(under))
	assert.Nil(t, costOf(outside))
	assert.Equal(t, model.Gaps{EstimatedRuns: 1, DearestRuns: 1}, f.budgetOf(top.ID).Gaps)
	require.Len(t, f.raises(), 1)

	for _, input := range []float64{0.25, 0.5} {
		dbtest.Must(f.SetPrice(ctx, model.PriceFields{ConnectorID: &under.ConnectorID, Input: input}))
		assert.Equal(t, new(0.25), costOf(under), "in an earlier month, only the dearest rate is corrected")
	}
	assert.Equal(t, model.Gaps{EstimatedRuns: 1}, f.budgetOf(top.ID).Gaps)
	assert.Empty(t, f.raises())
}

func TestAnUpgradeCountsWhatWasSpentBefore(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	top := f.NewTask(f.NewWorkspace())
	for _, usd := range []float64{1.25, -1} {
		f.End(f.Spend(f.StartRun(f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"parentId": top.ID})), 100, usd), model.Ending{})
	}
	// Saving the limit would give the unpriced run an estimate, which the old format cannot hold.
	dbtest.Must(f.rawDatabase(f.Folder).ExecContext(ctx, "UPDATE tasks SET budget_usd = 5 WHERE id = ?", top.ID))
	old := t.TempDir()
	raw := f.rawDatabase(old)
	raw.SetMaxOpenConns(1)
	dbtest.Must(dbtest.Must(goose.NewProvider(goose.DialectSQLite3, raw, os.DirFS("sqlite/migrations"))).UpTo(ctx, 4))
	dbtest.Must(raw.ExecContext(ctx, "ATTACH ? AS new", filepath.Join(f.Folder, sqlite.FileName)))
	for _, table := range []string{"companies", "connectors", "workspaces", "agents", "tasks", "operations", "sessions", "runs"} {
		var names string
		require.NoError(t, raw.QueryRowContext(ctx, "SELECT group_concat(name) FROM pragma_table_info(?, 'main')", table).Scan(&names))
		dbtest.Must(raw.ExecContext(ctx, fmt.Sprintf("INSERT INTO main.%s (%s) SELECT %[2]s FROM new.%[1]s", table, names)))
	}
	upgraded := dbtest.Must(db.Open(ctx, old))
	defer upgraded.Close()
	assert.Equal(t, dbtest.Must(f.Budgets(ctx, f.Acme.ID, true, model.Page{})), dbtest.Must(upgraded.Budgets(ctx, f.Acme.ID, true, model.Page{})))
	assert.InDelta(t, 1.25, f.budgetOf(top.ID).USD.Spent, 1e-9)
}

func TestAReplyWithNoTaskSpendsItsAgentsBudget(t *testing.T) {
	f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
	agent := dbtest.Must(f.CreateAgent(ctx, f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada", "budgetMonthlyTokens": 100})))
	dbtest.Must(f.SendDirect(ctx, f.Acme.ID, agent.ID, "How is it going?"))
	reply := f.Spend(dbtest.Must(f.ClaimReply(ctx, dbtest.Must(f.ReadyWakes(ctx))[0], dbtest.NewClaim())), 60, 0.5)
	require.Empty(t, reply.TaskID)

	dbtest.Must(f.UpdateAgent(ctx, agent.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"budgetMonthlyTokens": 50})))
	require.True(t, dbtest.Must(f.EndRun(ctx, reply.ID, model.Ending{}, dbtest.Handoff)))
	assert.Equal(t, "Ada was stopped because the monthly budget of agent Ada is spent (60 of 50 tokens).", dbtest.Must(f.Run(ctx, reply.ID)).Detail)
	dbtest.Must(f.Post(ctx, f.Acme.ID, "@Ada, hello?"))
	assert.Equal(t, "Ada's reply has to wait. The monthly budget of agent Ada is spent (60 of 50 tokens). It starts once that is raised, or next month.",
		dbtest.Must(f.Messages(ctx, f.Acme.ID, model.Page{})).Items[0].Body)
	assert.Empty(t, dbtest.Must(f.ReadyWakes(ctx)))
	dbtest.Must(f.AnswerApproval(ctx, f.raises()[0].ID, model.Answer{Decision: model.DecisionApprove}))
	assert.Len(t, dbtest.Must(f.ReadyWakes(ctx)), 2, "the reply that was stopped goes on too")
}

func TestAManagerThatCannotRunDoesNotKeepABlockedTaskFromThePerson(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	manager := dbtest.Must(f.CreateAgent(ctx, f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Meg", "budgetMonthlyUsd": 0})))
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	dbtest.Must(f.UpdateAgent(ctx, *run.AgentID, dbtest.Set[model.AgentFields](dbtest.Fields{"reportsTo": manager.ID})))
	before := dbtest.Must(f.LastEventID(ctx))
	task := f.End(run, dbtest.Lost)
	assert.Nil(t, task.WithManagerID)
	notices := dbtest.Must(f.Reports.Notices(ctx, before)).Items
	require.Len(t, notices, 1)
	assert.Equal(t, task.Key, notices[0].TaskKey)

	dbtest.Must(f.UpdateAgent(ctx, manager.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"budgetMonthlyUsd": 5})))
	assert.Equal(t, &manager.ID, f.now(task).WithManagerID)
}

func TestAMessageIsNoWayOutOfATasksBudget(t *testing.T) {
	f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
	task := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"budgetUsd": 5})
	bob := dbtest.Must(f.CreateAgent(ctx, f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Bob"})))
	work := f.Spend(f.StartRun(task), 10, 1)
	dbtest.Must(f.Post(db.WithRun(ctx, work), f.Acme.ID, "@Bob, do the rest."))
	reply := dbtest.Must(f.ClaimReply(ctx, dbtest.Must(f.ReadyWakes(ctx))[0], dbtest.NewClaim()))
	assert.Equal(t, new(4.0), dbtest.Must(f.Allowance(ctx, reply)).USD)
	made := f.addBy(reply, dbtest.Fields{"assigneeAgentId": bob.ID})
	dbtest.Must(f.Post(db.WithRun(ctx, work), f.Acme.ID, "@Bob, and this."))

	f.Spend(reply, 10, 4)
	assert.NotNil(t, dbtest.Must(f.Run(ctx, work.ID)).StopRequest)
	require.True(t, dbtest.Must(f.EndRun(ctx, reply.ID, model.Ending{}, dbtest.Handoff)))
	assert.InDelta(t, 5, f.budgetOf(task.ID).USD.Spent, 1e-9)
	assert.Equal(t, model.WaitBudget, dbtest.Must(f.Task(ctx, made.ID)).WaitsFor)
	assert.Empty(t, dbtest.Must(f.ReadyWakes(ctx)))

	dbtest.Must(f.Post(ctx, f.Acme.ID, "@Bob, how far are you?"))
	mine := dbtest.Must(f.ClaimReply(ctx, dbtest.Must(f.ReadyWakes(ctx))[0], dbtest.NewClaim()))
	assert.Nil(t, dbtest.Must(f.Allowance(ctx, mine)).USD, "the person's own question is under no task")
}
