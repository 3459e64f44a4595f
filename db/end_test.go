package db_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestEachEndingMovesRunTaskAndOperation(t *testing.T) {
	f := newFixture(t)
	for _, want := range []struct {
		reason    model.Reason
		run       model.RunStatus
		task      model.TaskStatus
		operation model.OperationStatus
	}{
		{"", model.RunSucceeded, model.TaskDone, model.OperationCompleted},
		{model.ReasonProcessLost, model.RunInterrupted, model.TaskBlocked, model.OperationStopped},
		{model.ReasonLeaseLost, model.RunInterrupted, model.TaskBlocked, model.OperationStopped},
		{model.ReasonAppAway, model.RunInterrupted, model.TaskBlocked, model.OperationStopped},
		{model.ReasonAgentError, model.RunFailed, model.TaskBlocked, model.OperationFailed},
		{model.ReasonTimeLimit, model.RunExpired, model.TaskBlocked, model.OperationStopped},
		{model.ReasonIdleLimit, model.RunExpired, model.TaskBlocked, model.OperationStopped},
		{model.ReasonSessionLost, model.RunFailed, model.TaskTodo, model.OperationRunning},
		{model.ReasonRateLimited, model.RunStopped, model.TaskTodo, model.OperationRunning},
	} {
		run := f.StartRun(f.NewTask(f.NewWorkspace()))
		require.Equal(t, want.task, f.End(run, model.Ending{Reason: want.reason, Detail: "Why."}).Status, want.reason)
		run = dbtest.Must(f.Run(t.Context(), run.ID))
		require.Equal(t, want.run, run.Status)
		require.Equal(t, want.reason != "", run.HandoffPath != nil)
		require.Equal(t, want.operation, dbtest.Must(f.Operation(t.Context(), run.OperationID)).Status)
		require.Empty(t, dbtest.Must(f.Leases(t.Context())))
	}
}

func TestEndingIsAllOrNothing(t *testing.T) {
	f := newFixture(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	before := dbtest.Must(f.LastEventID(t.Context()))
	fault := errors.New("the last step fails")
	_, err := f.EndRun(t.Context(), run.ID, dbtest.Lost, func(model.HandoffFacts) (string, error) { return "", fault })

	require.ErrorIs(t, err, fault)
	require.Equal(t, run, dbtest.Must(f.Run(t.Context(), run.ID)))
	require.Len(t, dbtest.Must(f.Leases(t.Context())), 2)
	require.Equal(t, before, dbtest.Must(f.LastEventID(t.Context())))
	require.Equal(t, model.TaskBlocked, f.End(run, dbtest.Lost).Status)
}

func TestStopOverrulesWhatTheRunReportsLater(t *testing.T) {
	f := newFixture(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	for range 2 {
		require.Equal(t, run.OperationID, dbtest.Must(f.RequestStop(t.Context(), run.TaskID)))
		require.EqualValues(t, 2, dbtest.Must(f.Operation(t.Context(), run.OperationID)).Epoch)
	}
	_, err := f.Resume(t.Context(), run.TaskID, model.Resumption{})
	require.Equal(t, model.Busy, model.CodeOf(err))
	require.Equal(t, model.TaskBlocked, f.End(run, model.Ending{}).Status)
	require.Equal(t, model.RunStopped, dbtest.Must(f.Run(t.Context(), run.ID)).Status)
}

func TestRateLimitHoldsEveryAgentOfTheConnectorUntilItsReset(t *testing.T) {
	f := newFixture(t)
	limited, other := f.NewTask(f.NewWorkspace()), f.NewTask(f.NewWorkspace())
	reset := time.Now().Add(7 * 24 * time.Hour).Truncate(time.Second)
	task := f.End(f.StartRun(limited), model.Ending{Reason: model.ReasonRateLimited, ResetAt: reset})

	require.Equal(t, model.WaitRateLimit, task.Waiting.For)
	require.Empty(t, dbtest.Must(f.NextReady(t.Context(), nil)))
	_, err := f.Claim(t.Context(), other.ID, dbtest.NewClaim())
	require.ErrorContains(t, err, "Claude Code is rate limited until")
	require.True(t, reset.Equal(dbtest.Must(f.NextUnpause(t.Context(), time.Now()))))

	dbtest.Must(f.Resume(t.Context(), limited.ID, model.Resumption{}))
	require.Equal(t, limited.ID, dbtest.Must(f.NextReady(t.Context(), nil)))
	require.Equal(t, other.ID, dbtest.Must(f.NextReady(t.Context(), []string{limited.ID})))
}

func TestResumedSessionIsShownOnlyNewComments(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	comment := func(body string) {
		dbtest.Must(f.CreateComment(t.Context(), task.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": body})))
	}
	shown := func(ending model.Ending, events ...model.Event) (bodies []string) {
		run := f.StartRun(task)
		for _, c := range dbtest.Must(f.Assignment(t.Context(), run)).Comments {
			bodies = append(bodies, c.Body)
		}
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Session: &model.CLISession{ID: "s"}, Events: events}))
		f.End(run, ending)
		dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{}))
		return bodies
	}
	spoke := model.Event{Type: model.EventText, Text: "On it."}
	comment("first")
	require.Equal(t, []string{"first"}, shown(dbtest.Lost, spoke))
	comment("second")
	require.Equal(t, []string{"second"}, shown(dbtest.Lost))
	require.Equal(t, []string{"second"}, shown(model.Ending{Reason: model.ReasonSessionLost}, spoke), "a run that never spoke has not seen it")
	require.Equal(t, []string{"first", "second"}, shown(dbtest.Lost), "a fresh session sees them all")
}

func TestTaskOfATerminatedAgentIsResumedOnlyWithAnother(t *testing.T) {
	f := newFixture(t)
	task := f.End(f.StartRun(f.NewTask(f.NewWorkspace())), dbtest.Lost)
	dbtest.Must(f.UpdateAgent(t.Context(), *task.AssigneeAgentID, dbtest.Set[model.AgentFields](dbtest.Fields{"status": "terminated"})))
	_, err := f.Resume(t.Context(), task.ID, model.Resumption{})
	require.ErrorContains(t, err, "Ada is terminated. Name another agent")
	require.Equal(t, model.TaskTodo, dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{AssigneeAgentID: *f.NewTask(f.NewWorkspace()).AssigneeAgentID})).Status)
}
