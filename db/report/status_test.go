package report_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestTheStatusBeginsAtTheLastLookOfAnEarlierVisit(t *testing.T) {
	f := dbtest.New(t)
	status := func() model.Status { return dbtest.Must(f.Reports.Status(t.Context(), "", "")) }
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	f.End(f.Spend(run, 100, 0.25), model.Ending{})
	assert.Equal(t, 1, status().Done.Total, "the first look covers a day")
	assert.InDelta(t, 0.25, *status().Cost.CostUSD, 0)

	require.NoError(t, f.Reports.NoteLook(t.Context(), false))
	require.NoError(t, f.Reports.NoteLook(t.Context(), false))
	assert.Equal(t, 1, status().Done.Total, "a reload shows the same")

	evening := model.At(time.Now().Add(-8 * time.Hour))
	f.Tamper("UPDATE last_look SET at = '" + string(evening) + "'")
	assert.Equal(t, evening, status().Since)
	require.NoError(t, f.Reports.NoteLook(t.Context(), false))
	assert.Equal(t, evening, status().Since)

	f.Tamper("UPDATE events SET at = '" + string(evening) + "'; UPDATE spend SET at = '" + string(evening) + "'")
	require.NoError(t, f.Reports.NoteLook(t.Context(), true))
	assert.Zero(t, status().Done.Total)
	assert.Nil(t, status().Cost.CostUSD)
}

func TestAnOutageHasHealedOnlyOnceItsWorkHasGotOn(t *testing.T) {
	f := dbtest.New(t)
	healed := func() []model.Healed { return dbtest.Must(f.Reports.Status(t.Context(), "", "")).Healed }
	task := f.NewTask(f.NewWorkspace())
	for range 2 {
		f.End(f.StartRun(task), model.Ending{Reason: model.ReasonUnavailable, Detail: "Overloaded."})
		f.Tamper("UPDATE connectors SET probe_at = trouble_since; UPDATE tasks SET retry_at = NULL")
	}
	run := f.StartRun(task)
	assert.Empty(t, healed())
	f.End(run, model.Ending{})
	require.Len(t, healed(), 1)
	assert.Equal(t, "The model of Claude Code was unavailable. The work waited, and went on.", healed()[0].Text)
	assert.Equal(t, []string{"ACME-1"}, healed()[0].TaskKeys)
}
