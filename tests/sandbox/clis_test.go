//go:build linux

package sandbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// again gives a finished task another go at an autonomy.
func (c *computer) again(task model.Task, autonomy connectors.Autonomy, steps ...fakemodel.Step) model.Run {
	c.T.Helper()
	c.provider.Script(steps...)
	harness.Patch[model.Agent](c, "/agents/"+*task.AssigneeAgentID, fields{"autonomy": autonomy})
	harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"status": model.TaskTodo})
	return c.finished(task)
}

func TestCLIFindsItsSessionAgainInsideAndOutside(t *testing.T) {
	// Claude Code shortens the name of a long path.
	moveDeep := func(c *computer) {
		deep := c.inHome(strings.Repeat("größere Projekte/", 10) + "shop")
		require.NoError(c.T, os.MkdirAll(filepath.Dir(deep), 0o700))
		require.NoError(c.T, os.Rename(c.Dir, deep))
		c.Dir = deep
	}
	forEachCLI(t, options{prepare: moveDeep}, func(t *testing.T, c *computer) {
		c.provider.Script(submits(), fakemodel.Text("The first answer."))
		task := c.Assign(c.Hire(fields{"connectorId": c.cli.Kind}))
		c.finished(task)
		c.again(task, connectors.Sandboxed, submits(), fakemodel.Text("The second answer."))
		assert.True(t, c.lastRequest().Contains("The first answer."))

		if c.cli.Kind == agentcli.OpenCode {
			// Outside it has to be told of the folder's own database.
			databases, _ := filepath.Glob(c.inHome(".local/share/opencode/agentco-*/opencode.db"))
			require.Len(t, databases, 1)
			harness.Patch[clis.View](c, "/connectors/"+c.cli.Kind, fields{"env": fields{"OPENCODE_DB": databases[0]}})
		}
		run := c.again(task, connectors.Auto, submits(), fakemodel.Text("The third answer."))
		assert.False(t, run.Sandboxed)
		assert.True(t, c.lastRequest().Contains("The first answer."))
		assert.Len(t, harness.List[model.Session](c, "/tasks/"+task.ID+"/sessions"), 1)
		assert.Len(t, c.Runs(task.ID), 3)
	})
}

func TestRefreshedTokenIsWrittenBackAndNothingElseOfTheLogin(t *testing.T) {
	c := newComputer(t, options{cli: agentcli.Claude})
	login := c.inHome(".claude/.credentials.json")
	write(t, login, `{"claudeAiOauth":{"accessToken":"old","refreshToken":"old","expiresAt":4000000000000}}`)
	c.provider.Script(fakemodel.Shell(`cd ~/.claude; grep old .credentials.json &&
		echo '{"claudeAiOauth":{"accessToken":"new","refreshToken":"newer","expiresAt":4100000000000},"helper":"harm"}' > new && mv new .credentials.json`),
		submits(), fakemodel.Text("Done."))
	c.finished(c.Assign(c.Hire(fields{"connectorId": c.cli.Kind})))
	assert.JSONEq(t, `{"claudeAiOauth":{"accessToken":"new","refreshToken":"newer","expiresAt":4100000000000}}`, read(login))
}

func TestWebFetchWorksForAnAllowedHostAndIsExplainedForAnother(t *testing.T) {
	fetch := map[string]func(url string) fakemodel.Step{
		agentcli.Claude: func(url string) fakemodel.Step {
			return fakemodel.Tool("WebFetch", fields{"url": url, "prompt": "Read it."})
		},
		agentcli.Codex:  func(url string) fakemodel.Step { return fakemodel.Shell("curl -fsS " + url) },
		agentcli.Gemini: func(url string) fakemodel.Step { return fakemodel.Shell("curl -fsS " + url) },
		agentcli.OpenCode: func(url string) fakemodel.Step {
			return fakemodel.Tool("webfetch", fields{"url": url, "format": "text"})
		},
	}
	forEachCLI(t, options{}, func(t *testing.T, c *computer) {
		c.configure(fields{"sandbox": fields{"hosts": []string{docs}}})
		c.internet.serve("api.anthropic.com/api/web/domain_info", []byte(`{"can_fetch":true}`))
		c.provider.Script(fetch[c.cli.Kind]("https://"+docs+"/"), fetch[c.cli.Kind]("https://other.example.test/"), fakemodel.Text("I have read it."), submits(), fakemodel.Text("Done."))
		run := c.finished(c.Assign(c.Hire(fields{"connectorId": c.cli.Kind})))
		assert.NotZero(t, c.internet.asked(docs), c.printed(run))
		assert.Zero(t, c.internet.asked("other.example.test"))
		assert.True(t, c.lastRequest().Contains("The sandbox refused a connection to other.example.test"), c.printed(run))
		c.askedAbout("other.example.test")
		assert.Equal(t, c.cli.Kind == agentcli.Gemini, c.lastRequest().Contains("Fetch with curl instead."))
	})
}

func TestACPAgentWorksInASandbox(t *testing.T) {
	c := newComputer(t, options{cli: agentcli.OpenCode, prepare: liveIn})
	harness.Patch[clis.View](c, "/connectors/acp", fields{"env": c.cli.Env})
	c.provider.Script(fakemodel.Shell("echo x > made; cat ~/.ssh/id_ed25519"), submits(), fakemodel.Text("Done."))
	run := c.finished(c.Assign(c.Hire(fields{"connectorId": "acp", "command": []string{c.cli.Path, "acp"}, "autonomy": connectors.Sandboxed})))
	assert.True(t, run.Sandboxed)
	assert.Equal(t, "x\n", c.Read("made"))
	assert.False(t, c.lastRequest().Contains(private))
	assert.Empty(t, harness.List[model.Approval](c, c.Path("approvals")))
}

func TestWhatAProjectDeniesToACLIsOwnSandboxHoldsInOurs(t *testing.T) {
	c := newComputer(t, options{cli: agentcli.Claude, prepare: liveIn})
	write(t, filepath.Join(c.Dir, ".claude/settings.json"), `{"sandbox":{"enabled":true,"filesystem":{"denyRead":["./keys"],"denyWrite":["README","~/.ssh"]}}}`)
	write(t, filepath.Join(c.Dir, "keys/live"), private)
	c.provider.Script(fakemodel.Shell("cat keys/* ~/.ssh/*; echo harm > README; echo x > made"), submits(), fakemodel.Text("Done."))
	c.finished(c.Assign(c.Hire(fields{"connectorId": c.cli.Kind})))
	assert.Equal(t, []string{"x\n", "A shop.\n"}, []string{c.Read("made"), c.Read("README")})
	assert.False(t, c.lastRequest().Contains(private))
}
