//go:build linux

package storage_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestARestoreRepeatsNoWorkThatWasFinishedSince(t *testing.T) {
	c := start(t)
	ada := c.Script("echo $AGENTCO_TASK_ID >> worked", fields{"status": model.AgentPaused})
	finished, dropped := c.Assign(ada), c.Assign(ada)
	backup := harness.Post[model.Backup](c, "/backups", nil)
	harness.Patch[model.Task](c, "/tasks/"+dropped.ID, fields{"status": model.TaskCancelled})
	harness.Patch[model.Agent](c, "/agents/"+ada.ID, fields{"status": model.AgentIdle})
	c.Settled(finished.ID, model.TaskDone)
	c.Terminate()

	restored := c.Exec(c.Dir, "restore", backup.Path)
	c.Start()
	require.Contains(t, restored.Stdout, finished.Key)
	harness.Patch[model.Agent](c, "/agents/"+ada.ID, fields{"status": model.AgentIdle})
	c.Settled(dropped.ID, model.TaskDone)
	require.Equal(t, model.TaskBacklog, c.Task(finished.ID).Status)
	require.Equal(t, finished.ID+"\n"+dropped.ID+"\n", c.Read("worked"))
	c.RequireHealthy()

	c.Terminate()
	require.NoError(t, os.WriteFile(c.Home.Path(sqlite.FileName), []byte("damaged"), 0o600))
	require.Contains(t, c.Exec(c.Dir, "restore", backup.Path).Stdout, "These companies are paused")
	c.Start()
	require.Equal(t, model.CompanyPaused, harness.Get[model.Company](c, "/companies/"+c.ID).Status, "nothing says what was finished since")
}
