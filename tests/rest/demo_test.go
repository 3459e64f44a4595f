//go:build unix

package rest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/tests/harness"
)

func TestDemoLeavesAnInterruptedTaskToResume(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	require.Equal(t, "DEMO", harness.Post[db.Company](app, "/demo", nil).KeyPrefix)
	require.Equal(t, db.RunInterrupted, app.Settled("DEMO-1", db.TaskBlocked).Status)
	app.Settled("DEMO-2", db.TaskDone)

	harness.Post[db.Task](app, "/tasks/DEMO-1/resume", nil)
	require.Contains(t, app.Settled("DEMO-3", db.TaskDone).Result, "The check passes")
}
