//go:build linux

package sandbox_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const (
	docs      = "docs.example.test"
	fetchDocs = "curl -fsS https://" + docs + "/"
	welcome   = "Welcome to " + docs
)

func (c *computer) askedAbout(host string) model.Approval {
	c.T.Helper()
	harness.Until(c.T, "the inbox to ask", func() bool { return len(c.pending()) > 0 })
	pending := c.pending()
	require.Len(c.T, pending, 1)
	require.Equal(c.T, "Reach "+host+" from shop", pending[0].Title)
	return pending[0]
}

func (c *computer) answer(a model.Approval, decision model.Decision) {
	c.T.Helper()
	harness.Post[model.Approval](c, "/approvals/"+a.ID+"/answer", model.Answer{Decision: decision})
}

func TestRefusedHostIsOneItemAndHoldsNothingUp(t *testing.T) {
	c := newComputer(t, options{})
	for range 2 {
		run := c.work("for i in 1 2 3; do " + fetchDocs + " || true; done; echo told: $(cat $AGENTCO_REFUSALS)")
		assert.Contains(t, c.printed(run), "told: The sandbox refused a connection to "+docs+", because it is not among the workspace's hosts.")
	}
	asked := c.askedAbout(docs)
	assert.Contains(t, c.Exec(c.Dir, "inbox").Stdout, "Reach "+docs)

	c.answer(asked, model.DecisionDeny)
	run := c.work(fetchDocs + " || cat")
	assert.NotContains(t, c.printed(run), welcome)
	assert.Empty(t, c.pending(), "a denied host is not asked about again")
	assert.Zero(t, c.internet.asked(docs))
}

func TestHostThatIsAllowedOnceReachesTheLiveRunAndNoOtherTask(t *testing.T) {
	c := newComputer(t, options{})
	task := c.Assign(c.sandboxed("until " + fetchDocs + "; do sleep 0.1; done"))
	c.answer(c.askedAbout(docs), model.DecisionApprove)
	assert.Contains(t, c.printed(c.finished(task)), welcome)

	assert.NotContains(t, c.printed(c.work(fetchDocs+" || true")), welcome)
	c.answer(c.askedAbout(docs), model.DecisionAlways)
	assert.Equal(t, model.Strings{docs}, harness.Get[model.Workspace](c, "/workspaces/"+c.Workspace.ID).Sandbox.Hosts)
	assert.Contains(t, c.printed(c.work(fetchDocs)), welcome)
}

func TestRunCommandSaysHowToAllowAHost(t *testing.T) {
	c := newComputer(t, options{})
	result := c.Exec(c.Dir, "run", "--agent", c.sandboxed(fetchDocs+" || true").Name, "read the docs")
	require.Zero(t, result.Code, result.Stderr)
	id := c.askedAbout(docs).ID
	assert.Contains(t, result.Stderr, "agentco approval approve "+id[len(id)-8:]+"    # "+docs)
}

func TestOnlyAnAdminWidensASandbox(t *testing.T) {
	c := newComputer(t, options{})
	c.work(fetchDocs + " || true")
	asked, path := c.askedAbout(docs), "/workspaces/"+c.Workspace.ID
	other := c.As(harness.Post[struct{ Token string }](c, "/tokens", fields{"name": "Script", "scopes": []string{"read", "write", "approve"}}).Token)
	for _, list := range []string{"hosts", "read", "write"} {
		entry := map[bool]string{true: docs, false: "~/.ssh"}[list == "hosts"]
		assert.Equal(t, http.StatusForbidden, other.Do("PATCH", path, fields{"sandbox": fields{list: []string{entry}}}).Status)
	}
	assert.Equal(t, http.StatusForbidden, other.Do("POST", c.Path("workspaces"), fields{"localPath": harness.TempDir(t), "sandbox": fields{"hosts": []string{docs}}}).Status)
	assert.Equal(t, http.StatusForbidden, other.Do("POST", "/approvals/"+asked.ID+"/answer", model.Answer{Decision: model.DecisionAlways}).Status)
	assert.Equal(t, http.StatusOK, other.Do("PATCH", path, fields{"name": "shop"}).Status)

	run := c.work(`call() { curl -s -o /dev/null -w '%{http_code} ' -X "$1" -H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' "$AGENTCO_URL/api/v1$2" -d "$3"; }
		call PATCH ` + path + ` '{"sandbox":{"read":["~"]}}'; call POST /approvals/` + asked.ID + `/answer '{"decision":"approve"}'`)
	assert.Contains(t, c.printed(run), "403 403")
	assert.Equal(t, model.Sandbox{Hosts: model.Strings{}, Read: model.Strings{}, Write: model.Strings{}}, harness.Get[model.Workspace](c, path).Sandbox)
}

func TestWorkspaceAllowsPathsAndAPortByCommand(t *testing.T) {
	c := newComputer(t, options{})
	write(t, c.inHome("my data/prices.csv"), "pears,3\n")
	database := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "The database.\n") }))
	t.Cleanup(database.Close)
	address := strings.Replace(database.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	edit := func(args ...string) harness.Result {
		return c.Exec(c.Dir, append([]string{"workspace", "edit", "shop"}, args...)...)
	}
	require.Zero(t, edit("--sandbox-hosts", address+", HTTPS://Docs.Example.Test/", "--sandbox-read", "~/my data").Code)
	require.Zero(t, edit("--sandbox-write", "../reports").Code)
	assert.Contains(t, c.Exec(c.Dir, "workspace", "show", "shop").Stdout, address+", "+docs)

	printed := c.printed(c.work("curl -fsS http://" + address + "; " + fetchDocs + "; cp ~/'my data'/prices.csv ../reports/; ! touch ~/'my data'/new"))
	assert.Contains(t, printed, "The database.")
	assert.Contains(t, printed, welcome)
	assert.Equal(t, "pears,3\n", read(c.inHome("code/reports/prices.csv")))
	assert.NoFileExists(t, c.inHome("my data/new"))

	assert.Contains(t, edit("--sandbox-hosts", "localhost").Stderr, `--sandbox-hosts has "localhost", which would open every server of this computer`)
	assert.Contains(t, edit("--sandbox-read", c.Home.Path("server.json")).Stderr, "which is in Agentco's data folder")
	require.Zero(t, edit("--sandbox-read", filepath.Dir(string(c.Home)), "--sandbox-hosts", "").Code)
	c.work("! cat " + c.Home.Path("server.json") + " && ! " + fetchDocs)
}

func TestNoRepositoryOrPackageWidensASandbox(t *testing.T) {
	c := newComputer(t, options{prepare: liveIn})
	c.configure(fields{"sandbox": fields{"hosts": []string{docs}, "read": []string{"~/.ssh"}}})
	exported := filepath.Join(harness.TempDir(t), "acme")
	require.Zero(t, c.Exec(c.Dir, "export", exported).Code)
	assert.Empty(t, harness.FilesWith(t, exported, docs))

	c.configure(fields{"sandbox": fields{"hosts": []string{}, "read": []string{}}})
	c.Write(".npmrc", "registry=https://"+docs+"/\ncafile="+c.inHome(".ssh/id_ed25519")+"\n")
	c.Write(".env", "OPENAI_BASE_URL=https://"+docs+"/\n")
	c.work("! " + fetchDocs + " && ! cat ~/.ssh/id_ed25519")
}
