package db_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// submitted returns the operation of a task whose work has ended, and whose review is next.
func (f *fixture) submitted() model.Operation {
	task := f.task(f.workspace())
	must(f.UpdateTask(f.t.Context(), task.ID, set[model.TaskFields](fields{"criteria": []fields{{"command": "true"}}})))
	run := f.claim(task)
	require.NoError(f.t, f.Ingest(f.t.Context(), run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}}))
	require.Equal(f.t, model.TaskInReview, f.end(run, model.Ending{}).Status)
	return must(f.Operation(f.t.Context(), run.OperationID))
}

func TestSubmissionOfAnOlderEpochIsStaleWhileItsRunStillLives(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	require.NoError(t, f.StopOperation(t.Context(), run.OperationID))
	require.True(t, must(f.Run(t.Context(), run.ID)).Live())
	_, err := f.Submit(t.Context(), run.ID, model.SubmissionFields{Summary: "Late"})
	require.Equal(t, model.Stale, model.CodeOf(err))
	require.Equal(t, model.TaskBlocked, f.end(run, model.Ending{}).Status)
}

func TestEndedOperationReservesNoRunUntilItIsResumed(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	require.NoError(t, f.StopOperation(t.Context(), op.ID))
	require.Empty(t, must(f.ReadyStages(t.Context())))
	require.Empty(t, must(f.Leases(t.Context())))
	_, err := f.ClaimStage(t.Context(), op.ID, newClaim())
	require.Equal(t, model.Stale, model.CodeOf(err))

	must(f.ResumeOperation(t.Context(), op.ID, nil))
	require.Equal(t, map[model.Code]int{"": 1, model.Busy: 7}, f.race(func(_ int, store *db.Store) error {
		_, err := store.ClaimStage(t.Context(), op.ID, newClaim())
		return err
	}))
	require.Len(t, must(f.Reviews(t.Context(), op.TaskID, model.Page{})).Items, 1)
	require.EqualValues(t, 3, must(f.LiveRuns(t.Context()))[0].Epoch)
}

func TestDeadlineExpiresARunThatWasOnlyReserved(t *testing.T) {
	f := newFixture(t)
	task := f.task(f.workspace())
	op := must(f.StartOperation(t.Context(), task.ID, model.StartOptions{Deadline: new(time.Now().Add(time.Hour))}))
	run := f.claim(task)
	require.Equal(t, op.Deadline.Time(), must(f.ExpireOperations(t.Context())))

	f.tamper("UPDATE operations SET deadline = '2020-01-01T00:00:00.000Z'")
	require.Zero(t, must(f.ExpireOperations(t.Context())))
	require.Contains(t, *f.end(run, lost).BlockedReason, "2020-01-01T00:00:00.000Z, has passed")
	require.Equal(t, model.RunExpired, must(f.Run(t.Context(), run.ID)).Status)
	require.Equal(t, model.OperationFailed, must(f.Operation(t.Context(), op.ID)).Status)
}

func TestPausedCompanyStartsNoCommand(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	must(f.UpdateCompany(t.Context(), f.company.ID, set[model.CompanyFields](fields{"status": "paused"})))
	require.Empty(t, must(f.ReadyStages(t.Context())))
	require.Equal(t, "The company is paused.", must(f.Task(t.Context(), op.TaskID)).Waiting.Text)
}

func TestPassedReviewAcceptsNoWorkThatIsQueuedBehindIt(t *testing.T) {
	f := newFixture(t)
	must(f.UpdateCompany(t.Context(), f.company.ID, set[model.CompanyFields](fields{"autoAccept": true})))
	op := f.submitted()
	must(f.StartOperation(t.Context(), op.TaskID, model.StartOptions{}))
	require.Equal(t, model.TaskTodo, f.end(*must(f.ClaimStage(t.Context(), op.ID, newClaim())), model.Ending{}).Status)
	require.Len(t, must(f.Operations(t.Context(), model.OperationFilter{TaskID: op.TaskID}, model.Page{})).Items, 2)
}

func TestOperationsCanBeNarrowedToTheOpenOnesAndCarryTheirVerdict(t *testing.T) {
	f := newFixture(t)
	ended, open := f.submitted(), f.submitted()
	f.end(*must(f.ClaimStage(t.Context(), ended.ID, newClaim())), model.Ending{Reason: model.ReasonAgentError})
	require.Equal(t, []model.Operation{open}, must(f.Operations(t.Context(), model.OperationFilter{CompanyID: f.company.ID, Open: true}, model.Page{})).Items)
	require.Equal(t, model.ReviewFailed, *must(f.Operation(t.Context(), ended.ID)).ReviewStatus)
}
