//go:build unix

package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestRunStreamsTheWorkAndExitsWithZeroWhenItIsDone(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`cat > prompt; echo working; ` + gate + `echo finished`)
	run := s.background("run", "add", "a", "test")
	run.says("working")
	c.Write("go", "")
	printed := run.exits(0)
	require.Equal(t, "working\nfinished\n", printed.Stdout)
	requireHas(t, printed.Stderr, "ACME-1", "Ada", "autonomy ask", c.Dir, "ACME-1 is done.")
	require.Contains(t, c.Read("prompt"), "add a test")

	piped := s.Command(c.Dir, "run", "-", "--json")
	piped.Stdin = strings.NewReader("First line\n" + strings.Repeat("long ", 100_000) + "end")
	out, err := piped.Output()
	require.NoError(t, err)
	require.Contains(t, c.Read("prompt"), "long end")
	lines := jsonLines(t, string(out))
	require.Equal(t, "start", lines[0]["type"])
	require.Subset(t, lines[len(lines)-1], fields{"type": "outcome", "status": "done"})
	require.Contains(t, string(out), `"text":"finished"`)
}

func TestRunWorksInThatVeryFolder(t *testing.T) {
	s, c := inCompany(t)
	agent := c.Script(`pwd -P`, fields{"workspaceId": nil})
	sub, link := filepath.Join(c.Dir, "sub"), filepath.Join(harness.TempDir(t), "link")
	require.NoError(t, os.Mkdir(sub, 0o700))
	require.NoError(t, os.Symlink(sub, link))

	s.dir = sub
	require.Contains(t, s.exits(1, "run", "where").Stderr, "No agent CLI is ready", "a script runs in a strange folder only when named")
	printed := s.exits(0, "run", "--agent", agent.Name, "where")
	require.Equal(t, sub+"\n", printed.Stdout)
	require.Contains(t, printed.Stderr, `Made workspace "sub".`)

	s.dir, s.Env = link, append(s.Env, "PWD="+link)
	printed = s.exits(0, "run", "--agent", agent.Name, "where")
	require.Equal(t, sub+"\n", printed.Stdout)
	require.Len(t, harness.List[model.Workspace](c, c.Path("workspaces")), 2)
}

func TestRunWithoutACLISaysHowToGetOneAndChangesNothing(t *testing.T) {
	s := newShell(t)
	requireHas(t, s.exits(1, "run", "anything").Stderr, "Claude Code is not installed", "npm install -g @openai/codex")
	require.Empty(t, s.json("company", "list")["items"])
}

func TestABlockedRunSaysWhyAndHowToCarryOn(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo trying; echo no space left >&2; exit 4`)
	c.Script(`grep -c "Said: trying"`, fields{"name": "Bob"})
	printed := s.exits(3, "run", "--agent", "ada", "build")
	failed := c.Runs("ACME-1")[0]
	requireHas(t, printed.Stderr, "exit status 4", "no space left", *failed.HandoffPath, "agentco task resume ACME-1 --follow")
	require.True(t, strings.HasPrefix(s.ok("task", "handoff", "acme-1"), "# Session Handoff\n"))

	require.Equal(t, "1\n", s.ok("task", "resume", "ACME-1", "--follow", "--agent", "bob"))
	requireHas(t, s.ok("task", "runs", "acme-1"), failed.ID, "agent_error", "succeeded", "Bob")
	require.Equal(t, s.ok("logs", failed.ID)+"1\n", s.ok("logs", "acme-1"))
	require.Equal(t, s.ok("logs", "-f", failed.ID)+"1\n", s.ok("logs", "-f", "acme-1"))
	requireHas(t, s.ok("logs", failed.ID), "trying\n", "[stderr] no space left\n")
}

func TestRunFollowsATaskOverSeveralRuns(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`if [ -e again ]; then echo second; else touch again; echo first; sleep 600; fi`, fields{"autoResume": true})
	run := s.background("run", "work")
	run.says("first")
	harness.Kill(t, *c.Said("ACME-1", "first").WorkerPID)
	printed := run.exits(0)
	require.Equal(t, "first\nsecond\n", printed.Stdout)
	require.Contains(t, printed.Stderr, "interrupted")
}

func TestRunSaysWhatItWaitsForAndCtrlCStopsTheTask(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo working; sleep 600`)
	working := s.background("run", "first")
	working.says("working\n")
	waiting := s.background("run", "second")
	waiting.says("ACME-2 is waiting. The folder is held by Ada for ACME-1.")

	require.NoError(t, waiting.Process.Signal(os.Interrupt))
	waiting.exits(130)
	require.Equal(t, model.TaskBlocked, c.Task("ACME-2").Status)
	require.Empty(t, c.Runs("ACME-2"))

	require.NoError(t, working.Process.Signal(os.Interrupt))
	printed := working.exits(130)
	require.Equal(t, "working\n", printed.Stdout)
	require.Contains(t, printed.Stderr, "agentco task resume ACME-1")
	stopped := c.Runs("ACME-1")[0]
	require.Equal(t, model.RunStopped, stopped.Status)
	require.Empty(t, harness.Processes(t, stopped.ID))
}

func TestCtrlCStopsTheTaskWhileTheAppIsAway(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo working; sleep 600`)
	run := s.background("run", "work")
	run.says("working\n")
	c.Kill()
	run.says("gone away")
	require.NoError(t, run.Process.Signal(os.Interrupt))
	run.exits(130)
	c.Connect()
	require.Equal(t, model.RunStopped, c.Runs("ACME-1")[0].Status)
}

func TestRunLosesAndDoublesNoLineWhenTheAppIsKilled(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`seq 1 2000; ` + gate + `seq 2001 4000; touch printed; until [ -e end ]; do sleep 0.02; done; seq 4001 4100; echo >> printed`)
	run := s.background("run", "count")
	run.says("\n100\n")
	c.Kill()
	run.says("gone away")
	c.Write("go", "")
	c.Start()
	run.says("\n2100\n")
	c.Kill()
	c.Write("end", "")
	harness.Until(t, "the agent to finish", func() bool { return c.Read("printed") != "" })
	c.Start()

	var want strings.Builder
	for n := range 4100 {
		fmt.Fprintln(&want, n+1)
	}
	require.Equal(t, want.String(), run.exits(0).Stdout)
	require.Equal(t, want.String(), s.ok("logs", "acme-1"))
}

func TestStopEndsARunThatLogsFollows(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo working; sleep 600`)
	s.ok("task", "add", "Work", "--assignee", "ada")
	logs := s.background("logs", "-f", "work")
	logs.says("working\n")
	require.Contains(t, s.ok("workspace", "list"), "Ada for ACME-1")
	s.ok("task", "stop", "work")
	require.Contains(t, logs.exits(0).Stderr, "stopped")
	c.Settled("ACME-1", model.TaskBlocked)
}
