//go:build linux

package bench_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// kandev is the backend in the npm package @kdlbs/runtime-linux-x64 as a worktreeProduct. Its sessions are the runs.
type kandev struct {
	client
	home string
	env  []string
	// tree keeps hold of what a killed server leaves behind.
	tree   *proctree.Tree
	server *exec.Cmd
	// task is the request that starts a task.
	task fields
}

func kandevPrograms() string {
	return filepath.Join(*peerDir, "node_modules", "@kdlbs", "runtime-linux-x64", "bin")
}

// runningKandev starts Kandev in a new home. If survive is set, its agents outlive it.
func runningKandev(t testing.TB, survive bool) worktreeProduct {
	installAgent(t, kandevPrograms())
	home, marker, port := harness.TempDir(t), uuid.NewString(), freePort(t)
	k := &kandev{
		client: client{t: t, base: fmt.Sprint("http://127.0.0.1:", port)},
		home:   home, tree: proctree.New(marker),
		env: []string{
			harness.Path(kandevPrograms()), "HOME=" + home, "TMPDIR=" + home, proctree.MarkerVariable + "=" + marker,
			"KANDEV_SERVER_HOST=127.0.0.1", fmt.Sprint("KANDEV_SERVER_PORT=", port), "KANDEV_MOCK_AGENT=only", "KANDEV_DOCKER_ENABLED=false",
			"KANDEV_LOG_LEVEL=warn", "KANDEV_MAX_CONCURRENT_SESSIONS=256", fmt.Sprint("KANDEV_FEATURES_AGENT_SURVIVAL=", survive),
		},
	}
	t.Cleanup(func() {
		require.NoError(t, k.tree.End(context.Background(), 0))
		if k.server != nil {
			_ = k.server.Wait()
		}
		if log := read(filepath.Join(home, "log")); t.Failed() {
			fmt.Fprintf(os.Stderr, "The end of Kandev's log:\n%s\n", log[max(0, len(log)-4000):])
		}
	})
	k.start()
	workspace := k.create("/api/v1/workspaces", fields{"name": "Acme"})
	workflow := k.create("/api/v1/workflows", fields{"workspace_id": workspace, "name": "Work", "workflow_template_id": "simple"})
	repository := k.create("/api/v1/workspaces/"+workspace+"/repositories", fields{
		"name": "project", "source_type": "local", "local_path": oneFileRepository(t), "default_branch": "main", "pull_before_worktree": false,
	})
	k.task = fields{
		"workspace_id": workspace, "workflow_id": workflow, "title": "Do the work", "description": "Do the work",
		"start_agent": true, "agent_profile_id": k.agentProfile(), "executor_id": "exec-worktree",
		"repositories": []fields{{"repository_id": repository, "base_branch": "main"}},
	}
	return k
}

// requireOffline keeps Kandev's update check, which has no switch, from reaching anything.
func requireOffline(t testing.TB) {
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			t.Fatalf("Kandev may only start without a network, and %s is up. Use \"make bench PEER=kandev\", which goes through offline.sh.", each.Name)
		}
	}
}

func (k *kandev) start() {
	requireOffline(k.t)
	log, err := os.OpenFile(filepath.Join(k.home, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(k.t, err)
	defer log.Close()
	k.server = spawn.Detached(filepath.Join(kandevPrograms(), "kandev"), "__backend")
	k.server.Dir, k.server.Env, k.server.Stdout, k.server.Stderr = k.home, k.env, log, log
	require.NoError(k.t, k.server.Start())
	await(k.t, "Kandev to be ready", func() bool {
		harness.Process(k.t, k.server.Process.Pid)
		_, err := k.try(http.MethodGet, "/ready", nil)
		return err == nil
	})
}

func (k *kandev) stop(signal syscall.Signal) {
	// The tree notes the server's children while they still are that.
	k.processes()
	_ = k.server.Process.Signal(signal)
	_ = k.server.Wait()
	k.server = nil
}

func (k *kandev) processes() []proctree.ID { return members(k.t, k.tree) }

// agentProfile returns the profile that Kandev has made for the agent.
func (k *kandev) agentProfile() string {
	type agent struct {
		Name     string
		Profiles []struct{ ID string }
	}
	agents := decode[struct{ Agents []agent }](k.t, k.get("/api/v1/agents")).Agents
	i := slices.IndexFunc(agents, func(a agent) bool { return a.Name == agentName && len(a.Profiles) > 0 })
	require.NotEqual(k.t, -1, i, "Kandev has no profile for %s", agentName)
	return agents[i].Profiles[0].ID
}

func (k *kandev) startTask() string { return k.create("/api/v1/tasks", k.task) }

func (k *kandev) runOf(taskID string) string {
	sessions := decode[struct{ Sessions []struct{ ID string } }](k.t, k.get("/api/v1/tasks/"+taskID+"/sessions")).Sessions
	if len(sessions) == 0 {
		return ""
	}
	return sessions[0].ID
}

// A session whose turn has ended waits for the next prompt.
func (k *kandev) hasEnded(runID string) bool {
	session := decode[struct{ Session struct{ State string } }](k.t, k.get("/api/v1/task-sessions/"+runID)).Session
	return slices.Contains([]string{"WAITING_FOR_INPUT", "COMPLETED", "FAILED", "CANCELLED"}, session.State)
}

func (k *kandev) transcript(runID string) string {
	return string(k.get("/api/v1/task-sessions/" + runID + "/messages"))
}
