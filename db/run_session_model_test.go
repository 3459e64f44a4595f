package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestASessionEndsOnlyWhenItsModelOrEffortGoesBackToTheDefault(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	var last string
	goesOn := func(ofTask, ofAgent dbtest.Fields) bool {
		dbtest.Must(f.UpdateTask(t.Context(), task.ID, dbtest.Set[model.TaskFields](ofTask)))
		dbtest.Must(f.UpdateAgent(t.Context(), *task.AssigneeAgentID, dbtest.Set[model.AgentFields](ofAgent)))
		run := f.StartRun(task)
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Session: &model.CLISession{ID: "s"}, Model: "the-default"}))
		f.End(run, dbtest.Lost)
		dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{}))
		same := *run.SessionID == last
		last = *run.SessionID
		return same
	}
	goesOn(nil, nil)
	require.True(t, goesOn(nil, nil), "the model that a CLI reports was not chosen")
	require.True(t, goesOn(dbtest.Fields{"model": "large", "effort": "high"}, nil))
	require.False(t, goesOn(dbtest.Fields{"effort": ""}, nil))
	require.False(t, goesOn(dbtest.Fields{"model": ""}, nil))
	require.True(t, goesOn(dbtest.Fields{"model": "large"}, dbtest.Fields{"model": "small"}))
	require.True(t, goesOn(dbtest.Fields{"model": ""}, nil), "the agent's model replaces it")
	require.False(t, goesOn(nil, dbtest.Fields{"model": ""}))
	require.True(t, goesOn(nil, nil))
}
