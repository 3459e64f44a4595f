package db_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
)

// submitted returns the operation of a task whose work has ended, and whose review is next.
func (f *fixture) submitted() db.Operation {
	task := f.task(f.workspace())
	must(f.UpdateTask(f.t.Context(), task.ID, set[db.TaskFields](fields{"criteria": []fields{{"command": "true"}}})))
	run := f.claim(task)
	require.NoError(f.t, f.Ingest(f.t.Context(), run.ID, db.Batch{To: 1, Started: &db.Start{At: run.CreatedAt}}))
	require.Equal(f.t, db.TaskInReview, f.end(run, db.Ending{}).Status)
	return must(f.Operation(f.t.Context(), run.OperationID))
}

func TestSubmissionOfAnOlderEpochIsStaleWhileItsRunStillLives(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	require.NoError(t, f.StopOperation(t.Context(), run.OperationID))
	require.True(t, must(f.Run(t.Context(), run.ID)).Live())
	_, err := f.Submit(t.Context(), run.ID, db.SubmissionFields{Summary: "Late"})
	require.Equal(t, db.Stale, db.CodeOf(err))
	require.Equal(t, db.TaskBlocked, f.end(run, db.Ending{}).Status)
}

func TestEndedOperationReservesNoRunUntilItIsResumed(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	require.NoError(t, f.StopOperation(t.Context(), op.ID))
	require.Empty(t, must(f.Steps(t.Context())))
	require.Empty(t, must(f.Leases(t.Context())))
	_, err := f.ClaimStep(t.Context(), op.ID, newClaim())
	require.Equal(t, db.Stale, db.CodeOf(err))

	must(f.ResumeOperation(t.Context(), op.ID, nil))
	require.Equal(t, map[db.Code]int{"": 1, db.Busy: 7}, f.race(func(_ int, store *db.Store) error {
		_, err := store.ClaimStep(t.Context(), op.ID, newClaim())
		return err
	}))
	require.Len(t, must(f.Reviews(t.Context(), op.TaskID, db.Page{})).Items, 1)
	require.EqualValues(t, 3, must(f.LiveRuns(t.Context()))[0].Epoch)
}

func TestDeadlineExpiresARunThatWasOnlyReserved(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	op := must(f.StartOperation(t.Context(), task.ID, db.StartOptions{Deadline: new(time.Now().Add(time.Hour))}))
	run := f.claim(task)
	require.Equal(t, op.Deadline.Time(), must(f.ExpireOperations(t.Context())))

	f.tamper("UPDATE operations SET deadline = '2020-01-01T00:00:00.000Z'")
	require.Zero(t, must(f.ExpireOperations(t.Context())))
	require.Contains(t, *f.end(run, lost).BlockedReason, "2020-01-01T00:00:00.000Z, has passed")
	require.Equal(t, db.RunExpired, must(f.Run(t.Context(), run.ID)).Status)
	require.Equal(t, db.OperationFailed, must(f.Operation(t.Context(), op.ID)).Status)
}

func TestPausedCompanyStartsNoCommand(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	must(f.UpdateCompany(t.Context(), f.company.ID, set[db.CompanyFields](fields{"status": "paused"})))
	require.Empty(t, must(f.Steps(t.Context())))
	require.Equal(t, "The company is paused.", must(f.Task(t.Context(), op.TaskID)).Waiting.Text)
}

func TestPassedReviewAcceptsNoWorkThatIsQueuedBehindIt(t *testing.T) {
	f := newFixture(t)
	must(f.UpdateCompany(t.Context(), f.company.ID, set[db.CompanyFields](fields{"autoAccept": true})))
	op := f.submitted()
	must(f.StartOperation(t.Context(), op.TaskID, db.StartOptions{}))
	require.Equal(t, db.TaskTodo, f.end(*must(f.ClaimStep(t.Context(), op.ID, newClaim())), db.Ending{}).Status)
	require.Len(t, must(f.Operations(t.Context(), db.OperationFilter{TaskID: op.TaskID}, db.Page{})).Items, 2)
}

func TestOperationsCanBeNarrowedToTheOpenOnesAndCarryTheirVerdict(t *testing.T) {
	f := newFixture(t)
	ended, open := f.submitted(), f.submitted()
	f.end(*must(f.ClaimStep(t.Context(), ended.ID, newClaim())), db.Ending{Reason: db.ReasonAgentError})
	require.Equal(t, []db.Operation{open}, must(f.Operations(t.Context(), db.OperationFilter{CompanyID: f.company.ID, Open: true}, db.Page{})).Items)
	require.Equal(t, db.ReviewFailed, *must(f.Operation(t.Context(), ended.ID)).ReviewStatus)
}
