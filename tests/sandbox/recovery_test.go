//go:build linux

package sandbox_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

func TestSandboxedRunOutlivesTheAppAndReachesItsToolsAgain(t *testing.T) {
	c := newComputer(t, options{cli: agentcli.Claude})
	c.provider.Script(fakemodel.Shell("touch began; "+gate+fetchDocs), submits(), fakemodel.Text("Done."))
	task := c.Assign(c.Hire(fields{"connectorId": c.cli.Kind}))
	harness.Until(t, "the command to begin", func() bool {
		_, err := os.Stat(filepath.Join(c.Dir, "began"))
		return err == nil
	})
	c.Kill()
	c.Write("go", "")
	harness.Until(t, "the model to call the tool", func() bool { return len(c.provider.Requests()) == 2 })
	c.Start()

	run := c.finished(task)
	assert.Len(t, c.Runs(task.ID), 1)
	assert.Equal(t, "It is made.", harness.List[model.Submission](c, "/tasks/"+task.ID+"/submissions")[0].Summary)
	c.askedAbout(docs)
	assert.Empty(t, harness.Processes(t, run.ID))
}

func TestNoProcessAndNoCommitIsLeftInASandboxHoweverItsRunEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(c *computer, run model.Run){
		"stopped":       func(c *computer, run model.Run) { harness.Post[model.Task](c, "/tasks/"+run.TaskID+"/stop", nil) },
		"worker killed": func(c *computer, run model.Run) { harness.Kill(c.T, *run.WorkerPID) },
		"both killed": func(c *computer, run model.Run) {
			c.Kill()
			harness.Kill(c.T, *run.WorkerPID)
			c.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newComputer(t, options{})
			task := c.Assign(c.sandboxed(`trap 'echo x > tidied; exit' TERM; git commit --allow-empty -qm Halfway
				setsid env -i sh -c 'trap "" HUP; sleep 600' >/dev/null 2>&1 & ` + gate))
			run := c.Said(task.ID, "waiting")
			processes, err := proctree.New(run.ID, harness.Process(t, *run.WorkerPID)).Members()
			require.NoError(t, err)
			require.GreaterOrEqual(t, len(processes), 5)

			end(c, run)
			c.Settled(task.ID, model.TaskBlocked)
			assert.False(t, slices.ContainsFunc(processes, func(id proctree.ID) bool {
				now, alive := proctree.Identify(id.PID)
				return alive && now == id && id.PID != *run.WorkerPID
			}))
			assert.Equal(t, "Halfway", c.git("log", "-1", "--format=%s"))
			assert.Equal(t, name == "stopped", c.Read("tidied") != "", "a stop lets the agent tidy up")
			harness.Until(t, "its folders to go", func() bool {
				left, _ := filepath.Glob(c.Home.Path("[gr]u*s/*/sandbox"))
				guards, _ := os.ReadDir(c.Home.Path("guards"))
				return len(left)+len(guards) == 0
			})
			c.RequireHealthy()
		})
	}
}

func TestFourRunsListenOnOnePortAndEachHasAPortOfItsOwn(t *testing.T) {
	c := newComputer(t, options{isolation: model.IsolationWorktree})
	harness.Patch[any](c, "/settings", fields{"maxRuns": 5})
	write(t, filepath.Join(c.Dir, "serve.js"), `const http = require("http"), fs = require("fs"), own = process.env.AGENTCO_PORT, port = +(process.argv[2] ?? own)
		http.createServer((_, answer) => answer.end(own)).listen(port, "127.0.0.1", () => {
			console.log("waiting")
			setInterval(() => fs.existsSync("go") && fetch("http://127.0.0.1:" + port).then(r => r.text()).then(text => {
				console.log("port " + text)
				process.exit(text === own ? 0 : 1)
			}), 50)
		})`)
	c.commit("Serve")
	agents := []model.Agent{c.Script("node serve.js", fields{"autonomy": connectors.Auto})}
	for range 4 {
		agents = append(agents, c.sandboxed("node serve.js 3000"))
	}
	var runs []model.Run
	for _, agent := range agents {
		runs = append(runs, c.Said(c.Assign(agent).ID, "waiting"))
	}
	ports := map[string]bool{}
	for _, run := range runs {
		write(t, filepath.Join(run.Folder, "go"), "")
		port := c.Texts(c.finished(c.Task(run.TaskID)).ID)[1]
		assert.Regexp(t, `^port \d+$`, port)
		ports[port] = true
	}
	assert.Len(t, ports, 5)
}
