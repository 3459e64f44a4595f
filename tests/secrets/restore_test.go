//go:build unix

package secrets_test

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func issue(c *harness.Company, name string) api.IssuedToken {
	return harness.Post[api.IssuedToken](c, "/tokens", fields{"name": name, "scopes": []string{"read"}})
}

func reads(c *harness.Company, token api.IssuedToken) bool {
	return c.As(token.Secret).Do(http.MethodGet, "/companies", nil).Status == http.StatusOK
}

func newRoutine(c *harness.Company) (path string) {
	return "/routines/" + harness.Post[model.Routine](c, c.Path("routines"), fields{"title": "On a call"}).ID
}

func newRoutineToken(c *harness.Company, path string) string {
	return harness.Post[struct{ Token string }](c, path+"/token", nil).Token
}

func fires(c *harness.Company, path, token string) bool {
	return c.As(token).Do(http.MethodPost, path+"/webhook", nil).Status < http.StatusMultipleChoices
}

// restore puts a backup in place while the app is closed, and returns what the command said.
func restore(c *harness.Company, backup model.Backup) string {
	restored := c.Exec(c.Dir, "restore", backup.Path)
	require.Zero(c.T, restored.Code, restored.Stderr)
	c.Start()
	return restored.Stdout
}

func TestRestoreBringsNothingBackThatWasRevoked(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	kept, revoked := issue(c, "Kept"), issue(c, "Revoked")
	rotated, closed := newRoutine(c), newRoutine(c)
	oldToken, closedToken := newRoutineToken(c, rotated), newRoutineToken(c, closed)
	require.True(t, fires(c, rotated, oldToken))
	ada := c.Script("true", fields{"published": true})
	for _, name := range []string{"KEPT", "UNBOUND"} {
		secret(c, 0, marker+name, "set", name)
		secret(c, 0, "", "bind", name, "--agent", "Ada")
		secret(c, 0, "", "bind", name, "--connector", "process")
	}
	rules := "INSERT INTO tool_rules (id, company_id, agent_id, tool, target, created_at, updated_at) " +
		"SELECT column1, company_id, id, 'shell', column1, created_at, updated_at FROM agents, (VALUES ('kept'), ('removed'))"
	require.NoError(t, exec.Command("sqlite3", "-cmd", ".timeout 60000", c.Home.Path(sqlite.FileName), rules).Run())
	backup := harness.Post[model.Backup](c, "/backups", nil)

	for _, path := range []string{"/tokens/" + revoked.ID, closed + "/token", "/agents/" + ada.ID + "/tool-rules/removed"} {
		harness.Call[any](c, http.MethodDelete, path, nil)
	}
	later, newToken := issue(c, "Later"), newRoutineToken(c, rotated)
	harness.Patch[model.Agent](c, "/agents/"+ada.ID, fields{"published": false, "name": "Renamed"})
	secret(c, 0, "", "unbind", "UNBOUND", "--agent", "Renamed")
	secret(c, 0, "", "unbind", "UNBOUND", "--connector", "process")
	// Killed, so that the revocations are only in the write-ahead log.
	c.Kill()
	assert.NotContains(t, restore(c, backup), "revoked")

	assert.Equal(t, []bool{true, false, true}, []bool{reads(c, kept), reads(c, revoked), reads(c, later)})
	assert.Equal(t, []bool{false, true, false}, []bool{fires(c, rotated, oldToken), fires(c, rotated, newToken), fires(c, closed, closedToken)})
	ada = harness.Get[model.Agent](c, "/agents/"+ada.ID)
	assert.Equal(t, "Ada", ada.Name, "the records did go back")
	assert.False(t, ada.Published)
	left := harness.List[model.ToolRule](c, "/agents/"+ada.ID+"/tool-rules")
	require.Len(t, left, 1)
	assert.Equal(t, "kept", left[0].Target)
	secrets := harness.List[clis.Secret](c, "/secrets")
	assert.Len(t, secrets[0].Bindings, 2)
	assert.Empty(t, secrets[1].Bindings)
}

func TestRestoreOverAnUnreadableDatabaseRevokesEveryToken(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	token, routine := issue(c, "Reader"), newRoutine(c)
	routineToken := newRoutineToken(c, routine)
	backup := harness.Post[model.Backup](c, "/backups", nil)
	c.Terminate()
	require.NoError(t, os.RemoveAll(c.Home.Path(sqlite.FileName+"-wal")))
	require.NoError(t, os.WriteFile(c.Home.Path(sqlite.FileName), []byte("This is no database any more."), 0o600))

	assert.Contains(t, restore(c, backup), "2 tokens, now revoked")
	assert.False(t, reads(c, token))
	assert.False(t, fires(c, routine, routineToken))
	assert.Len(t, harness.List[model.Company](c, "/companies"), 1)
}
