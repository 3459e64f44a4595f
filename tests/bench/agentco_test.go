//go:build linux

package bench_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// agentco is the built binary as a product.
type agentco struct {
	client
	app   *harness.App
	serve *exec.Cmd
	// company is the path of the current one.
	company string
}

func newAgentco(t testing.TB) product { return stoppedAgentco(t) }

func stoppedAgentco(t testing.TB) *agentco {
	// A day's backup would fall into one measure or another.
	a := &agentco{client: client{t: t}, app: harness.New(t, "AGENTCO_MAX_RUNS=256", "AGENTCO_BACKUPS_KEPT=0")}
	t.Cleanup(func() {
		if a.serve != nil {
			a.stop(syscall.SIGKILL)
		}
	})
	return a
}

func runningAgentco(t testing.TB) *agentco {
	a := stoppedAgentco(t)
	a.start()
	a.found()
	return a
}

func (a *agentco) start() {
	a.serve = spawn.Detached(harness.Binary, "serve")
	a.serve.Env = a.app.Env
	require.NoError(a.t, a.serve.Start())
	await(a.t, "the app to be ready", func() bool {
		server, _ := a.app.Home.Server()
		if server.PID != a.serve.Process.Pid {
			harness.Process(a.t, a.serve.Process.Pid)
			return false
		}
		_, err := client{base: server.URL}.try(http.MethodGet, "/ready", nil)
		return err == nil
	})
	a.app.Connect()
	a.base, a.token = a.app.URL+api.Prefix, a.app.Token
}

func (a *agentco) stop(signal syscall.Signal) {
	_ = a.serve.Process.Signal(signal)
	_ = a.serve.Wait()
	a.serve = nil
}

func (a *agentco) processes() []proctree.ID { return family(a.t, a.serve.Process.Pid) }

func (a *agentco) found() { a.company = "/companies/" + a.create("/companies", fields{"name": "Acme"}) }

func (a *agentco) hire(script string) (agentID, folder string) {
	folder = harness.TempDir(a.t)
	workspace := a.create(a.company+"/workspaces", fields{"localPath": folder})
	return a.create(a.company+"/agents", fields{"name": "Ada", "connectorId": "process", "workspaceId": workspace, "command": []string{"sh", "-c", script}}), folder
}

func (a *agentco) assign(agentID string) string {
	return a.create(a.company+"/tasks", fields{"title": "Do the work", "assigneeAgentId": agentID})
}

// A task is done in the transaction that ends its run.
func (a *agentco) finished() bool {
	return len(decode[model.List[model.Task]](a.t, a.get(a.company+"/tasks?limit=1&status=todo,in_progress,blocked")).Items) == 0
}

func (a *agentco) liveRuns() (ids []string) {
	for _, run := range decode[model.List[model.Run]](a.t, a.get(a.company+"/runs?status=running&limit=500")).Items {
		ids = append(ids, run.ID)
	}
	return ids
}

func (a *agentco) hasEnded(runID string) bool {
	return !decode[model.Run](a.t, a.get("/runs/"+runID)).Live()
}

func (a *agentco) transcript(runID string) string { return strings.Join(a.app.Texts(runID), "\n") }

// A task whose run was interrupted stays blocked.
func (a *agentco) dismiss(string) {}

func (a *agentco) addTasks(count int) {
	for n := range count {
		a.create(a.company+"/tasks", fields{"title": fmt.Sprint("Fix fault ", n)})
	}
}

func (a *agentco) listTasks(limit int) []byte {
	return a.get(fmt.Sprint(a.company, "/tasks?order=newest&limit=", limit))
}
