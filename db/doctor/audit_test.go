package doctor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func TestAuditFindsNothingWrongAfterASearch(t *testing.T) {
	f := dbtest.New(t)
	for n := range 10 {
		require.Len(t, f.Found("parser"), n)
		dbtest.Must(f.CreateTask(t.Context(), f.Acme.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Mend the parser"})))
		require.Empty(t, dbtest.Must(f.Doctor.Audit(t.Context())))
	}
}

func TestRepairMendsWhatAuditFindsAndLeavesLiveWorkAlone(t *testing.T) {
	f := dbtest.New(t)
	f.End(f.StartRun(f.NewTask(f.NewWorkspace())), dbtest.Lost)
	abandoned, live := f.StartRun(f.NewTask(f.NewWorkspace())), f.StartRun(f.NewTask(f.NewWorkspace()))
	f.Tamper(`UPDATE runs SET status = 'failed', ended_at = updated_at WHERE id = '` + abandoned.ID + `';
		INSERT INTO tasks_text (tasks_text) VALUES ('delete-all'); INSERT INTO handoffs_text (handoffs_text) VALUES ('delete-all');
		INSERT INTO titles_text (titles_text) VALUES ('delete-all')`)
	require.Len(t, dbtest.Must(f.Doctor.Audit(t.Context())), 7)
	require.Empty(t, append(f.Found("wor"), f.Found("handoff")...))

	assert.Equal(t, []string{
		"Rebuilt the search index of tasks.",
		"Rebuilt the search index of titles.",
		"Rebuilt the search index of handoffs.",
		"Freed what was still held by Ada for ACME-2.",
		"Blocked ACME-2, which was in progress without a run. Resume it to carry on.",
		"Ended an operation on ACME-2 that had nothing to wait for.",
	}, dbtest.Must(f.Doctor.Repair(t.Context())))
	assert.Empty(t, dbtest.Must(f.Doctor.Audit(t.Context())))
	assert.Empty(t, dbtest.Must(f.Doctor.Repair(t.Context())))
	assert.Equal(t, []int{3, 1}, []int{len(f.Found("wor")), len(f.Found("handoff"))})
	assert.Equal(t, model.TaskDone, f.End(live, model.Ending{}).Status)
	assert.Equal(t, model.TaskDone, f.End(f.StartRun(dbtest.Must(f.Resume(t.Context(), abandoned.TaskID, model.Resumption{}))), model.Ending{}).Status)
}

func TestNothingIsRepairedInADamagedFile(t *testing.T) {
	f := dbtest.New(t)
	f.NewTask(f.NewWorkspace())
	f.Tamper(`UPDATE tasks SET project_id = 'missing'; INSERT INTO tasks_text (tasks_text) VALUES ('delete-all')`)
	assert.Contains(t, dbtest.Must(f.Doctor.Audit(t.Context()))[1], "a row of tasks names a missing row of projects. There is no backup")
	assert.Empty(t, dbtest.Must(f.Doctor.Repair(t.Context())))

	require.NoError(t, f.Close())
	path := filepath.Join(f.Folder, sqlite.FileName)
	before := dbtest.Must(os.ReadFile(path))
	assert.Empty(t, dbtest.Must(doctor.RebuildIndexes(t.Context(), f.Folder)))
	assert.Equal(t, before, dbtest.Must(os.ReadFile(path)))
}
