//go:build unix

package commands_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func writeScript(t *testing.T, path, script string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

// doctorSays returns the details of the doctor's checks of one name.
func (s shell) doctorSays(name string) (details []string) {
	s.T.Helper()
	checks, _ := s.json("doctor")["checks"].([]any)
	for _, check := range checks {
		if check, _ := check.(map[string]any); check["name"] == name {
			details = append(details, fmt.Sprint(check["status"], " ", check["detail"]))
		}
	}
	return details
}

func TestNoProgramInheritsHalfOfAProvider(t *testing.T) {
	t.Parallel()
	withheld := strings.Fields(`ANTHROPIC_BASE_URL ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_BEDROCK_BASE_URL ANTHROPIC_VERTEX_BASE_URL
		CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_MANTLE CLAUDE_CODE_USE_ANTHROPIC_AWS
		CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD OPENAI_BASE_URL CODEX_REFRESH_TOKEN_URL_OVERRIDE GOOGLE_GEMINI_BASE_URL CODE_ASSIST_ENDPOINT
		GEMINI_CLI_CUSTOM_HEADERS AZURE_RESOURCE_NAME OPENCODE_CONFIG_CONTENT KIMI_BASE_URL`)
	env := []string{"AWS_REGION=eu-west-1"}
	for _, name := range withheld {
		env = append(env, name+"=of-the-shell")
	}
	c := harness.Start(t, env...).NewCompany()
	c.Settled(c.Assign(c.Script("env >env")).ID, model.TaskDone)
	assert.NotContains(t, c.Read("env"), "of-the-shell")
	assert.Contains(t, c.Read("env"), "AWS_REGION=eu-west-1", "other tools need it")
}

func TestDoctorBindsAProvidersVariablesTogether(t *testing.T) {
	for name, variables := range map[string][]string{
		"gateway": {"ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_AUTH_TOKEN"},
		"Bedrock": {"CLAUDE_CODE_USE_BEDROCK", "AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION"},
		"Vertex":  {"CLAUDE_CODE_USE_VERTEX", "CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"},
	} {
		t.Run(name, func(t *testing.T) {
			// Only the caller has them, as when the app is a service.
			s, _ := inCompany(t)
			for _, variable := range variables {
				s.Env = append(s.Env, variable+"=dummy")
			}
			advice := s.doctorSays("keys")
			require.Len(t, advice, 1)
			_, command, _ := strings.Cut(advice[0], "run: agentco ")
			s.ok(strings.Fields(command)...)
			assert.ElementsMatch(t, variables, harness.Get[clis.View](s, "/connectors/claude_local").EnvNames)
			assert.Empty(t, s.doctorSays("keys"))
		})
	}
}

func TestCLIThatIsOnlyAnAliasComesWithTheCommandThatFindsIt(t *testing.T) {
	bash, err := exec.LookPath("bash")
	require.NoError(t, err)
	user := harness.TempDir(t)
	writeScript(t, user+"/own/codex", "echo codex-cli 9.0.0")
	// The system's profile sets a PATH that may have real CLIs on it.
	writeScript(t, user+"/.bash_profile", harness.Path()+"\nalias codex='TOKEN=private ~/own/codex --search'\ngemini() { npx gemini; }")
	s := newShell(t, "HOME="+user, "SHELL="+bash)
	s.Start()

	assert.Regexp(t, `only an alias or a function.*connector edit gemini_local --command FILE`, s.doctorSays("gemini_local"))
	view := harness.Get[clis.View](s, "/connectors/codex_local")
	assert.Contains(t, view.Advice, "only an alias")
	assert.NotContains(t, view.Detail, "private")
	s.ok(strings.Fields(view.FixCommand)[1:]...)
	assert.Equal(t, []string{"ok Codex 9.0.0 at " + user + "/own/codex is signed in."}, s.doctorSays("codex_local"))
}

func TestDoctorNamesACLIThatIsTooOld(t *testing.T) {
	bin := harness.TempDir(t)
	writeScript(t, bin+"/codex", "echo codex-cli 0.99.0")
	writeScript(t, bin+"/claude", `[ "$1" = --version ] && echo '1.0.0 (Claude Code)'`)
	s := newShell(t, harness.Path(bin))
	for kind, found := range map[string]string{"codex_local": "Codex 0.99.0", "claude_local": "Claude Code 1.0.0"} {
		about := clis.Describe(kind)
		want := fmt.Sprintf("warn %s is too old: Agentco needs %s or later. Run %q.", found, about.OldestVersion, about.Install)
		assert.Equal(t, []string{want}, s.doctorSays(kind))
	}
	writeScript(t, bin+"/codex", "echo codex-cli "+clis.Describe("codex_local").OldestVersion)
	assert.Regexp(t, `^\[ok `, s.doctorSays("codex_local"))
}

func TestOldGitRefusesAWorktreeBeforeTheAgentStarts(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	bin := harness.TempDir(t)
	writeScript(t, bin+"/git", `case "$*" in version) echo git version 2.34.1 ;; *merge-tree*) exit 129 ;; *) exec `+git+` "$@" ;; esac`)
	c := harness.Start(t, harness.Path(bin)).NewCompany()
	s := shell{c.App, c.Dir}
	harness.Git(t, c.Dir, "init", "--quiet")
	harness.Git(t, c.Dir, "commit", "--quiet", "--allow-empty", "--message=Start")
	harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree"})

	const refusal = `git 2.34.1 at \S+ is too old for worktrees, whose merges need 2.38 or later\..* Install a newer git`
	assert.Regexp(t, "warn "+refusal, s.doctorSays("git"))
	task := c.Assign(c.Script("echo work >" + c.Dir + "/worked"))
	c.Settled(task.ID, model.TaskBlocked)
	assert.Regexp(t, refusal+".*a shared folder", *c.Task(task.ID).BlockedReason)
	assert.Empty(t, c.Read("worked"))
	assert.NotContains(t, harness.Git(t, c.Dir, "branch"), "agentco")

	harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "shared"})
	s.ok("task", "resume", task.Key)
	c.Settled(task.ID, model.TaskDone)
	assert.Equal(t, "work\n", c.Read("worked"))
	assert.Contains(t, fmt.Sprint(harness.Get[fields](c, "/tasks/"+task.ID+"/diff")), "path:worked", "checkpoints go on working")
}
