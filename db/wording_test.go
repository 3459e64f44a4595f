package db_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestFailedCriterionIsLoggedAndCountedAsAVerdictNotAsAnAgentsFailure(t *testing.T) {
	f := newFixture(t)
	op := f.submitted()
	f.End(*dbtest.Must(f.ClaimStage(t.Context(), op.ID, dbtest.NewClaim())), model.Ending{Reason: model.ReasonAgentError, Detail: "Resume it."})

	var log []string
	for _, event := range slices.Backward(dbtest.Must(f.Activity(t.Context(), f.Acme.ID, model.Page{})).Items) {
		log = append(log, event.Text)
	}
	require.Subset(t, log, []string{
		"The review of ACME-1 has begun", "The job on ACME-1 goes on to a criterion's command",
		"A criterion's command failed on ACME-1", "The review of ACME-1 has failed", "The job on ACME-1 has completed",
	})
	days := dbtest.Must(f.Reports.Summary(t.Context(), f.Acme.ID, 2, time.UTC)).Days
	require.Equal(t, 1, days[0].Succeeded+days[1].Succeeded)
	require.Zero(t, days[0].Failed+days[1].Failed)
}

func TestStatusThatIsSetByHandIsNamedInTheLog(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	dbtest.Must(f.UpdateTask(t.Context(), task.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"status": "backlog"})))
	require.Equal(t, "ACME-1 is in the backlog", dbtest.Must(f.Activity(t.Context(), f.Acme.ID, model.Page{})).Items[0].Text)
}
