//go:build unix

package rest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestDemoLeavesAnInterruptedTaskToResume(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	require.Equal(t, "DEMO", harness.Post[model.Company](app, "/demo", nil).KeyPrefix)
	require.Equal(t, model.RunInterrupted, app.Settled("DEMO-1", model.TaskBlocked).Status)
	app.Settled("DEMO-2", model.TaskDone)

	harness.Post[model.Task](app, "/tasks/DEMO-1/resume", nil)
	require.Contains(t, app.Settled("DEMO-3", model.TaskDone).Result, "The check passes")
}
