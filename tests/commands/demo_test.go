//go:build unix

package commands_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// demoShell has a temporary folder of its own, and settings that would spoil the demo if it used them.
func demoShell(t *testing.T) shell {
	s := newShell(t, "AGENTCO_MAX_RUNS=0", "GIT_DIR=/nowhere")
	s.Env = append(s.Env, "TMPDIR="+s.dir)
	return s
}

// requireNothingLeft checks the folders, and the processes of the runs that the demo printed.
func requireNothingLeft(s shell, steps []fields) {
	s.T.Helper()
	left, err := os.ReadDir(s.dir)
	require.NoError(s.T, err)
	require.Empty(s.T, left)
	require.NoDirExists(s.T, string(s.Home))
	runs := 0
	for _, step := range steps {
		if record, _ := step["record"].(fields); record["type"] == "run.started" {
			runs++
			require.Empty(s.T, harness.Processes(s.T, fmt.Sprint(record["runId"])))
		}
	}
	require.Positive(s.T, runs)
}

func TestDemoShowsACrashAndLeavesNothingBehind(t *testing.T) {
	s := demoShell(t)
	demo := s.background("demo", "--json")
	demo.says("Committed teas/")
	// As when its app writes to a stream that was just closed.
	require.NoError(t, demo.Process.Signal(syscall.SIGPIPE))
	steps := jsonLines(t, demo.exits(0).Stdout)
	rest := steps
	for _, next := range []string{
		"scripted", "The folder is held by", "interrupted (process_lost)", "DEMO-1 is blocked", "started on DEMO-2",
		"# Session Handoff", "The handoff lists teas/oolong.md", "The check passes", "DEMO-3  done",
	} {
		at := slices.IndexFunc(rest, func(step fields) bool { return strings.Contains(fmt.Sprint(step["text"]), next) })
		require.GreaterOrEqual(t, at, 0, "%q is missing, or out of order", next)
		rest = rest[at+1:]
	}
	requireNothingLeft(s, steps)
}

func TestDemoCleansUpAfterCtrlC(t *testing.T) {
	s := demoShell(t)
	demo := s.background("demo", "--json")
	demo.says("Committed teas/")
	require.NoError(t, demo.Process.Signal(os.Interrupt))
	requireNothingLeft(s, jsonLines(t, demo.exits(130).Stdout))
}

func TestDemoCleansUpWhenItsReaderLeaves(t *testing.T) {
	s := demoShell(t)
	demo := s.Command(s.dir, "demo", "--json")
	out, err := demo.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, demo.Start())
	var printed strings.Builder
	for lines := bufio.NewScanner(out); lines.Scan() && !strings.Contains(lines.Text(), "Committed teas/"); {
		printed.WriteString(lines.Text() + "\n")
	}
	require.NoError(t, out.Close())
	require.EqualError(t, demo.Wait(), "exit status 130")
	requireNothingLeft(s, jsonLines(t, printed.String()))
}

func TestAKeptDemoHasTheRecordsAndCommitsThatItShowed(t *testing.T) {
	s := demoShell(t)
	printed := s.ok("demo", "--keep")
	roots, err := filepath.Glob(filepath.Join(s.dir, "*"))
	require.NoError(t, err)
	require.Len(t, roots, 1)
	s.Home = home.Dir(filepath.Join(roots[0], "data"))
	s.Connect()
	requireHas(t, printed, s.URL+"/#link=", string(s.Home))

	runs := s.Runs("DEMO-1")
	require.Len(t, runs, 2)
	require.Equal(t, []model.RunStatus{model.RunSucceeded, model.RunInterrupted}, []model.RunStatus{runs[0].Status, runs[1].Status})
	require.Contains(t, printed, fmt.Sprint("kill -9 ", *runs[1].WorkerPID))
	commits := strings.Fields(harness.Git(t, runs[0].Folder, "log", "--format=%h"))
	require.Len(t, commits, 6)
	requireHas(t, printed, commits...)
	require.Empty(t, harness.Git(t, runs[0].Folder, "status", "--porcelain"))
}

func TestDemoWithoutGitSaysSo(t *testing.T) {
	s := demoShell(t)
	s.Env = append(s.Env, "PATH="+s.dir)
	require.Contains(t, s.exits(1, "demo").Stderr, "needs git")
}
