//go:build linux

package storage_test

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// onSmallDisk starts an app whose data folder has 64 MB.
func onSmallDisk(t *testing.T, env ...string) *harness.App {
	t.Parallel()
	app := harness.New(t, env...)
	require.NoError(t, os.Mkdir(string(app.Home), 0o700))
	require.NoError(t, syscall.Mount("tmpfs", string(app.Home), "tmpfs", 0, "size=64m"))
	t.Cleanup(func() { require.NoError(t, syscall.Unmount(string(app.Home), syscall.MNT_DETACH)) })
	app.Start()
	t.Cleanup(app.Kill)
	return app
}

func fillDisk(app *harness.App) (filler string) {
	filler = app.Home.Path("filler")
	require.ErrorIs(app.T, os.WriteFile(filler, make([]byte, 64<<20), 0o600), syscall.ENOSPC)
	return filler
}

func TestAppStartsOnAFullDiskAndCanStopAll(t *testing.T) {
	c := onSmallDisk(t).NewCompany()
	agent := c.Script("echo up; sleep 600")
	run := c.Said(c.Assign(agent).ID, "up")
	queued := c.Assign(agent)
	c.Terminate()
	filler := fillDisk(c.App)
	c.Start()
	assert.Equal(t, http.StatusOK, probe(c.App, "/health"))
	assert.Equal(t, http.StatusServiceUnavailable, probe(c.App, "/ready"))
	assert.NotContains(t, c.As("a guess").Do(http.MethodPost, "/stop-all", nil).Problem().Detail, "being stopped")
	assert.Contains(t, c.Exec(c.Dir, "stop-all").Stderr, "The agents are being stopped")
	harness.Until(t, "the agent to end", func() bool { return len(harness.Processes(t, run.ID)) == 0 })

	require.NoError(t, os.Remove(filler))
	awaitReady(c.App)
	assert.Equal(t, new(model.ReasonStopRequested), c.Settled(run.TaskID, model.TaskBlocked).Reason)
	assert.Equal(t, model.CompanyPaused, harness.Get[model.Company](c, "/companies/"+c.ID).Status)
	assert.Empty(t, c.Runs(queued.ID), "the pause was stored before anything could start")
	c.RequireHealthy()
}

func TestFullDiskLosesNoOutcomeAndNoOutput(t *testing.T) {
	app := onSmallDisk(t, "AGENTCO_LEASE_TTL=5s")
	c := app.NewCompany()
	begin := func(script string) model.Run {
		return c.Said(c.Assign(c.Script("echo 1; until [ -e "+c.Dir+"/go ]; do sleep 0.02; done; "+script, ownFolder(c))).ID, "1")
	}
	finishing := begin("seq 2 2000; echo > " + c.Dir + "/finished")
	flooding := begin("yes " + strings.Repeat("x", 20_000))
	sleeping := begin("sleep 600")

	filler := fillDisk(app)
	refusal := c.Do(http.MethodPost, c.Path("tasks"), fields{"title": "Large", "description": strings.Repeat("word ", 200_000)}).Problem()
	require.Equal(t, model.Unavailable, refusal.Code)
	assert.Contains(t, refusal.Detail, "disk of the data folder is full")
	assert.Equal(t, http.StatusServiceUnavailable, probe(app, "/ready"))
	c.Write("go", "")
	harness.Until(t, "one agent to finish, and the flood to be stopped", func() bool {
		return c.Read("finished") != "" && len(harness.Processes(t, finishing.ID)) == 1 && len(harness.Processes(t, flooding.ID)) == 1
	})
	c.Do(http.MethodPost, "/tasks/"+sleeping.TaskID+"/stop", nil)
	harness.Until(t, "the stop", func() bool { return len(harness.Processes(t, sleeping.ID)) == 0 })

	require.NoError(t, os.Remove(filler))
	awaitReady(app)
	assert.Equal(t, "2000", c.Settled(finishing.TaskID, model.TaskDone).Result)
	assert.Equal(t, numbers(2000), c.Texts(finishing.ID))
	assert.Equal(t, new(model.ReasonStopRequested), c.Settled(sleeping.TaskID, model.TaskBlocked).Reason)
	flooding = c.Settled(flooding.TaskID, model.TaskBlocked)
	assert.Equal(t, new(model.ReasonDiskFull), flooding.Reason)
	assert.Contains(t, flooding.Detail, "Make room")
	assert.FileExists(t, *flooding.HandoffPath)
	assert.Empty(t, c.History(flooding.ID, "error"), "a write that was cut short tears no line")
	assert.Len(t, harness.List[model.Task](c, c.Path("tasks")), 3)
	assertOneOutage(app, refusal.Reference)
	c.RequireHealthy()
}

func TestOutcomeSurvivesAJournalThatCannotGrow(t *testing.T) {
	c := start(t)
	run := c.Said(c.Assign(c.Script("echo 1; "+gate+"seq 2 2000; exit 3")).ID, "1")
	require.NoError(t, unix.Prlimit(*run.WorkerPID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 10_001, Max: 10_001}, nil))
	c.Write("go", "")
	harness.Until(t, "the outcome to be left", func() bool {
		text, _ := os.ReadFile(c.Home.Path("runs/" + run.ID + ".1/outcome"))
		return strings.Contains(string(text), "exitCode")
	})
	harness.Kill(t, *run.WorkerPID)
	run = c.Settled(run.TaskID, model.TaskBlocked)
	assert.Equal(t, new(3), run.ExitCode)
	texts := c.Texts(run.ID)
	assert.Equal(t, numbers(len(texts)), texts)
	assert.Less(t, len(texts), 2000)
}
