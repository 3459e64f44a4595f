//go:build unix

package taskfiles_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestPipeGetsWholePlainTextAndNoOutputHasEscapes(t *testing.T) {
	c := start(t)
	name := strings.Repeat("Long ", 20) + "name"
	c.Script("true", fields{"name": name})
	harness.Post[model.Task](c, c.Path("tasks"), fields{"title": name, "status": "blocked", "description": "\x1b[31mred"})
	for _, args := range [][]string{{"agent", "list"}, {"inbox"}} {
		require.Contains(t, exits(c, 0, args...).Stdout, name)
		require.Contains(t, onScreen(t, c.Command(c.Dir, args...)).exits(0), "…")
	}
	for _, env := range []string{"TERM=xterm-256color", "TERM=dumb", "NO_COLOR=1"} {
		for _, args := range [][]string{{"--help"}, {"task", "show", "ACME-1"}, {"task", "export"}} {
			require.NotContains(t, onScreen(t, c.Command(c.Dir, args...), env).exits(0), "\x1b", "%s %q", env, args)
		}
	}
}

func TestProgressShowsOnlyOnATerminalAndIsTakenBack(t *testing.T) {
	c := start(t)
	// This git clones only once the test lets it.
	tools, origin, gate := harness.TempDir(t), harness.TempDir(t), filepath.Join(c.Dir, "go")
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	script := "#!/bin/sh\ncase \" $* \" in *' clone '*) until [ -e '" + gate + "' ]; do sleep 0.02; done;; esac\nexec " + git + " \"$@\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(tools, "git"), []byte(script), 0o700))
	harness.Git(t, origin, "init")
	harness.Git(t, origin, "commit", "--allow-empty", "-m", "First")
	c.Terminate()
	c.Env = append(c.Env, harness.Path(tools))
	c.Start()
	clone := func(name string) *exec.Cmd {
		return c.Command(c.Dir, "workspace", "add", "file://"+origin, "--name", name, "--path", filepath.Join(tools, name))
	}

	var piped strings.Builder
	quiet := clone("Piped")
	quiet.Stderr = &piped
	require.NoError(t, quiet.Start())
	lively, dumb := onScreen(t, clone("Lively"), "TERM=xterm", "NO_COLOR=1"), onScreen(t, clone("Dumb"), "TERM=dumb")
	lively.shows("\r\\ ")
	dumb.shows("Cloning the repository...\r\n")
	c.Write("go", "")
	require.Regexp(t, `^(\r. \w+ Cloning the repository *)+\r {27,}\rAdded workspace Lively\.[^\x1b]*$`, lively.exits(0))
	require.Regexp(t, `^Cloning the repository\.\.\.\r\nAdded workspace Dumb\.`, dumb.exits(0))
	require.NoError(t, quiet.Wait())
	require.Empty(t, piped.String())
}

func TestBashCompletesKeysNamesAndValues(t *testing.T) {
	c := start(t)
	c.Script("true", fields{"name": "Ada Lovelace"})
	odd := c.Script("true", fields{"name": "Bad $(touch ran)"})
	harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Fix $(touch ran)"})
	bash := exec.Command("bash", "--norc", "--noprofile", "-i")
	bash.Dir, bash.Env = c.Dir, c.Env
	s := onScreen(t, bash, harness.Path(filepath.Dir(harness.Binary)), "TERM=dumb", "HISTFILE=")
	s.types("source /usr/share/bash-completion/bash_completion; source <(agentco completion bash); echo $((6*7))ready\n")
	s.shows("42ready")
	for typed, want := range map[string]string{
		"ta\tsh\tAC\t":                            "task show ACME-1",
		"task add --assi\tAd\t--priority u\t":     "task add --assignee Ada Lovelace --priority urgent",
		"task list --status todo,bl\t":            "task list --status todo,blocked",
		"inbox --company Ac\t":                    "inbox --company Acme",
		"agent add --autonomy r\t--connector g\t": "agent add --autonomy read_only --connector gemini",
	} {
		// Ctrl-A goes to the start of the line, to print it instead of running it.
		s.types("agentco " + typed + "\x01printf '%s ' got: \x05end\n")
		s.shows("got: agentco " + want + " end ")
	}
	agents := exits(c, 0, "__complete", "agent", "show", "").Stdout
	require.Contains(t, agents, odd.ID+"\tBad $(touch ran)\n")
	require.NoFileExists(t, filepath.Join(c.Dir, "ran"))
}

func TestCompletionNeverStartsAnApp(t *testing.T) {
	t.Parallel()
	app, dir := harness.New(t), t.TempDir()
	for typed, want := range map[string]string{
		"task show ": ":4\n", "task list --company A": ":4\n", "task import ": ":0\n", "workspace add --path ": ":16\n",
		"task export --format ": "csv\njson\n:4\n", "goal edit x --status ac": "active\nachieved\n:4\n", "completion ": "bash\nzsh\nfish\npowershell\n:4\n",
	} {
		assert.Equal(t, want, app.Exec(dir, append([]string{"__complete"}, strings.Split(typed, " ")...)...).Stdout, typed)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		require.Contains(t, app.Exec(dir, "completion", shell).Stdout, "__complete")
	}
	require.Equal(t, 2, app.Exec(dir, "completion", "csh").Code)
	require.NoFileExists(t, filepath.Join(string(app.Home), sqlite.FileName))
}
