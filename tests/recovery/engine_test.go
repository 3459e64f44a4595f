//go:build unix

package recovery_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// These tests open engines in the test's own process, beside the flock that lets only one app in.

func openEngine(c *harness.Company, executable string) *engine.Engine {
	e, err := engine.Open(c.T.Context(), engine.Options{Home: c.Home, URL: c.URL, Executable: executable, Log: slog.New(slog.DiscardHandler)})
	assert.NoError(c.T, err)
	return e
}

func untilEnded(t *testing.T, e *engine.Engine, taskID string) (run model.Run) {
	harness.Until(t, "the run to end", func() bool {
		runs, err := e.Store.Runs(t.Context(), model.RunFilter{TaskID: taskID}, model.Page{})
		require.NoError(t, err)
		if len(runs.Items) > 0 {
			run = runs.Items[0]
		}
		return run.EndedAt != nil
	})
	return run
}

func TestTwoRecoveriesAtOnceCloseADeadRunOnce(t *testing.T) {
	c := start(t)
	alive := c.Said(c.Assign(c.Script("echo working; "+gate+"echo finished")).ID, "working")
	own, _ := elsewhere(c)
	dead := c.Said(c.Assign(c.Script(hangsOnce, own)).ID, "working")
	c.Kill()
	harness.Kill(t, *dead.WorkerPID)

	var engines [2]*engine.Engine
	var both sync.WaitGroup
	for i := range engines {
		both.Go(func() { engines[i] = openEngine(c, harness.Binary) })
	}
	both.Wait()
	untilEnded(t, engines[0], dead.TaskID)
	harness.Until(t, "the count", func() bool { return engines[0].Recovered().Interrupted+engines[1].Recovered().Interrupted == 1 })
	for _, e := range engines {
		require.NoError(t, e.Close())
	}

	c.Start()
	require.Len(t, c.History(dead.ID, "run.ended"), 1)
	requireFree(c, dead)
	c.Write("go", "")
	require.Equal(t, alive.ID, c.Settled(alive.TaskID, model.TaskDone).ID)
	require.Equal(t, []string{"working", "finished"}, c.Texts(alive.ID))
}

func TestWorkerThatDiesBeforeItsAgentStartsIsTriedAgainABoundedNumberOfTimes(t *testing.T) {
	t.Parallel()
	for deaths, want := range map[string]model.RunStatus{"2": model.RunSucceeded, "3": model.RunFailed} {
		t.Run(deaths, func(t *testing.T) {
			c := start(t, "AGENTCO_MAX_RUNS=0")
			task := c.Assign(c.Script("echo x >> starts"))
			c.Kill()
			flaky := filepath.Join(harness.TempDir(t), "flaky")
			require.NoError(t, os.WriteFile(flaky, []byte("#!/bin/sh\necho >> $0.tries\n"+
				"[ $(wc -l < $0.tries) -gt "+deaths+" ] && exec "+harness.Binary+" \"$@\"\necho out of memory >&2\n"), 0o700))
			e := openEngine(c, flaky)
			defer e.Close()

			run := untilEnded(t, e, task.ID)
			require.Equal(t, want, run.Status, run.Detail)
			require.Equal(t, 3, run.Attempt)
			if want == model.RunSucceeded {
				require.Equal(t, "x\n", c.Read("starts"))
			} else {
				require.Contains(t, run.Detail, "its process said: out of memory")
				require.Empty(t, c.Read("starts"))
			}
		})
	}
}
