//go:build unix

package recovery_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestDeathMidRunFreesEverythingAndLeavesAHandoff(t *testing.T) {
	t.Parallel()
	for _, victim := range []string{"worker", "agent"} {
		for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
			t.Run(fmt.Sprint(victim, " ", sig), func(t *testing.T) {
				c := start(t)
				task := c.Assign(c.Script(hangsOnce))
				live := c.Said(task.ID, "working")
				require.Equal(t, &live.ID, harness.Get[model.Workspace](c, "/workspaces/"+c.Workspace.ID).LockHolderRunID)
				require.Equal(t, model.AgentRunning, harness.Get[model.Agent](c, "/agents/"+*live.AgentID).Status)

				map[string]proctree.ID{"worker": harness.Process(t, *live.WorkerPID), "agent": processIn(c, "pid")}[victim].Signal(sig)

				run := c.Settled(task.ID, model.TaskBlocked)
				requireEnded(t, run, model.RunInterrupted, model.ReasonProcessLost)
				requireFree(c, run)
				require.Contains(t, *c.Task(task.ID).BlockedReason, "Resume ACME-1")
				require.Nil(t, run.Usage.InputTokens, "usage that was never reported is unknown")
				handoff := handoffOf(t, run)
				require.Contains(t, handoff, "Said: working")

				resume(c, task)
				require.Equal(t, "finished", c.Settled(task.ID, model.TaskDone).Result)
				require.Contains(t, c.Read("prompt"), handoff)
			})
		}
	}
}

func TestOnlyARunsOwnProcessesAreSignalled(t *testing.T) {
	c := start(t)
	// The user's own, with the same command line in the same folder.
	own := exec.Command("sleep", "600")
	own.Dir = c.Dir
	require.NoError(t, own.Start())
	t.Cleanup(func() { _, _ = own.Process.Kill(), own.Wait() })
	bystander := harness.Process(t, own.Process.Pid)

	task := c.Assign(c.Script(hangsOnce))
	run := c.Said(task.ID, "working")
	agent := processIn(c, "pid")
	c.Kill()
	harness.Kill(t, *run.WorkerPID)
	// As if both pids had since been given to the bystander.
	rewriteJournal(c, run, func(id *proctree.ID) { id.PID, id.Start = bystander.PID, bystander.Start-1 })
	c.Start()

	requireEnded(t, c.Settled(task.ID, model.TaskBlocked), model.RunInterrupted, model.ReasonProcessLost)
	require.False(t, agent.Alive())
	require.True(t, bystander.Alive())
}

func TestWorkersThatDieTogetherAreEachRecovered(t *testing.T) {
	c := start(t)
	survivor := c.Assign(c.Script("echo working; " + gate))
	c.Said(survivor.ID, "working")
	var doomed []model.Run
	for range 4 {
		own, _ := elsewhere(c)
		doomed = append(doomed, c.Said(c.Assign(c.Script(hangsOnce, own)).ID, "working"))
	}
	for _, run := range doomed {
		harness.Process(t, *run.WorkerPID).Signal(os.Kill)
	}
	for _, run := range doomed {
		requireEnded(t, c.Settled(run.TaskID, model.TaskBlocked), model.RunInterrupted, model.ReasonProcessLost)
		requireFree(c, run)
	}
	harness.Until(t, "the count", func() bool { return c.RequireHealthy().Recovery.Interrupted == 4 })

	c.Write("go", "")
	c.Settled(survivor.ID, model.TaskDone)
	require.Len(t, c.Runs(survivor.ID), 1)
}

func TestBlockedTaskWaitsForAResume(t *testing.T) {
	c := start(t)
	agent := c.Script(hangsOnce)
	task := c.Assign(agent)
	harness.Kill(t, *c.Said(task.ID, "working").WorkerPID)
	c.Settled(task.ID, model.TaskBlocked)

	harness.Post[model.Comment](c, "/tasks/"+task.ID+"/comments", fields{"body": "Any news?"})
	harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"priority": "urgent"})
	harness.Patch[model.Agent](c, "/agents/"+agent.ID, fields{"title": "Engineer"})
	c.Kill()
	c.Start()
	dispatched(c)

	require.Equal(t, model.TaskBlocked, c.Task(task.ID).Status)
	require.Len(t, c.Runs(task.ID), 1)
}

func TestAutoResumeGivesUpAfterThreeInARow(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script("kill -9 $$", fields{"autoResume": true}))
	requireEnded(t, c.Settled(task.ID, model.TaskBlocked), model.RunInterrupted, model.ReasonProcessLost)
	require.Len(t, c.Runs(task.ID), 1+3)

	failing := c.Assign(c.Script("exit 1", fields{"autoResume": true}))
	c.Settled(failing.ID, model.TaskBlocked)
	require.Len(t, c.Runs(failing.ID), 1, "a failure is not an interruption")
}

func TestAnotherAgentCarriesOnFromTheHandoff(t *testing.T) {
	c := start(t)
	c.Write("old.txt", "old\n")
	c.Write("touched.txt", "same\n")
	c.Write("gone.txt", "gone\n")
	harness.Git(t, c.Dir, "init")
	harness.Git(t, c.Dir, "add", ".")
	harness.Git(t, c.Dir, "commit", "-m", "Start")
	task := c.Assign(c.Script(`
		echo new > committed.txt; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Work
		echo more >> old.txt; rm gone.txt; touch -d 2001-01-01 touched.txt; echo x > "new file.txt"; echo working; sleep 600`))
	live := c.Said(task.ID, "working")
	index := c.Read(".git/index")
	harness.Kill(t, *live.WorkerPID)

	handoff := handoffOf(t, c.Settled(task.ID, model.TaskBlocked))
	require.Contains(t, handoff, "- `committed.txt` (added)\n- `gone.txt` (deleted)\n- `new file.txt` (added)\n- `old.txt` (modified)\n\n")
	require.Equal(t, index, c.Read(".git/index"), "the user's index is left alone")
	require.NotContains(t, harness.Git(t, c.Dir, "status", "--porcelain"), ".md")

	own, ownDir := elsewhere(c)
	harness.Post[model.Task](c, "/tasks/"+task.ID+"/resume", fields{"assigneeAgentId": c.Script("cat > prompt", own).ID})
	c.Settled(task.ID, model.TaskDone)
	require.Contains(t, c.Read("prompt"), handoff)
	require.NoFileExists(t, filepath.Join(ownDir, "prompt"), "the work goes on where it began")
}
