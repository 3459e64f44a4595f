package db_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
		{model.ReasonAuthRequired, model.RunFailed, model.TaskBlocked, model.OperationFailed},
		{model.ReasonTimeLimit, model.RunExpired, model.TaskBlocked, model.OperationStopped},
		{model.ReasonIdleLimit, model.RunExpired, model.TaskBlocked, model.OperationStopped},
		{model.ReasonSessionLost, model.RunFailed, model.TaskTodo, model.OperationRunning},
		{model.ReasonRateLimited, model.RunStopped, model.TaskTodo, model.OperationRunning},
	} {
		run := f.claim(f.task(f.workspace()))
		require.Equal(t, want.task, f.end(run, model.Ending{Reason: want.reason, Detail: "Why."}).Status, want.reason)
		run = must(f.Run(t.Context(), run.ID))
		require.Equal(t, want.run, run.Status)
		require.Equal(t, want.reason != "", run.HandoffPath != nil)
		require.Equal(t, want.operation, must(f.Operation(t.Context(), run.OperationID)).Status)
		require.Empty(t, must(f.Leases(t.Context())))
	}
}

func TestEndingIsAllOrNothing(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	before := must(f.LastEventID(t.Context()))
	fault := errors.New("the last step fails")
	_, err := f.EndRun(t.Context(), run.ID, lost, func(model.HandoffFacts) (string, error) { return "", fault })

	require.ErrorIs(t, err, fault)
	require.Equal(t, run, must(f.Run(t.Context(), run.ID)))
	require.Len(t, must(f.Leases(t.Context())), 2)
	require.Equal(t, before, must(f.LastEventID(t.Context())))
	require.Equal(t, model.TaskBlocked, f.end(run, lost).Status)
}

func TestStopOverrulesWhatTheRunReportsLater(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	for range 2 {
		require.Equal(t, run.OperationID, must(f.RequestStop(t.Context(), run.TaskID)))
		require.EqualValues(t, 2, must(f.Operation(t.Context(), run.OperationID)).Epoch)
	}
	_, err := f.Resume(t.Context(), run.TaskID, model.Resumption{})
	require.Equal(t, model.Busy, model.CodeOf(err))
	require.Equal(t, model.TaskBlocked, f.end(run, model.Ending{}).Status)
	require.Equal(t, model.RunStopped, must(f.Run(t.Context(), run.ID)).Status)
}

func TestRateLimitHoldsEveryAgentOfTheConnectorUntilItsReset(t *testing.T) {
	f := newFixture(t)
	limited, other := f.task(f.workspace()), f.task(f.workspace())
	reset := time.Now().Add(7 * 24 * time.Hour).Truncate(time.Second)
	task := f.end(f.claim(limited), model.Ending{Reason: model.ReasonRateLimited, ResetAt: reset})

	require.Equal(t, model.WaitRateLimit, task.Waiting.For)
	require.Empty(t, must(f.NextReady(t.Context(), nil)))
	_, err := f.Claim(t.Context(), other.ID, newClaim())
	require.ErrorContains(t, err, "Claude Code is rate limited until")
	require.True(t, reset.Equal(must(f.NextUnpause(t.Context(), time.Now()))))

	must(f.Resume(t.Context(), limited.ID, model.Resumption{}))
	require.Equal(t, limited.ID, must(f.NextReady(t.Context(), nil)))
	require.Equal(t, other.ID, must(f.NextReady(t.Context(), []string{limited.ID})))
}

func TestResumedSessionIsShownOnlyNewComments(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	comment := func(body string) {
		must(f.CreateComment(t.Context(), task.ID, set[model.CommentFields](fields{"body": body})))
	}
	shown := func(ending model.Ending, events ...model.Event) (bodies []string) {
		run := f.claim(task)
		for _, c := range must(f.Assignment(t.Context(), run)).Comments {
			bodies = append(bodies, c.Body)
		}
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Session: &model.CLISession{ID: "s"}, Events: events}))
		f.end(run, ending)
		must(f.Resume(t.Context(), task.ID, model.Resumption{}))
		return bodies
	}
	spoke := model.Event{Type: model.EventText, Text: "On it."}
	comment("first")
	require.Equal(t, []string{"first"}, shown(lost, spoke))
	comment("second")
	require.Equal(t, []string{"second"}, shown(lost))
	require.Equal(t, []string{"second"}, shown(model.Ending{Reason: model.ReasonSessionLost}, spoke), "a run that never spoke has not seen it")
	require.Equal(t, []string{"first", "second"}, shown(lost), "a fresh session sees them all")
}

func TestTaskOfATerminatedAgentIsResumedOnlyWithAnother(t *testing.T) {
	f := newFixture(t)
	task := f.end(f.claim(f.task(f.workspace())), lost)
	must(f.UpdateAgent(t.Context(), *task.AssigneeAgentID, set[model.AgentFields](fields{"status": "terminated"})))
	_, err := f.Resume(t.Context(), task.ID, model.Resumption{})
	require.ErrorContains(t, err, "Ada is terminated. Name another agent")
	require.Equal(t, model.TaskTodo, must(f.Resume(t.Context(), task.ID, model.Resumption{AssigneeAgentID: *f.task(f.workspace()).AssigneeAgentID})).Status)
}
