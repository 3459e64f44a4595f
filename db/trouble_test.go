package db_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

var (
	outage    = model.Ending{Reason: model.ReasonUnavailable, Detail: "Overloaded."}
	signedOut = model.Ending{Reason: model.ReasonAuthRequired, Detail: "Sign in."}
)

// withLongPauses returns a fixture in which no pause ends before pausesPass.
func withLongPauses(t *testing.T) *fixture {
	f := newFixture(t)
	f.OutagePause = func() time.Duration { return time.Hour }
	return f
}

func (f *fixture) pausesPass() {
	f.Tamper("UPDATE connectors SET probe_at = trouble_since WHERE trouble <> ''; UPDATE tasks SET retry_at = NULL")
}

func (f *fixture) claude() model.Connector {
	return dbtest.Must(f.Connector(f.T.Context(), "claude_local"))
}

func (f *fixture) pendingApprovals() []model.Approval {
	return dbtest.Must(f.Approvals(f.T.Context(), f.Acme.ID, model.ApprovalFilter{Status: model.ApprovalPending}, model.Page{})).Items
}

func (f *fixture) answer(a model.Approval, decision model.Decision) {
	dbtest.Must(f.AnswerApproval(db.WithActor(f.T.Context(), model.User), a.ID, model.Answer{Decision: decision}))
}

func (f *fixture) changeAgentOf(task model.Task, values dbtest.Fields) {
	dbtest.Must(f.UpdateAgent(f.T.Context(), *task.AssigneeAgentID, dbtest.Set[model.AgentFields](values)))
}

func (f *fixture) requireWait(want model.WaitKind, tasks ...model.Task) {
	f.T.Helper()
	for _, task := range tasks {
		require.Equal(f.T, want, model.OrZero(f.now(task).Waiting).For, task.Key)
	}
}

func TestAnOutageHoldsEveryAgentOfItsConnectorUntilAProbeIsAnswered(t *testing.T) {
	f := withLongPauses(t)
	first, second, third := f.NewTask(f.NewWorkspace()), f.NewTask(f.NewWorkspace()), f.NewTask(f.NewWorkspace())
	f.changeAgentOf(first, dbtest.Fields{"reportsTo": third.AssigneeAgentID, "autoResume": true})
	underWay := f.StartRun(second)
	f.End(f.StartRun(first), outage)
	f.End(underWay, outage)
	f.requireWait(model.WaitProvider, first, second, third)
	require.Empty(t, dbtest.Must(f.NextReady(t.Context(), nil)))

	var pauses []time.Duration
	for range 8 {
		pauses = append(pauses, time.Until(f.claude().ProbeAt.Time()).Round(time.Hour)/time.Hour)
		f.pausesPass()
		probe := f.StartRun(first)
		require.Empty(t, dbtest.Must(f.NextReady(t.Context(), nil)), "there is one probe at a time")
		f.End(probe, outage)
	}
	assert.Equal(t, []time.Duration{1, 2, 4, 8, 16, 32, 60, 60}, pauses)
	assert.Zero(t, f.now(first).AutoResumes+f.now(first).Rounds)
	assert.Empty(t, f.pendingApprovals())

	f.pausesPass()
	probe := f.Spend(f.StartRun(first), 1, 0, model.Event{Type: model.EventText, Text: "Let me"})
	f.requireWait(model.WaitProvider, second)
	f.Spend(probe, 2, 0, model.Event{Type: model.EventToolCall, Text: "Bash"})
	f.requireWait(model.WaitSlot, second, third)
	assert.Empty(t, f.claude().Trouble)
	assert.Empty(t, dbtest.Must(f.ReadyWakes(t.Context())), "no manager is woken")
}

func TestAFallbackTakesOverBetweenTheProbes(t *testing.T) {
	f := withLongPauses(t)
	require.NoError(t, f.EnsureConnector(t.Context(), "codex_local", "Codex"))
	task := f.NewTask(f.NewWorkspace())
	f.changeAgentOf(task, dbtest.Fields{"fallbackConnectorId": "codex_local"})
	f.End(f.StartRun(task), outage)

	run := f.StartRun(task)
	require.Equal(t, "codex_local", run.ConnectorID)
	f.End(run, model.Ending{})
	require.Equal(t, model.TroubleUnavailable, f.claude().Trouble)

	f.pausesPass()
	run = f.StartRun(f.AddTask(dbtest.Fields{"title": "Next", "assigneeAgentId": task.AssigneeAgentID}))
	require.Equal(t, "claude_local", run.ConnectorID)
	f.End(run, model.Ending{})
	require.Empty(t, f.claude().Trouble)
}

func TestThePersonIsToldOnceOfAnOutageThatLasts(t *testing.T) {
	f := withLongPauses(t)
	task := f.NewTask(f.NewWorkspace())
	failProbe := func() {
		f.Tamper("UPDATE connectors SET probe_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-1 second') WHERE trouble <> ''; UPDATE tasks SET retry_at = NULL")
		f.End(f.StartRun(task), outage)
	}
	failProbe()
	f.Tamper("UPDATE connectors SET trouble_since = '2020-01-01T00:00:00.000Z' WHERE trouble <> ''")
	failProbe()
	failProbe()
	told := f.pendingApprovals()
	require.Len(t, told, 1)
	require.Equal(t, model.ApprovalConnector, told[0].Kind)

	f.answer(told[0], model.DecisionApprove)
	f.End(f.StartRun(task), outage)
	require.Empty(t, f.pendingApprovals())
}

func TestARefusedLoginIsOneInboxItemThatGoesWhenItIsMended(t *testing.T) {
	f := withLongPauses(t)
	first, second := f.NewTask(f.NewWorkspace()), f.NewTask(f.NewWorkspace())
	underWay := f.StartRun(second)
	f.End(f.StartRun(first), signedOut)
	f.End(underWay, signedOut)
	f.requireWait(model.WaitSignIn, first, second)
	require.Len(t, f.pendingApprovals(), 1)
	require.Empty(t, f.stalled())

	f.answer(f.pendingApprovals()[0], model.DecisionApprove)
	f.End(f.StartRun(first), signedOut)
	require.Len(t, f.pendingApprovals(), 1, "it is asked again if trying has not helped")

	f.pausesPass()
	f.End(f.StartRun(first), model.Ending{})
	require.Empty(t, f.pendingApprovals())
	f.requireWait(model.WaitSlot, second)
}

func TestATaskThatAloneFindsAnOutageIsBlockedInTheEnd(t *testing.T) {
	f := withLongPauses(t)
	cursed := f.NewTask(f.NewWorkspace())
	for range model.TroubleUnavailable.MaxFalseAlarms() {
		require.Equal(t, model.TaskTodo, f.End(f.StartRun(cursed), outage).Status)
		f.pausesPass()
		f.End(f.StartRun(f.NewTask(f.NewWorkspace())), model.Ending{})
	}
	require.Contains(t, *f.End(f.StartRun(cursed), outage).BlockedReason, "17 times in a row")
	require.Empty(t, f.claude().Trouble)
}

func TestNothingStartsPastTheWeeklyLimit(t *testing.T) {
	f := newFixture(t)
	limit := func(percent any) error {
		_, err := f.UpdateConnector(t.Context(), "claude_local", dbtest.Set[model.ConnectorFields](dbtest.Fields{"weeklyLimitPercent": percent}), func(model.Connector) error { return nil })
		return err
	}
	require.ErrorContains(t, limit(0), "between 1 and 100")
	require.NoError(t, limit(80))
	run, next := f.StartRun(f.NewTask(f.NewWorkspace())), f.NewTask(f.NewWorkspace())
	reset := time.Now().Add(48 * time.Hour).Truncate(time.Second)
	report := func(name string, minutes int64, used float64, resetAt time.Time) {
		at := dbtest.Must(f.Run(t.Context(), run.ID)).JournalOffset
		window := connectors.QuotaWindow{Name: name, Minutes: minutes, UsedPercent: used, ResetAt: resetAt}
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{From: at, To: at + 1, Quota: []connectors.QuotaWindow{window}}))
	}
	report("five hours", 300, 95, reset)
	report("week", 7*24*60, 79, reset)
	f.requireWait(model.WaitSlot, next)

	report("week", 7*24*60, 80, reset)
	f.requireWait(model.WaitQuota, next)
	assert.Nil(t, dbtest.Must(f.Run(t.Context(), run.ID)).StopRequest, "what has begun goes on")
	assert.True(t, reset.Equal(dbtest.Must(f.NextUnpause(t.Context(), time.Now()))))
	assert.Len(t, f.claude().Quota, 2)

	require.NoError(t, limit(nil))
	f.requireWait(model.WaitSlot, next)
	require.NoError(t, limit(50))
	f.requireWait(model.WaitQuota, next)
	report("week", 7*24*60, 80, time.Now().Add(-time.Second))
	f.requireWait(model.WaitSlot, next)
}

func TestAConversationThatIsAlwaysRefusedIsTriedAgainAndAfreshAndThenStops(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	f.changeAgentOf(task, dbtest.Fields{"autoResume": true})
	sessions := map[string]int{}
	for runs := 0; task.Status == model.TaskTodo && runs < 20; runs++ {
		run := f.StartRun(task)
		sessions[*run.SessionID]++
		task = f.End(run, model.Ending{Reason: model.ReasonAgentError, Refused: true, Detail: "Refused."})
	}
	assert.ElementsMatch(t, []int{2, 2, 2, 1}, slices.Collect(maps.Values(sessions)))
	assert.Contains(t, *task.BlockedReason, "resumed by itself 3 times in a row")
}
