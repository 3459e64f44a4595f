//go:build unix

package recovery_test

import (
	"log/slog"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestCopyOfTheDataFolderLeavesTheOriginalsRunsAlone(t *testing.T) {
	c := start(t)
	live := c.Said(c.Assign(c.Script("echo working; "+gate)).ID, "working")
	c.Kill()
	copied := harness.TempDir(t)
	require.NoError(t, os.CopyFS(copied, os.DirFS(string(c.Home))))
	c.Start()

	e, err := engine.Open(t.Context(), engine.Options{Home: home.Dir(copied), Executable: harness.Binary, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	defer e.Close()
	requireEnded(t, untilEnded(t, e, live.TaskID), model.RunInterrupted, model.ReasonProcessLost)

	c.Write("go", "")
	require.Equal(t, live.ID, c.Settled(live.TaskID, model.TaskDone).ID)
}
