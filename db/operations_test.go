package db_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// submitted returns the operation of a task whose work has ended, and whose review is next.
func (f *fixture) submitted() model.Operation {
	task := f.NewTask(f.NewWorkspace())
	dbtest.Must(f.UpdateTask(f.T.Context(), task.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"criteria": []dbtest.Fields{{"command": "true"}}})))
	run := f.StartRun(task)
	require.NoError(f.T, f.Ingest(f.T.Context(), run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}}))
	require.Equal(f.T, model.TaskInReview, f.End(run, model.Ending{}).Status)
	return dbtest.Must(f.Operation(f.T.Context(), run.OperationID))
}

func TestSubmissionOfAnOlderEpochIsStaleWhileItsRunStillLives(t *testing.T) {
	f := newFixture(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.NoError(t, f.StopOperation(t.Context(), run.OperationID))
	require.True(t, dbtest.Must(f.Run(t.Context(), run.ID)).Live())
	_, err := f.Submit(t.Context(), run.ID, model.SubmissionFields{Summary: "Late"})
	require.Equal(t, model.Stale, model.CodeOf(err))
	require.Equal(t, model.TaskBlocked, f.End(run, model.Ending{}).Status)
}

func TestEndedOperationReservesNoRunUntilItIsResumed(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	require.NoError(t, f.StopOperation(t.Context(), op.ID))
	require.Empty(t, dbtest.Must(f.ReadyStages(t.Context())))
	require.Empty(t, dbtest.Must(f.Leases(t.Context())))
	_, err := f.ClaimStage(t.Context(), op.ID, dbtest.NewClaim())
	require.Equal(t, model.Stale, model.CodeOf(err))

	dbtest.Must(f.ResumeOperation(t.Context(), op.ID, nil))
	require.Equal(t, map[model.Code]int{"": 1, model.Busy: 7}, f.race(func(_ int, store *db.Store) error {
		_, err := store.ClaimStage(t.Context(), op.ID, dbtest.NewClaim())
		return err
	}))
	require.Len(t, dbtest.Must(f.Reviews(t.Context(), op.TaskID, model.Page{})).Items, 1)
	require.EqualValues(t, 3, dbtest.Must(f.LiveRuns(t.Context()))[0].Epoch)
}

func TestDeadlineExpiresARunThatWasOnlyReserved(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	op := dbtest.Must(f.StartOperation(t.Context(), task.ID, model.StartOptions{Deadline: new(time.Now().Add(time.Hour))}))
	run := f.StartRun(task)
	require.Equal(t, op.Deadline.Time(), dbtest.Must(f.ExpireOperations(t.Context())))

	f.Tamper("UPDATE operations SET deadline = '2020-01-01T00:00:00.000Z'")
	require.Zero(t, dbtest.Must(f.ExpireOperations(t.Context())))
	require.Contains(t, *f.End(run, dbtest.Lost).BlockedReason, "2020-01-01T00:00:00.000Z, has passed")
	require.Equal(t, model.RunExpired, dbtest.Must(f.Run(t.Context(), run.ID)).Status)
	require.Equal(t, model.OperationFailed, dbtest.Must(f.Operation(t.Context(), op.ID)).Status)
}

func TestPausedCompanyStartsNoCommand(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	dbtest.Must(f.UpdateCompany(t.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](dbtest.Fields{"status": "paused"})))
	require.Empty(t, dbtest.Must(f.ReadyStages(t.Context())))
	require.Equal(t, "The company is paused.", dbtest.Must(f.Task(t.Context(), op.TaskID)).Waiting.Text)
}

func TestPassedReviewAcceptsNoWorkThatIsQueuedBehindIt(t *testing.T) {
	f := newFixture(t)
	dbtest.Must(f.UpdateCompany(t.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](dbtest.Fields{"autoAccept": true})))
	op := f.submitted()
	dbtest.Must(f.StartOperation(t.Context(), op.TaskID, model.StartOptions{}))
	require.Equal(t, model.TaskTodo, f.End(*dbtest.Must(f.ClaimStage(t.Context(), op.ID, dbtest.NewClaim())), model.Ending{}).Status)
	require.Len(t, dbtest.Must(f.Operations(t.Context(), model.OperationFilter{TaskID: op.TaskID}, model.Page{})).Items, 2)
}

func TestOperationsCanBeNarrowedToTheOpenOnesAndCarryTheirVerdict(t *testing.T) {
	f := newFixture(t)
	ended, open := f.submitted(), f.submitted()
	f.End(*dbtest.Must(f.ClaimStage(t.Context(), ended.ID, dbtest.NewClaim())), model.Ending{Reason: model.ReasonAgentError})
	require.Equal(t, []model.Operation{open}, dbtest.Must(f.Operations(t.Context(), model.OperationFilter{CompanyID: f.Acme.ID, Open: true}, model.Page{})).Items)
	require.Equal(t, model.ReviewFailed, *dbtest.Must(f.Operation(t.Context(), ended.ID)).ReviewStatus)
}
