package db_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
)

func TestEachEndingMovesRunTaskAndOperation(t *testing.T) {
	f := newFixture(t)
	for _, want := range []struct {
		reason    db.Reason
		run       db.RunStatus
		task      db.TaskStatus
		operation db.OperationStatus
	}{
		{"", db.RunSucceeded, db.TaskDone, db.OperationCompleted},
		{db.ReasonProcessLost, db.RunInterrupted, db.TaskBlocked, db.OperationStopped},
		{db.ReasonLeaseLost, db.RunInterrupted, db.TaskBlocked, db.OperationStopped},
		{db.ReasonAppAway, db.RunInterrupted, db.TaskBlocked, db.OperationStopped},
		{db.ReasonAgentError, db.RunFailed, db.TaskBlocked, db.OperationFailed},
		{db.ReasonAuthRequired, db.RunFailed, db.TaskBlocked, db.OperationFailed},
		{db.ReasonTimeLimit, db.RunExpired, db.TaskBlocked, db.OperationStopped},
		{db.ReasonIdleLimit, db.RunExpired, db.TaskBlocked, db.OperationStopped},
		{db.ReasonSessionLost, db.RunFailed, db.TaskTodo, db.OperationRunning},
		{db.ReasonRateLimited, db.RunStopped, db.TaskTodo, db.OperationRunning},
	} {
		run := f.claim(f.task(f.workspace()))
		require.Equal(t, want.task, f.end(run, db.Ending{Reason: want.reason, Detail: "Why."}).Status, want.reason)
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
	_, err := f.EndRun(t.Context(), run.ID, lost, func(db.Past) (string, error) { return "", fault })

	require.ErrorIs(t, err, fault)
	require.Equal(t, run, must(f.Run(t.Context(), run.ID)))
	require.Len(t, must(f.Leases(t.Context())), 2)
	require.Equal(t, before, must(f.LastEventID(t.Context())))
	require.Equal(t, db.TaskBlocked, f.end(run, lost).Status)
}

func TestStopOverrulesWhatTheRunReportsLater(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	for range 2 {
		require.Equal(t, run.OperationID, must(f.RequestStop(t.Context(), run.TaskID)))
		require.EqualValues(t, 2, must(f.Operation(t.Context(), run.OperationID)).Epoch)
	}
	_, err := f.Resume(t.Context(), run.TaskID, db.Resumption{})
	require.Equal(t, db.Busy, db.CodeOf(err))
	require.Equal(t, db.TaskBlocked, f.end(run, db.Ending{}).Status)
	require.Equal(t, db.RunStopped, must(f.Run(t.Context(), run.ID)).Status)
}

func TestRateLimitHoldsEveryAgentOfTheConnectorUntilItsReset(t *testing.T) {
	f := newFixture(t)
	limited, other := f.task(f.workspace()), f.task(f.workspace())
	reset := time.Now().Add(7 * 24 * time.Hour).Truncate(time.Second)
	task := f.end(f.claim(limited), db.Ending{Reason: db.ReasonRateLimited, ResetAt: reset})

	require.Equal(t, db.WaitRateLimit, task.Waiting.For)
	require.Empty(t, must(f.NextReady(t.Context(), nil)))
	_, err := f.Claim(t.Context(), other.ID, newClaim())
	require.ErrorContains(t, err, "Claude Code is rate limited until")
	require.True(t, reset.Equal(must(f.NextUnpause(t.Context(), time.Now()))))

	must(f.Resume(t.Context(), limited.ID, db.Resumption{}))
	require.Equal(t, limited.ID, must(f.NextReady(t.Context(), nil)))
	require.Equal(t, other.ID, must(f.NextReady(t.Context(), []string{limited.ID})))
}

func TestResumedSessionIsShownOnlyNewComments(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	comment := func(body string) {
		must(f.CreateComment(t.Context(), task.ID, set[db.CommentFields](fields{"body": body})))
	}
	shown := func(ending db.Ending, events ...db.Event) (bodies []string) {
		run := f.claim(task)
		for _, c := range must(f.Assignment(t.Context(), run)).Comments {
			bodies = append(bodies, c.Body)
		}
		require.NoError(t, f.Ingest(t.Context(), run.ID, db.Batch{To: 1, Session: &db.CLISession{ID: "s"}, Events: events}))
		f.end(run, ending)
		must(f.Resume(t.Context(), task.ID, db.Resumption{}))
		return bodies
	}
	spoke := db.Event{Type: db.EventText, Text: "On it."}
	comment("first")
	require.Equal(t, []string{"first"}, shown(lost, spoke))
	comment("second")
	require.Equal(t, []string{"second"}, shown(lost))
	require.Equal(t, []string{"second"}, shown(db.Ending{Reason: db.ReasonSessionLost}, spoke), "a run that never spoke has not seen it")
	require.Equal(t, []string{"first", "second"}, shown(lost), "a fresh session sees them all")
}

func TestTaskOfATerminatedAgentIsResumedOnlyWithAnother(t *testing.T) {
	f := newFixture(t)
	task := f.end(f.claim(f.task(f.workspace())), lost)
	must(f.UpdateAgent(t.Context(), *task.AssigneeAgentID, set[db.AgentFields](fields{"status": "terminated"})))
	_, err := f.Resume(t.Context(), task.ID, db.Resumption{})
	require.ErrorContains(t, err, "Ada is terminated. Name another agent")
	require.Equal(t, db.TaskTodo, must(f.Resume(t.Context(), task.ID, db.Resumption{AssigneeAgentID: *f.task(f.workspace()).AssigneeAgentID})).Status)
}
