//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// worktreeProduct is what the contests with Kandev need of a server. It has one
// repository, and runs testdata/acp-agent.sh in a new worktree for each task.
type worktreeProduct interface {
	server
	startTask() (taskID string)
	// runOf returns "" while the task has no run.
	runOf(taskID string) (runID string)
}

// worktreeContests each have an app of their own, since Kandev keeps the agents of finished tasks.
var worktreeContests = []struct {
	name  string
	take  func(testing.TB, worktreeProduct) []figure
	goals []goal
}{
	{"start", startToReady, []goal{{"start to ready", 15}}},
	{"assign", taskToProcess, []goal{{"a task made to its agent's process, in a new worktree", 15}}},
	{"idle", idleMemory, []goal{{"private memory, idle", 10}}},
	{"sleepers", liveMemory, []goal{{"private memory with eight live tasks, without the agents", 4}}},
	{"crash", crashInWorktrees, []goal{{"a killed app's next start to true run states", 15}, {"lines of output lost in that, of 8", 0}}},
}

func compareWithKandev(b *testing.B, r *report) {
	for _, c := range worktreeContests {
		if !isChosen(c.name) {
			continue
		}
		var ours, theirs []figure
		b.Run("agentco/"+c.name, func(b *testing.B) { ours = c.take(b, runningSandboxedAgentco(b)) })
		b.Run("kandev/"+c.name, func(b *testing.B) { theirs = c.take(b, runningKandev(b, c.name == "crash")) })
		r.beside("Kandev", c.goals, ours, theirs)
	}
}

// agentName is the program that Kandev looks for, both beside its own and on the PATH.
const agentName = "mock-agent"

func installAgent(t testing.TB, folder string) {
	script, err := os.ReadFile(filepath.Join("testdata", "acp-agent.sh"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, agentName), script, 0o700))
}

func oneFileRepository(t testing.TB) string {
	folder := harness.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "README.md"), []byte("A project.\n"), 0o600))
	harness.Git(t, folder, "init", "--initial-branch", "main")
	harness.Git(t, folder, "add", ".")
	harness.Git(t, folder, "commit", "-m", "Start")
	return folder
}

// sandboxedAgentco is the built binary as a worktreeProduct.
type sandboxedAgentco struct {
	*agentco
	agentID string
}

func runningSandboxedAgentco(t testing.TB) worktreeProduct {
	a, programs := stoppedAgentco(t), harness.TempDir(t)
	installAgent(t, programs)
	a.app.Env = append(a.app.Env, harness.Path(programs))
	a.start()
	a.found()
	workspace := a.create(a.company+"/workspaces", fields{"localPath": oneFileRepository(t), "isolation": model.IsolationWorktree})
	return sandboxedAgentco{a, a.create(a.company+"/agents", fields{
		"name": "Ada", "workspaceId": workspace, "connectorId": acp.Kind, "command": []string{filepath.Join(programs, agentName)},
		"autonomy": connectors.Sandboxed, "concurrency": 8,
	})}
}

func (a sandboxedAgentco) startTask() string { return a.assign(a.agentID) }

func (a sandboxedAgentco) runOf(taskID string) string {
	runs := a.app.Runs(taskID)
	if len(runs) == 0 {
		return ""
	}
	return runs[len(runs)-1].ID
}

var firstLine = regexp.MustCompile(`first-line (\d+)`)

// awaitAgent waits for the first line of a task's agent, which says when its process started.
func awaitAgent(t testing.TB, p worktreeProduct, taskID string) (runID string, started time.Time) {
	await(t, "the task to have a run", func() bool { return p.runOf(taskID) != "" })
	runID = p.runOf(taskID)
	await(t, "the agent's first line", func() bool { return firstLine.MatchString(p.transcript(runID)) })
	microseconds, err := strconv.ParseInt(firstLine.FindStringSubmatch(p.transcript(runID))[1], 10, 64)
	require.NoError(t, err)
	return runID, time.UnixMicro(microseconds)
}

func named(name string, processes []proctree.ID) []proctree.ID {
	return slices.DeleteFunc(slices.Clone(processes), func(process proctree.ID) bool {
		return strings.TrimSpace(read(fmt.Sprintf("/proc/%d/comm", process.PID))) != name
	})
}

// awaitSleeps returns the processes that some agents are waiting for.
func awaitSleeps(t testing.TB, p server, count int) (asleep []proctree.ID) {
	await(t, "the agents to sleep", func() bool {
		asleep = named("sleep", p.processes())
		return len(asleep) == count
	})
	return asleep
}

func startSleepers(t testing.TB, p worktreeProduct, count int) (runs []string, asleep []proctree.ID) {
	var tasks []string
	for range count {
		tasks = append(tasks, p.startTask())
	}
	for _, task := range tasks {
		run, _ := awaitAgent(t, p, task)
		runs = append(runs, run)
	}
	return runs, awaitSleeps(t, p, count)
}

func startToReady(_ testing.TB, p worktreeProduct) []figure { return []figure{restarts(7, p)} }

func taskToProcess(t testing.TB, p worktreeProduct) []figure {
	return []figure{median(7, func() time.Duration {
		// What the app does after its own start, or after the last task, is over by then.
		time.Sleep(300 * time.Millisecond)
		made := time.Now()
		task := p.startTask()
		// Asking sooner would take a core from what is measured.
		time.Sleep(time.Second)
		run, started := awaitAgent(t, p, task)
		awaitSleeps(t, p, 1)[0].Signal(os.Kill)
		await(t, "the run to end", func() bool { return p.hasEnded(run) })
		return started.Sub(made)
	})}
}

func idleMemory(_ testing.TB, p worktreeProduct) []figure {
	// Only an app's first start makes its database.
	p.stop(syscall.SIGTERM)
	p.start()
	time.Sleep(2 * settling)
	return []figure{privateMemory(p.processes()...)}
}

func liveMemory(t testing.TB, p worktreeProduct) []figure {
	const count = 8
	_, asleep := startSleepers(t, p, count)
	time.Sleep(settling)
	all := p.processes()
	agents := named(agentName, all)
	require.Len(t, agents, count)
	theirs := slices.Concat(agents, asleep)
	return []figure{privateMemory(slices.DeleteFunc(all, func(process proctree.ID) bool { return slices.Contains(theirs, process) })...)}
}

func crashInWorktrees(t testing.TB, p worktreeProduct) []figure {
	runs, asleep := startSleepers(t, p, 4)
	time.Sleep(time.Second)
	return killUnder(p, runs, asleep, 15*time.Second)
}
