//go:build unix

// Package secrets_test follows secrets through the built binary.
package secrets_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// marker is in every value of these tests.
const marker = "hunter2"

// secret runs "agentco secret" with some input, expects an exit status, and returns all that it printed.
func secret(c *harness.Company, code int, input string, args ...string) string {
	c.T.Helper()
	cmd := c.Command(c.Dir, append([]string{"secret"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.CombinedOutput()
	require.Equal(c.T, code, cmd.ProcessState.ExitCode(), "%s", out)
	require.NotContains(c.T, string(out), marker)
	return string(out)
}

// holders names the files of the data folder that have a value in them.
func holders(c *harness.Company) (names []string) {
	require.NotContains(c.T, c.Log(), marker)
	require.NoError(c.T, filepath.WalkDir(string(c.Home), func(path string, _ fs.DirEntry, _ error) error {
		// Git's indexes list the workspace's files, and an agent here names one after its secret.
		if path == c.Home.Path("indexes") {
			return fs.SkipDir
		}
		if text, _ := os.ReadFile(path); strings.Contains(string(text), marker) {
			names = append(names, filepath.Base(path))
		}
		return nil
	}))
	return names
}

func TestBoundSecretReachesItsAgentAndNoRecord(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	harness.Git(t, c.Dir, "init", "-q")
	harness.Git(t, c.Dir, "commit", "-q", "--allow-empty", "-m", "Begin")
	ada := c.Script(`[ -e seen ] && exit
		printf %s "$KEY,$SHARED" > seen; printf %s "$AGENTCO_TOKEN" > token; touch "file-$KEY"
		printf hun; sleep 0.1; echo ter2-of-ada; echo "$SHARED" >&2; echo ready
		until [ -e go ]; do sleep 0.05; done; echo "$KEY"; exit 1`)
	require.Contains(t, secret(c, 0, marker+"-of-ada\n", "set", "KEY"), "Warning: Secrets are kept unencrypted in")
	secret(c, 0, marker+"-of-all", "set", "team-key")
	secret(c, 2, "", "set", "KEY", marker)
	secret(c, 2, "", "set", "KEY="+marker)
	secret(c, 1, "", "set", "EMPTY")
	secret(c, 1, "", "bind", "team-key", "--agent", "Ada")
	secret(c, 1, "", "bind", "KEY", "--agent", "Ada", "--as", "AGENTCO_TOKEN")
	secret(c, 0, "", "bind", "KEY", "--agent", "Ada")
	secret(c, 0, "", "bind", "team-key", "--connector", "process", "--as", "KEY")
	secret(c, 0, "", "bind", "team-key", "--connector", "process", "--as", "SHARED")
	require.Regexp(t, `KEY +file .* Ada as KEY`, secret(c, 0, "", "list"))
	require.Contains(t, secret(c, 1, "", "remove", "KEY"), "still given to Ada")

	task := c.Assign(ada, fields{"criteria": []fields{{"command": `cat seen; echo; echo "${KEY-unset}"`}}})
	run := c.Said(task.ID, "ready")
	require.Equal(t, marker+"-of-ada,"+marker+"-of-all", c.Read("seen"), "the agent's binding wins")
	require.Equal(t, "[KEY removed]", c.Texts(run.ID)[0])
	secret(c, 0, marker+"-replaced", "set", "key")
	agent := c.As(c.Read("token"))
	comment := harness.Post[model.Comment](agent, "/tasks/"+task.ID+"/comments", fields{"body": c.Read("seen")})
	require.Equal(t, "[KEY removed],[team-key removed]", comment.Body, "also the value that was replaced")
	escaped := json.RawMessage(`{"title": "Notes", "body": "hunter2\u002dof-ada"}`)
	require.Equal(t, "[KEY removed]", harness.Post[model.Document](agent, c.Path("documents"), escaped).Body, "however its JSON is escaped")
	require.Equal(t, "[KEY removed]", harness.Post[model.Message](agent, c.Path("messages"), fields{"to": "user", "body": marker + "-of-ada"}).Body)
	writer := c.As(harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "w", "scopes": []string{"write"}}).Secret)
	for _, refused := range []harness.Response{
		agent.Do(http.MethodGet, "/secrets", nil), writer.Do(http.MethodPatch, "/secrets/KEY", fields{"value": "x"}),
		writer.Do(http.MethodPatch, "/agents/"+ada.ID+"/secrets", fields{}), writer.Do(http.MethodDelete, "/secrets/KEY", nil),
	} {
		require.Equal(t, http.StatusForbidden, refused.Status)
	}
	require.Equal(t, []string{"secrets.json"}, holders(c))
	c.Write("go", "")
	c.Settled(task.ID, model.TaskBlocked)
	require.Contains(t, string(c.Do(http.MethodGet, "/runs/"+run.ID+"/handoff", nil).Body), "file-[KEY removed]")

	secret(c, 0, "", "unbind", "team-key", "--connector", "process")
	harness.Post[any](c, "/tasks/"+task.ID+"/resume", nil)
	harness.Until(t, "the criterion's command", func() bool { last := c.Runs(task.ID)[0]; return last.AgentID == nil && !last.Live() })
	command := c.Runs(task.ID)[0].ID
	require.Equal(t, []string{"[KEY removed],[team-key removed]", "unset"}, c.Texts(command))
	for _, path := range []string{
		"/secrets", "/connectors", "/doctor", "/agents/" + ada.ID, "/tasks/" + task.ID, "/tasks/" + task.ID + "/runs",
		"/runs/" + run.ID + "/history", "/runs/" + run.ID + "/handoff", c.Path("activity"),
	} {
		response := c.Do(http.MethodGet, path, nil)
		require.Equal(t, http.StatusOK, response.Status, path)
		require.NotContains(t, string(response.Body), marker, path)
	}
	secret(c, 0, "", "unbind", "KEY", "--agent", "Ada")
	secret(c, 0, "", "remove", "KEY")
	secret(c, 0, "", "remove", "team-key")
	require.Empty(t, holders(c))
}
