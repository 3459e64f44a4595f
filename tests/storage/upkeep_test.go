//go:build linux

package storage_test

import (
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestDailyBackupsRotateAndRetentionSparesOpenTasks(t *testing.T) {
	c := start(t)
	harness.Git(t, c.Dir, "init", "--quiet")
	harness.Git(t, c.Dir, "commit", "--quiet", "--allow-empty", "--message", "First")
	done := c.Settled(c.Assign(c.Script("echo x > file; seq 2500")).ID, model.TaskDone)
	blocked := c.Settled(c.Assign(c.Script("echo y > file; echo stuck; exit 1")).ID, model.TaskBlocked)
	harness.Patch[fields](c, "/settings", fields{"backupsKept": 2, "retentionDays": 30})
	refs := func() string {
		return harness.Git(t, c.Dir, "--git-dir", filepath.Join(c.Home.Path("stores"), c.Workspace.ID), "for-each-ref")
	}
	require.Contains(t, refs(), done.ID)
	c.Terminate()

	e, err := engine.Open(t.Context(), engine.Options{Home: c.Home, Executable: harness.Binary, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	upkeep := func(days int, change bool) []model.Backup {
		if change {
			_, err := e.Store.CreateCompany(t.Context(), func(f *model.CompanyFields) error { f.Name = "Other"; return nil })
			require.NoError(t, err)
		}
		require.NoError(t, e.Upkeep(t.Context(), time.Now().Add(time.Duration(days)*25*time.Hour)))
		backups, err := sqlite.Backups(string(c.Home))
		require.NoError(t, err)
		return backups
	}
	first := upkeep(0, false)
	require.Len(t, first, 1)
	assert.Equal(t, first, upkeep(1, false), "a day on which nothing happened gets no backup")
	assert.Equal(t, first, upkeep(0, true), "nor does the same day get two")
	assert.Len(t, upkeep(1, false), 2)
	last := upkeep(27, true)
	assert.Len(t, last, 2)
	assert.NotContains(t, last, first[0])
	kept, err := e.Store.Run(t.Context(), done.ID)
	require.NoError(t, err)
	assert.False(t, kept.Pruned)
	upkeep(30, false)
	require.NoError(t, e.Close())

	c.Start()
	assert.Empty(t, c.Texts(done.ID))
	assert.Contains(t, c.History(done.ID, "notice")[0].Text, "the days for which")
	assert.Equal(t, "2500", c.Settled(done.TaskID, model.TaskDone).Result)
	assert.Contains(t, c.Do(http.MethodGet, "/tasks/"+done.TaskID+"/diff", nil).Problem().Detail, "the days for which")
	resumed := c.Request(http.MethodGet, "/runs/"+done.ID+"/events", nil)
	resumed.Header.Set("Last-Event-ID", "100")
	assert.Contains(t, string(c.Send(resumed).Body), "event: resync")
	harness.Until(t, "the checkpoints to go", func() bool { return !strings.Contains(refs(), done.ID) })
	assert.Equal(t, []string{"stuck"}, c.Texts(blocked.ID))
	assert.Contains(t, refs(), blocked.ID)
	c.RequireHealthy()
}
