package db_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func TestAuditFindsNothingWrongAfterASearch(t *testing.T) {
	f := newFixture(t)
	for n := range 10 {
		require.Len(t, f.found("parser"), n)
		must(f.CreateTask(t.Context(), f.company.ID, set[model.TaskFields](fields{"title": "Mend the parser"})))
		require.Empty(t, must(f.doctor.Audit(t.Context())))
	}
}

func TestRepairMendsWhatAuditFindsAndLeavesLiveWorkAlone(t *testing.T) {
	f := newFixture(t)
	f.end(f.claim(f.task(f.workspace())), lost)
	abandoned, live := f.claim(f.task(f.workspace())), f.claim(f.task(f.workspace()))
	f.tamper(`UPDATE runs SET status = 'failed', ended_at = updated_at WHERE id = '` + abandoned.ID + `';
		INSERT INTO tasks_text (tasks_text) VALUES ('delete-all'); INSERT INTO handoffs_text (handoffs_text) VALUES ('delete-all');
		INSERT INTO titles_text (titles_text) VALUES ('delete-all')`)
	require.Len(t, must(f.doctor.Audit(t.Context())), 7)
	require.Empty(t, append(f.found("work"), f.found("handoff")...))

	assert.Equal(t, []string{
		"Rebuilt the search index of tasks.",
		"Rebuilt the search index of handoffs.",
		"Rebuilt the search index of titles.",
		"Freed what was still held by Ada for ACME-2.",
		"Blocked ACME-2, which was in progress without a run. Resume it to carry on.",
		"Ended an operation on ACME-2 that had nothing to wait for.",
	}, must(f.doctor.Repair(t.Context())))
	assert.Empty(t, must(f.doctor.Audit(t.Context())))
	assert.Empty(t, must(f.doctor.Repair(t.Context())))
	assert.Equal(t, []int{3, 1}, []int{len(f.found("work")), len(f.found("handoff"))})
	assert.Equal(t, model.TaskDone, f.end(live, model.Ending{}).Status)
	assert.Equal(t, model.TaskDone, f.end(f.claim(must(f.Resume(t.Context(), abandoned.TaskID, model.Resumption{}))), model.Ending{}).Status)
}

func TestNothingIsRepairedInADamagedFile(t *testing.T) {
	f := newFixture(t)
	f.task(f.workspace())
	f.tamper(`UPDATE tasks SET project_id = 'missing'; INSERT INTO tasks_text (tasks_text) VALUES ('delete-all')`)
	assert.Contains(t, must(f.doctor.Audit(t.Context()))[1], "a row of tasks names a missing row of projects. There is no backup")
	assert.Empty(t, must(f.doctor.Repair(t.Context())))

	require.NoError(t, f.Close())
	path := filepath.Join(f.dir, sqlite.FileName)
	before := must(os.ReadFile(path))
	assert.Empty(t, must(doctor.RebuildIndexes(t.Context(), f.dir)))
	assert.Equal(t, before, must(os.ReadFile(path)))
}
