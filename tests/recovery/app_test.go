//go:build unix

package recovery_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestWorkerOutlivesTheAppWithNoLineLostOrDoubled(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script(`n=0; until [ -e go ]; do n=$((n+1)); echo $n; sleep 0.002; done; echo $n > last`))
	run := c.Said(task.ID, "1")
	worker, url := harness.Process(t, *run.WorkerPID), c.URL
	for _, end := range []func(){c.Kill, c.Terminate, c.Kill, c.Kill} {
		end()
		require.True(t, worker.Alive())
		c.Start()
		require.Equal(t, url, c.URL, "a run's AGENTCO_URL stays right")
		require.Equal(t, engine.Recovery{Adopted: 1}, c.RequireHealthy().Recovery)
		stored := len(c.Texts(run.ID))
		harness.Until(t, "more output", func() bool { return len(c.Texts(run.ID)) > stored })
	}
	c.Write("go", "")

	require.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
	texts := c.Texts(run.ID)
	require.Equal(t, numbers(1, len(texts)), texts)
	require.Equal(t, strings.TrimSpace(c.Read("last")), texts[len(texts)-1])
}

func TestNextStartRecordsWhatBecameOfEachRun(t *testing.T) {
	c := start(t)
	begin := func(script string) (model.Run, proctree.ID, string) {
		own, dir := elsewhere(c)
		run := c.Said(c.Assign(c.Script("echo working; "+script, own)).ID, "working")
		return run, harness.Process(t, *run.WorkerPID), filepath.Join(dir, "go")
	}
	good, goodWorker, goodGate := begin(gate + "seq 3000")
	bad, badWorker, badGate := begin(gate + "echo broken >&2; exit 3")
	dead, deadWorker, _ := begin("sleep 600")
	alive, _, _ := begin("sleep 600")
	done := c.Assign(c.Script("echo once >> count"))
	c.Settled(done.ID, model.TaskDone)
	cancelled := c.Assign(c.Script("echo working; sleep 600"))
	c.Said(cancelled.ID, "working")
	harness.Patch[model.Task](c, "/tasks/"+cancelled.ID, fields{"status": "cancelled"})
	c.Settled(cancelled.ID, model.TaskCancelled)

	c.Kill()
	require.NoError(t, os.WriteFile(goodGate, nil, 0o600))
	require.NoError(t, os.WriteFile(badGate, nil, 0o600))
	deadWorker.Signal(os.Kill)
	for _, worker := range []proctree.ID{goodWorker, badWorker, deadWorker} {
		proctree.Wait(t.Context(), worker)
	}
	c.Start()

	c.Settled(good.TaskID, model.TaskDone)
	require.Equal(t, append([]string{"working"}, numbers(1, 3000)...), c.Texts(good.ID))
	bad = c.Settled(bad.TaskID, model.TaskBlocked)
	requireEnded(t, bad, model.RunFailed, model.ReasonAgentError)
	require.Equal(t, 3, *bad.ExitCode)
	require.Equal(t, "broken", bad.Stderr)
	requireEnded(t, c.Settled(dead.TaskID, model.TaskBlocked), model.RunInterrupted, model.ReasonProcessLost)
	requireFree(c, dead)
	require.Equal(t, model.RunRunning, harness.Get[model.Run](c, "/runs/"+alive.ID).Status)
	harness.Until(t, "the counts", func() bool {
		return c.RequireHealthy().Recovery == engine.Recovery{Adopted: 1, Finished: 2, Interrupted: 1}
	})

	dispatched(c)
	require.Equal(t, "once\n", c.Read("count"))
	require.Equal(t, model.TaskCancelled, c.Task(cancelled.ID).Status)
	require.Len(t, c.Runs(cancelled.ID), 1)
	require.Equal(t, model.TaskBlocked, stop(c, c.Task(alive.TaskID)).Status, "an adopted worker can be stopped")
}

func TestWorkerLeftAloneStopsItsAgent(t *testing.T) {
	c := start(t, "AGENTCO_ORPHAN_GRACE=5s")
	task := c.Assign(c.Script(hangsOnce))
	run := c.Said(task.ID, "working")
	worker, agent := harness.Process(t, *run.WorkerPID), processIn(c, "pid")
	c.Kill()
	harness.Until(t, "the worker to give up", func() bool { return !worker.Alive() })
	require.False(t, agent.Alive())

	c.Start()
	run = c.Settled(task.ID, model.TaskBlocked)
	requireEnded(t, run, model.RunInterrupted, model.ReasonAppAway)
	handoffOf(t, run)
}

// The app is killed at whatever point it has reached after each assignment:
// before the claim, between the claim and the spawn, or with the agent running.
func TestKillAroundTheSpawnRunsTheWorkExactlyOnce(t *testing.T) {
	c := start(t)
	agent := c.Script(`echo $AGENTCO_TASK_ID >> starts`)
	var want []string
	for round := range 12 {
		task := c.Assign(agent)
		for range round / 2 {
			c.Task(task.ID)
		}
		c.Kill()
		c.Start()
		c.Settled(task.ID, model.TaskDone)
		require.Len(t, c.Runs(task.ID), 1)
		want = append(want, task.ID)
	}
	require.Equal(t, want, strings.Fields(c.Read("starts")))
	c.RequireHealthy()
}

func TestCrashesOfTheAppUseUpNoneOfARunsAttempts(t *testing.T) {
	c := start(t, "AGENTCO_MAX_RUNS=0")
	task := c.Assign(c.Script("true"))
	c.Kill()
	// This is what five crashes, each between a run's record and its worker, leave behind.
	store, err := db.Open(t.Context(), c.Home.Path(""))
	require.NoError(t, err)
	run, err := store.Claim(t.Context(), task.ID, db.Claim{Token: model.NewSecret(), LeaseTTL: time.Minute})
	for range 4 {
		require.NoError(t, err)
		run, err = store.Requeue(t.Context(), run, model.NewSecret())
	}
	require.NoError(t, errors.Join(err, store.Close()))

	c.Start()
	require.Equal(t, run.ID, c.Settled(task.ID, model.TaskDone).ID)
}

func TestStopHoldsAcrossACrashOfTheApp(t *testing.T) {
	c := start(t, "AGENTCO_STOP_GRACE=10m")
	task := c.Assign(c.Script(`trap 'echo asked' TERM; echo working; ` + gate + `exit 0`))
	run := c.Said(task.ID, "working")
	worker := harness.Process(t, *run.WorkerPID)
	worker.Signal(syscall.SIGSTOP)
	harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"status": "blocked"})
	operation := harness.Get[model.Operation](c, "/operations/"+run.OperationID)
	require.Equal(t, model.OperationStopping, operation.Status)
	require.EqualValues(t, 2, operation.Epoch)

	c.Kill()
	c.Write("go", "")
	worker.Signal(syscall.SIGCONT)
	c.Start()

	requireEnded(t, c.Settled(task.ID, model.TaskBlocked), model.RunStopped, model.ReasonStopRequested)
	requireFree(c, run)
}

func TestSecondAppIsRefusedAndDisturbsNothing(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script("echo working; " + gate))
	c.Said(task.ID, "working")

	second := c.Exec(c.Dir, "serve")
	require.NotZero(t, second.Code)
	require.Contains(t, second.Stderr, string(c.Home))
	server, err := c.Home.Server()
	require.NoError(t, err)
	require.Equal(t, c.PID(), server.PID)

	c.Write("go", "")
	c.Settled(task.ID, model.TaskDone)
}
