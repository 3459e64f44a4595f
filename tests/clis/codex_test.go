//go:build unix

package clis_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestCodexWhoseSandboxCannotStartFailsBeforeTheModelIsAsked(t *testing.T) {
	r := newRig(t, agentcli.Codex)
	bin := harness.TempDir(t)
	write(t, filepath.Join(bin, "bwrap"), `#!/bin/sh
[ "$1" != --help ] || { echo '--argv0 --perms --ro-bind-fd --as-pid-1'; exit; }
echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1`)
	r.cli.Env["PATH"] = bin + ":" + r.cli.Program().Getenv("PATH")
	r.connectForRuns(r.cli)
	task := r.Assign(r.hire(connectors.Ask))
	requireEnded(t, r.Settled(task.ID, model.TaskBlocked), model.RunFailed, model.ReasonStartFailed)
	assert.Contains(t, *r.Task(task.ID).BlockedReason, "Codex's sandbox does not start (bwrap: setting up uid map")
	assert.Empty(t, r.provider.Requests())
}

func TestCodexResumesAThreadOfItsExecCommandWithABoundKeyThatItDoesNotStore(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t, fakemodel.Text("Said long ago."), fakemodel.Shell("touch here.txt"), fakemodel.Text("Done."))
	cli := agentcli.New(t, agentcli.Codex, provider)
	// The provider now takes Codex's own sign-in, as OpenAI does.
	config := filepath.Join(cli.Home, ".codex", "config.toml")
	write(t, config, strings.Replace(read(t, config), `env_key = "CODEX_API_KEY"`, "requires_openai_auth = true", 1))
	req := cli.Request(t, connectors.Ask)
	earlier := exec.CommandContext(t.Context(), cli.Path, "exec", "--json", "--skip-git-repo-check", "--model="+cli.Model, "Begin.")
	earlier.Dir, earlier.Env = req.Dir, req.Program.Env
	out, err := earlier.Output()
	require.NoError(t, err)
	req.Session.ID = regexp.MustCompile(`"thread_id":"(.*?)"`).FindStringSubmatch(string(out))[1]

	run := cli.Run(t, req)
	require.Zero(t, run.Outcome)
	assert.Equal(t, req.Session.ID, run.Session().ID)
	assert.True(t, provider.Requests()[1].Contains("Said long ago."))
	assert.FileExists(t, filepath.Join(req.Dir, "here.txt"))
	agentcli.AssertUsage(t, cli.Kind, 2, run.Usage())
	assert.Equal(t, "Bearer "+agentcli.Key, provider.Requests()[1].Header.Get("Authorization"))
	assert.NoFileExists(t, filepath.Join(cli.Home, ".codex", "auth.json"))
}

func TestCodexAsksAboutAnEditInGitAndACallOfThePersonsServer(t *testing.T) {
	r := newRig(t, agentcli.Codex)
	r.addUsersServer()
	req := r.cli.Request(t, connectors.Ask)
	harness.Git(t, req.Dir, "init")
	hook := filepath.Join(req.Dir, ".git", "hooks", "pre-commit")
	var asked []string
	req.Asker = func(call connectors.Call, reply func(connectors.Verdict)) {
		asked = append(asked, call.Tool+" "+call.Target)
		reply(connectors.Verdict{Allowed: call.Tool == "own"})
	}
	r.provider.Script(fakemodel.Write(hook, "x\n"), fakemodel.Tool("mark", nil), fakemodel.Text("Done."))
	require.Zero(t, r.cli.Run(t, req).Outcome)
	require.Len(t, asked, 2)
	assert.Equal(t, "apply_patch "+hook, asked[0])
	assert.Contains(t, asked[1], "mark")
	assert.NoFileExists(t, hook)
	assert.FileExists(t, filepath.Join(r.cli.Home, "called"))
}

func TestCodexsSubagentWorksInTheWorkspaceUnderItsRestrictions(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t)
	cli := agentcli.New(t, agentcli.Codex, provider)
	cli.Model = ""
	req := cli.Request(t, connectors.Ask)
	mark := filepath.Join(cli.Home, "mark")
	for name, content := range guardedProject(cli.Kind, mark) {
		write(t, filepath.Join(req.Dir, name), content)
	}
	write(t, filepath.Join(req.Dir, ".env"), "never-for-the-model")
	write(t, filepath.Join(req.Dir, "keys.txt"), "never-for-the-model")
	done := fakemodel.Text("Done.")
	done.Repeat = true
	provider.Script(fakemodel.Subagent(cli.Read(".env"), cli.Read("keys.txt"), fakemodel.Shell("echo x > note.txt"), done), done)

	require.Zero(t, cli.Run(t, req).Outcome)
	assert.FileExists(t, filepath.Join(req.Dir, "note.txt"))
	assert.NoFileExists(t, mark)
	for _, request := range provider.Requests() {
		assert.True(t, request.Contains("Rule one."))
		assert.False(t, request.Contains("never-for-the-model"))
	}
}

func TestCodexKeepsAProjectsReadOnlySandboxAndInstructionsUnderAsk(t *testing.T) {
	r := newRig(t, agentcli.Codex)
	req := r.cli.Request(t, connectors.Ask)
	write(t, filepath.Join(req.Dir, ".codex", "config.toml"), "sandbox_mode = 'read-only'\ndeveloper_instructions = 'Rule one.'\n")
	r.provider.Script(fakemodel.Shell("touch made"), fakemodel.Text("Done."))
	require.Zero(t, r.cli.Run(t, req).Outcome)
	assert.NoFileExists(t, filepath.Join(req.Dir, "made"))
	assert.True(t, r.lastRequest().Contains("Rule one."))
}
