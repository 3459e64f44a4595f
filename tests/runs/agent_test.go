//go:build unix

package runs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestPromptCarriesRoleTaskProjectGoalAndComments(t *testing.T) {
	c := start(t)
	goal := harness.Post[model.Goal](c, c.Path("goals"), fields{"title": "Ship version one"})
	project := harness.Post[model.Project](c, c.Path("projects"), fields{"name": "The parser", "goalId": goal.ID})
	agent := c.Script("cat > prompt", fields{"role": "tester", "instructions": "Write tests first."})
	description := "`$(touch run)` 100% \x00 ünïcödé\r\n" + strings.Repeat("A long line of the description.\n", 25_000) + "Its end."
	task := c.Assign(agent, fields{"title": "Fix %s quoting", "description": description, "projectId": project.ID, "status": "backlog"})
	harness.Post[model.Comment](c, "/tasks/"+task.ID+"/comments", fields{"body": "Mind the tabs."})
	harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"status": "todo"})
	c.Settled(task.ID, model.TaskDone)

	quoted := "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ").Replace(description)
	for _, part := range []string{"You are Ada", "tester", "Write tests first.", "ACME-1: Fix %s quoting", quoted, "The parser", "Ship version one", "Mind the tabs."} {
		require.True(t, strings.Contains(c.Read("prompt"), part), "the prompt lacks %.40q", part) //nolint:testifylint // Contains would print a megabyte.
	}
	require.NoFileExists(t, filepath.Join(c.Dir, "run"))
}

func TestAgentThatNeverReadsItsPromptStillFinishes(t *testing.T) {
	c := start(t)
	c.Settled(c.Assign(c.Script("true"), fields{"description": strings.Repeat("x", 1<<20)}).ID, model.TaskDone)
}

func TestOversizedOrBinaryLineIsMarkedAndTheRunGoesOn(t *testing.T) {
	c := start(t)
	run := c.Settled(c.Assign(c.Script(`head -c 20000000 /dev/zero | tr '\0' x; printf '\n\377\000 bytes\nfrom Windows\r\nno newline'`)).ID, model.TaskDone)
	texts := c.Texts(run.ID)
	require.Less(t, len(texts[0]), 300<<10)
	require.True(t, strings.HasSuffix(texts[0], "[cut: only the first 256 KB are kept]"))
	require.Equal(t, []string{"\ufffd\x00 bytes", "from Windows", "no newline"}, texts[1:])
}

func TestRunsEnvironment(t *testing.T) {
	c := start(t, "ANTHROPIC_API_KEY=inherited-key", "OPENAI_API_KEY=inherited-key", "EDITOR=ed")
	harness.Patch[clis.View](c, "/connectors/process", fields{"env": fields{"OPENAI_API_KEY": "bound-key"}})
	task := c.Assign(c.Script("env > env"))
	run := c.Settled(task.ID, model.TaskDone)

	env := strings.Split(c.Read("env"), "\n")
	require.Subset(t, env, []string{
		"AGENTCO_RUN_ID=" + run.ID, "AGENTCO_TASK_ID=" + task.ID, "AGENTCO_COMPANY_ID=" + c.ID, "AGENTCO_URL=" + c.URL,
		"PWD=" + c.Dir, "EDITOR=ed", "OPENAI_API_KEY=bound-key",
	})
	for _, hidden := range []string{"inherited-key", c.Token, "AGENTCO_HOME"} {
		require.NotContains(t, c.Read("env"), hidden)
	}
	var warnings []string
	for _, check := range c.RequireHealthy().Checks {
		if check.Name == "keys" {
			warnings = append(warnings, strings.Fields(check.Detail)[0])
		}
	}
	require.Equal(t, []string{"ANTHROPIC_API_KEY"}, warnings)
}

func TestBoundSecretIsStoredOnlyInItsPrivateFile(t *testing.T) {
	c := start(t)
	const secret = "sk-very-secret-0123456789"
	view := harness.Patch[clis.View](c, "/connectors/process", fields{"env": fields{"KEY": secret}})
	require.Equal(t, []string{"KEY"}, view.EnvNames)
	harness.Git(t, c.Dir, "init")
	task := c.Assign(c.Script(`
		echo "whole $KEY"; printf 'split sk-very-se'; sleep 0.2; echo cret-0123456789
		echo "$KEY" >&2; echo "$AGENTCO_TOKEN" | tee token; touch "named-$KEY"; echo working; sleep 600`))
	live := c.Said(task.ID, "working")
	require.Equal(t, []string{"whole [KEY removed]", "split [KEY removed]", "[AGENTCO_TOKEN removed]", "working"}, c.Texts(live.ID))
	comment := harness.Post[model.Comment](c.As(strings.TrimSpace(c.Read("token"))), "/tasks/ACME-1/comments", fields{"body": "I used " + secret})
	require.Equal(t, "I used [KEY removed]", comment.Body)

	holders := func() (names []string) {
		require.NoError(t, filepath.WalkDir(string(c.Home), func(path string, _ fs.DirEntry, _ error) error {
			// git's caches mirror the workspace, where the agent has put the secret itself.
			if path == c.Home.Path("indexes") {
				return fs.SkipDir
			}
			if text, _ := os.ReadFile(path); strings.Contains(string(text), secret) {
				names = append(names, filepath.Base(path))
			}
			return nil
		}))
		return names
	}
	require.Equal(t, []string{"secrets.json"}, holders())
	harness.Kill(t, *live.WorkerPID)
	c.Settled(task.ID, model.TaskBlocked)
	require.Equal(t, []string{"secrets.json"}, holders())
	require.NotContains(t, c.Log(), secret)

	for path, mode := range map[string]fs.FileMode{"secrets.json": 0o600, "server.json": 0o600, ".": 0o700} {
		info, err := os.Stat(c.Home.Path(path))
		require.NoError(t, err)
		require.Equal(t, mode, info.Mode().Perm(), path)
	}
	view = harness.Patch[clis.View](c, "/connectors/process", fields{"env": fields{"KEY": nil, "OTHER": "1"}})
	require.Equal(t, []string{"OTHER"}, view.EnvNames)
	require.Empty(t, holders())
}

func TestLoginShellsPathFindsAndRunsPrograms(t *testing.T) {
	t.Parallel()
	user, byHand := harness.TempDir(t), harness.TempDir(t)
	write := func(path, content string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
	}
	// As with nvm: only an interactive shell has the folder, and the CLI needs an interpreter from it.
	write(user+"/.profile", `echo Welcome; case $- in *i*) PATH="$HOME/nvm/bin";; esac`)
	write(user+"/nvm/bin/interpreter", "#!/bin/sh\nexec sh \"$@\"\n")
	write(user+"/nvm/bin/codex", "#!/usr/bin/env interpreter\necho codex-cli 1.2.3\n")
	write(byHand+"/codex", "#!/bin/sh\necho codex-cli 4.5.6\n")
	c := harness.Start(t, "HOME="+user, "SHELL=/bin/sh").NewCompany()

	view := harness.Get[clis.View](c, "/connectors/codex_local")
	require.Equal(t, []string{user + "/nvm/bin/codex", "1.2.3"}, []string{view.Path, view.Version})
	require.Equal(t, "codex-cli 1.2.3", c.Settled(c.Assign(c.Hire(fields{"command": []string{"codex"}})).ID, model.TaskDone).Result)

	view = harness.Patch[clis.View](c, "/connectors/codex_local", fields{"command": byHand + "/codex"})
	require.Equal(t, []string{byHand + "/codex", "4.5.6"}, []string{view.Path, view.Version})
	view = harness.Patch[clis.View](c, "/connectors/codex_local", fields{"command": byHand + "/gone"})
	require.Equal(t, clis.NotInstalled, view.Status)
	require.Contains(t, view.Detail, byHand+"/gone: no such file")
}
