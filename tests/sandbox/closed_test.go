//go:build linux

package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/harness"
)

// install puts some programs in a folder.
func install(t testing.TB, folder string, names ...string) {
	require.NoError(t, os.MkdirAll(folder, 0o700))
	for _, name := range names {
		path, err := exec.LookPath(name)
		require.NoError(t, err, "the tests need %s", name)
		require.NoError(t, os.Symlink(path, filepath.Join(folder, name)))
	}
}

func (c *computer) doctorSays() engine.Check {
	checks := harness.Get[engine.Report](c, "/doctor").Checks
	return checks[slices.IndexFunc(checks, func(check engine.Check) bool { return check.Name == "sandbox" })]
}

func TestWithoutBubblewrapNothingSandboxedStartsUntilItIsInstalled(t *testing.T) {
	c := newComputer(t, options{prepare: func(c *computer) {
		install(c.T, c.inHome("bin"), "sh", "git", "touch")
		c.Env = append(c.Env, "PATH="+c.inHome("bin"))
	}})
	const advice = `bubblewrap is not installed. Install it, such as with "sudo apt install bubblewrap"`
	task := c.Assign(c.sandboxed("touch ran"))
	assert.Contains(t, c.Settled(task.ID, model.TaskBlocked).Detail, advice)
	assert.NoFileExists(t, filepath.Join(c.Dir, "ran"))
	assert.Contains(t, c.doctorSays().Detail, advice)
	assert.Contains(t, harness.Get[engine.SandboxStatus](c, "/sandbox").Detail, advice)
	assert.Contains(t, c.Exec(c.Dir, "sandbox", "--", "touch", "ran").Stderr, advice)
	assert.NoFileExists(t, filepath.Join(c.Dir, "ran"))
	asking := c.Hire(fields{"name": "Early", "connectorId": agentcli.Claude})
	assert.Equal(t, connectors.Ask, asking.Autonomy)

	install(t, c.inHome("bin"), "bwrap")
	harness.Post[model.Task](c, "/tasks/"+task.ID+"/resume", nil)
	assert.True(t, c.Settled(task.ID, model.TaskDone).Sandboxed)
	assert.Equal(t, engine.Pass, c.doctorSays().Status)
	assert.Equal(t, connectors.Sandboxed, c.Hire(fields{"name": "Late", "connectorId": agentcli.Claude}).Autonomy)
	assert.Equal(t, connectors.Ask, harness.Get[model.Agent](c, "/agents/"+asking.ID).Autonomy, "a stored agent keeps its own")

	require.NoError(t, os.Remove(c.inHome("bin/bwrap")))
	assert.Contains(t, c.Settled(c.Assign(c.sandboxed("touch again")).ID, model.TaskBlocked).Detail, advice)
	assert.NoFileExists(t, filepath.Join(c.Dir, "again"))
}

func TestWhereUserNamespacesAreForbiddenTheDoctorSaysSo(t *testing.T) {
	c := newComputer(t, options{prepare: func(c *computer) {
		// The limit is that of a namespace which is made for this test.
		c.Via = []string{"unshare", "--map-root-user", "sh", "-c", `echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"`, "sh"}
	}})
	assert.Equal(t, engine.Warn, c.doctorSays().Status)
	assert.Contains(t, c.doctorSays().Detail, "namespace")
	assert.Contains(t, c.Settled(c.Assign(c.sandboxed("touch ran")).ID, model.TaskBlocked).Detail, "needs a sandbox, and none can start")
	assert.NoFileExists(t, filepath.Join(c.Dir, "ran"))
}

func TestTemplateHiresSandboxedAgents(t *testing.T) {
	c := newComputer(t, options{})
	result := c.Exec(c.Dir, "company", "add", "Team", "--template", "software-team", "--folder", ".", "--json")
	require.Zero(t, result.Code, result.Stderr)
	for _, company := range harness.List[model.Company](c, "/companies") {
		var autonomies []string
		for _, agent := range harness.List[model.Agent](c, "/companies/"+company.ID+"/agents") {
			autonomies = append(autonomies, string(agent.Autonomy))
		}
		if company.ID != c.ID {
			assert.Equal(t, "read_only sandboxed", strings.Join(slices.Compact(slices.Sorted(slices.Values(autonomies))), " "))
		}
	}
}
