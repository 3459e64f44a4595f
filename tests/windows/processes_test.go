//go:build windows

package windows_test

import (
	"context"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestTaskIsDoneAndItsRunOutlivesAKilledApp(t *testing.T) {
	c := start(t)
	agent := actor(c, "prompt:задача 1.txt", "say:working", "await:go", "say:完了")
	task := c.Assign(agent, fields{"title": "Écris 日本語"})
	run := c.Said(task.ID, "working")
	require.Contains(t, c.Read("задача 1.txt"), "Écris 日本語")
	require.Contains(t, c.Exec(c.Dir, "serve").Stderr, "data folder")

	c.Kill()
	c.Write("go", "")
	c.Start()

	require.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
	require.Equal(t, []string{"working", "完了"}, c.Texts(run.ID))
	require.Contains(t, c.Exec(c.Dir, "task", "list", "--status", "done").Stdout, "Écris 日本語")
	harness.Until(t, "the journal to be removed", func() bool {
		left, err := os.ReadDir(c.Home.Path("runs"))
		return err == nil && len(left) == 0
	})
	c.RequireHealthy()
}

func TestEveryEndOfARunEndsItsWholeProcessTree(t *testing.T) {
	c := start(t)
	agent := actor(c, "child", "orphan", "say:working", "await:go")
	for _, ending := range []struct {
		name   string
		end    func(model.Run)
		status model.RunStatus
	}{
		{"stop", func(run model.Run) { c.Do(http.MethodPost, "/tasks/"+run.TaskID+"/stop", nil) }, model.RunStopped},
		{"killed worker", func(run model.Run) { harness.Kill(t, *run.WorkerPID) }, model.RunInterrupted},
		{"exit", func(model.Run) { c.Write("go", "") }, model.RunSucceeded},
	} {
		run := c.Said(c.Assign(agent).ID, "working")
		descendants := named(t, c.Texts(run.ID))
		require.Len(t, descendants, 2)
		require.Subset(t, harness.Processes(t, run.ID), descendants)

		ending.end(run)

		harness.Until(t, ending.name+" to end the run", func() bool {
			return harness.Get[model.Run](c, "/runs/"+run.ID).Status == ending.status
		})
		harness.Until(t, ending.name+" to end the processes", func() bool { return !slices.ContainsFunc(descendants, proctree.ID.Alive) })
		// An interrupted task would go on by itself.
		c.Do(http.MethodPost, "/tasks/"+run.TaskID+"/stop", nil)
	}
}

// The git on a Windows PATH starts the real one as its child.
func TestInterruptedCommandEndsWithItsChild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := spawn.Command(ctx, self, actWord, "child", "await:never")
	cmd.Cancel = func() error { return proctree.Interrupt(cmd.Process, os.Interrupt) }
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	child := named(t, []string{firstLine(t, stdout)})[0]
	defer child.Signal(os.Kill)

	cancel()

	require.Error(t, cmd.Wait())
	require.False(t, child.Alive())
}

// A preview's server has no worker, and outlives the shell that started it.
func TestOrphanOfAnAdoptedProcessIsFound(t *testing.T) {
	dir := t.TempDir()
	cmd := spawn.Detached(self, actWord, "prompt:input", "orphan")
	cmd.Dir = dir
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	release, err := proctree.Adopt(dir, cmd.Process)
	require.NoError(t, err)
	defer release()
	require.NoError(t, stdin.Close())
	orphan := named(t, []string{firstLine(t, stdout)})[0]
	require.NoError(t, cmd.Wait())

	require.NoError(t, proctree.New(dir).End(t.Context(), 0))

	require.False(t, orphan.Alive())
}
