//go:build linux

// Package sandbox_test tries the sandbox from inside, under the built binary. It aims only at files and servers that a test has made.
package sandbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// computer is a person's home folder with a project in it, and an app that has that project as its workspace.
type computer struct {
	*harness.Company
	home     string
	internet *internet
	// These are set if the person has an agent CLI.
	cli      agentcli.CLI
	provider *fakemodel.Server
}

// options say how a computer differs from the usual one.
type options struct {
	// cli is the kind of the agent CLI that is installed, if any.
	cli       string
	isolation model.Isolation
	// prepare is called before the app starts.
	prepare func(*computer)
}

func newComputer(t *testing.T, o options) *computer {
	t.Parallel()
	c := &computer{home: filepath.Join(harness.TempDir(t), "home"), internet: startInternet(t)}
	if o.cli != "" {
		c.provider = fakemodel.Start(t)
		c.cli = agentcli.New(t, o.cli, c.provider)
		c.home = c.cli.Home
		for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"} {
			c.cli.Env[name] = c.internet.proxy
		}
	}
	c.Company = &harness.Company{App: harness.New(t, append(c.internet.variables(), "HOME="+c.home)...), Dir: c.inHome("code/shop")}
	write(t, c.inHome(".gitconfig"), "[user]\nname = Pat\nemail = pat@example.com\n")
	write(t, filepath.Join(c.Dir, "README"), "A shop.\n")
	c.git("init", "-b", "main")
	c.commit("Begin")
	if o.prepare != nil {
		o.prepare(c)
	}
	c.Start()
	c.ID = harness.Post[model.Company](c, "/companies", fields{"name": "Acme"}).ID
	c.Workspace = c.AddWorkspace(c.Dir)
	if o.isolation != "" {
		c.configure(fields{"isolation": o.isolation})
	}
	if o.cli != "" {
		// A wrapper spares the CLI the starts that the app makes to learn its status.
		wrapper := filepath.Join(harness.TempDir(t), "cli")
		write(t, wrapper, "#!/bin/sh\n[ -n \"$AGENTCO_RUN_ID\" ] || exit\nexec '"+c.cli.Path+"' \"$@\"\n")
		harness.Patch[clis.View](c, "/connectors/"+o.cli, fields{"command": wrapper, "model": c.cli.Model, "env": c.cli.Env})
	}
	return c
}

func forEachCLI(t *testing.T, o options, test func(t *testing.T, c *computer)) {
	t.Parallel()
	for _, kind := range agentcli.Kinds() {
		t.Run(kind, func(t *testing.T) {
			o := o
			o.cli = kind
			test(t, newComputer(t, o))
		})
	}
}

func forEachIsolation(t *testing.T, o options, test func(t *testing.T, c *computer)) {
	t.Parallel()
	for _, isolation := range []model.Isolation{model.IsolationWorktree, model.IsolationShared} {
		t.Run(string(isolation), func(t *testing.T) {
			o := o
			o.isolation = isolation
			test(t, newComputer(t, o))
		})
	}
}

func (c *computer) inHome(name string) string { return filepath.Join(c.home, name) }

// git runs the person's git in their project.
func (c *computer) git(args ...string) string {
	c.T.Helper()
	return strings.TrimSpace(harness.Git(c.T, c.Dir, args...))
}

func (c *computer) commit(message string) {
	c.T.Helper()
	c.git("add", ".")
	c.git("commit", "-m", message)
}

func (c *computer) configure(workspace fields) {
	c.T.Helper()
	c.Workspace = harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, workspace)
}

// sandboxed hires a process agent that runs a shell script in a sandbox.
func (c *computer) sandboxed(script string, more ...fields) model.Agent {
	c.T.Helper()
	return c.Script(script, append(more, fields{"autonomy": connectors.Sandboxed})...)
}

// finished waits until a task's work has succeeded, and returns the run that did it.
func (c *computer) finished(task model.Task) model.Run {
	c.T.Helper()
	harness.Until(c.T, "the task to come to rest", func() bool {
		task = c.Task(task.ID)
		return task.OperationID == nil && task.Status != model.TaskTodo && task.Status != model.TaskInProgress
	})
	runs := c.Runs(task.ID)
	require.Contains(c.T, []model.TaskStatus{model.TaskDone, model.TaskInReview}, task.Status, "%s\n%s", runs[0].Detail, c.printed(runs[0]))
	for _, run := range runs {
		if run.Kind == model.RunOfWork {
			return run
		}
	}
	require.Fail(c.T, "the task has no work run")
	return model.Run{}
}

// work has a sandboxed agent run a script to a good end.
func (c *computer) work(script string) model.Run {
	c.T.Helper()
	return c.finished(c.Assign(c.sandboxed("set -e\n" + script)))
}

// printed returns the whole transcript of a run.
func (c *computer) printed(run model.Run) string {
	c.T.Helper()
	var all strings.Builder
	for _, event := range c.History(run.ID) {
		all.WriteString(event.Text + "\n")
	}
	return all.String()
}

func (c *computer) accept(taskID string) model.Task {
	c.T.Helper()
	return harness.Post[model.Task](c, "/tasks/"+taskID+"/accept?wait=100", nil)
}

func (c *computer) pending() []model.Approval {
	c.T.Helper()
	return harness.Get[model.List[model.Approval]](c, c.Path("approvals?status=pending")).Items
}

func (c *computer) lastRequest() fakemodel.Request {
	c.T.Helper()
	requests := c.provider.Requests()
	require.NotEmpty(c.T, requests)
	return requests[len(requests)-1]
}

func submits() fakemodel.Step { return fakemodel.Tool("submit_work", fields{"summary": "It is made."}) }

func write(t testing.TB, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}
