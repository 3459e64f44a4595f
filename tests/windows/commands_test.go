//go:build windows

package windows_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// texts are arguments that cmd.exe would change or act on.
var texts = []string{`{"a": "b & c"}`, "two\nlines", "%PATH%", "a&b", "^!x!", `C:\a b\`, "日本語 | <more>"}

func TestBatchFileGetsItsArgumentsAsTheyAreOrDoesNotRun(t *testing.T) {
	c := start(t)
	program, err := os.ReadFile(self)
	require.NoError(t, err)
	c.Write("cli.exe", string(program))
	c.Write("shim.cmd", "@\"%~dp0\\cli.exe\" %*\r\n")
	run := func(command string, want model.TaskStatus, texts ...string) (model.Run, []string) {
		words, quoted := []string{command, actWord}, []string{}
		for _, text := range texts {
			words, quoted = append(words, "quote:"+text), append(quoted, strconv.Quote(text))
		}
		return c.Settled(c.Assign(hire(c, words...)).ID, want), quoted
	}

	ended, quoted := run(`.\shim`, model.TaskDone, texts...)
	require.Equal(t, quoted, c.Texts(ended.ID))

	wrapper := filepath.Join(t.TempDir(), "my wrapper.bat")
	require.NoError(t, os.WriteFile(wrapper, []byte("@set PROFILE=work\r\n@.\\cli.exe %*\r\n"), 0o600))
	ended, quoted = run(wrapper, model.TaskDone, "a&b", "c | d", `C:\a b\`)
	require.Equal(t, quoted, c.Texts(ended.ID))

	ended, _ = run(wrapper, model.TaskBlocked, "%PATH%")
	require.Contains(t, ended.Detail, "is a batch file")
}

func TestCLIThatNpmInstalledGetsItsArgumentsAsTheyAre(t *testing.T) {
	needsOtherPrograms(t)
	c := start(t)
	c.Write("cli.js", "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))\n")
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	// This is the part of npm that writes shims.
	writer := filepath.Join(filepath.Dir(node), "node_modules", "npm", "node_modules", "cmd-shim")
	install := spawn.Command(t.Context(), node, "-e", "require(process.argv[1])('cli.js', 'bin/cli')", writer)
	install.Dir = c.Dir
	out, err := install.CombinedOutput()
	require.NoError(t, err, "%s", out)

	run := c.Settled(c.Assign(hire(c, slices.Concat([]string{`bin\cli`}, texts)...)).ID, model.TaskDone)

	require.Equal(t, texts, decode[[]string](t, c.Texts(run.ID)[0]))
}

func TestGeminiCLIBehindItsShimGetsATask(t *testing.T) {
	needsOtherPrograms(t)
	provider := fakemodel.Start(t, fakemodel.Text("Done."))
	// The CLI's home is made first, so that it is removed after its processes have ended.
	cli := agentcli.New(t, agentcli.Gemini, provider)
	c := start(t)
	harness.Patch[any](c, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
	const title = `Write "a & b" for %PATH%`

	task := c.Assign(c.Hire(fields{"connectorId": cli.Kind, "autonomy": "auto"}), fields{"title": title})

	harness.Until(t, "the CLI to open a session", func() bool {
		sessions := harness.List[model.Session](c, "/tasks/"+task.ID+"/sessions")
		return slices.ContainsFunc(sessions, func(session model.Session) bool { return session.CLISessionID != "" })
	})
	// Under Wine its requests do not reach the model.
	if isWine() {
		harness.Post[any](c, "/tasks/"+task.ID+"/stop", nil)
		c.Settled(task.ID, model.TaskBlocked)
		return
	}
	c.Settled(task.ID, model.TaskDone)
	require.True(t, provider.Requests()[0].Contains(title))
}
