package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestOnlyWhatPassesByItselfIsAWaitForAReset(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	require.NoError(t, f.EnsureConnector(ctx, "codex_local", "Codex"))
	raw := f.rawDatabase(f.Folder)
	hold := func(how string) {
		dbtest.Must(raw.ExecContext(ctx, "UPDATE connectors SET paused_until = NULL, reserved_until = NULL, trouble = ''"))
		dbtest.Must(raw.ExecContext(ctx, "UPDATE connectors SET "+how))
	}
	hold("trouble = 'unavailable'")
	assert.False(t, dbtest.Must(f.WaitsForReset(ctx)), "with no task")

	f.NewTask(f.NewWorkspace())
	for how, want := range map[string]bool{
		"paused_until = '2999-01-01T00:00:00.000Z'":        true,
		"paused_until = '2001-01-01T00:00:00.000Z'":        false,
		"reserved_until = '2999-01-01T00:00:00.000Z'":      true,
		"reserved_until = '2001-01-01T00:00:00.000Z'":      false,
		"trouble = 'unavailable'":                          true,
		"trouble = 'auth_required'":                        false,
		"trouble = 'unavailable' WHERE id = 'codex_local'": false,
	} {
		hold(how)
		assert.Equal(t, want, dbtest.Must(f.WaitsForReset(ctx)), how)
	}

	hold("trouble = 'unavailable'")
	f.limitCompany(dbtest.Fields{"status": model.CompanyPaused})
	assert.False(t, dbtest.Must(f.WaitsForReset(ctx)), "no reset starts a paused company")
}

func TestAReviewWaitsForTheResetOfItsReviewersConnector(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	require.NoError(t, f.EnsureConnector(ctx, "codex_local", "Codex"))
	reviewer := *f.NewTask(f.NewWorkspace()).AssigneeAgentID
	task := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"reviewerAgentId": reviewer})
	raw := f.rawDatabase(f.Folder)
	dbtest.Must(raw.ExecContext(ctx, "UPDATE tasks SET status = 'backlog' WHERE assignee_agent_id = ?", reviewer))
	dbtest.Must(raw.ExecContext(ctx, "UPDATE agents SET connector_id = 'codex_local' WHERE id = ?", reviewer))
	dbtest.Must(raw.ExecContext(ctx, "UPDATE connectors SET paused_until = '2999-01-01T00:00:00.000Z' WHERE id = 'codex_local'"))
	assert.False(t, dbtest.Must(f.WaitsForReset(ctx)))

	run := f.StartRun(task)
	assert.True(t, dbtest.Must(f.HasLiveWork(ctx)))
	require.Equal(t, model.TaskInReview, f.End(run, model.Ending{}).Status)
	assert.False(t, dbtest.Must(f.HasLiveWork(ctx)))
	assert.True(t, dbtest.Must(f.WaitsForReset(ctx)))
}
