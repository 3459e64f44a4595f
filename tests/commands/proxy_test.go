//go:build unix

package commands_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// startProxy returns the address of a proxy that forwards nothing, and what gives the hosts that it was asked for.
func startProxy(t *testing.T) (address string, asked func() []string) {
	var mu sync.Mutex
	var hosts []string
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		hosts = append(hosts, r.Host)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return hosts
	}
}

// callsOut calls the app in each way that an agent can, and then two other hosts.
// Should curl go to those directly, --resolve keeps it on the test's own server.
const callsOut = `set -e
curl -fsS -H "Authorization: Bearer $AGENTCO_TOKEN" "$AGENTCO_URL/api/v1/tasks/$AGENTCO_TASK_ID" >by-curl
agentco task list >by-command
{
	echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}'
	echo '{"jsonrpc":"2.0","method":"notifications/initialized"}'
	echo '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_tasks","arguments":{}}}'
	until grep -qs '"id":2' by-mcp; do sleep 0.02; done
} | agentco mcp >by-mcp
for host in outside.test exempt.test; do
	curl -fsS --resolve "$host:$port:127.0.0.1" "http://$host:$port/" >"$host"
done`

func TestAgentReachesTheAppDirectlyAndAllElseThroughTheProxy(t *testing.T) {
	curl, err := exec.LookPath("curl")
	require.NoError(t, err, "run build/install-packages.sh test")
	// PROXY stands for the proxy's address.
	for name, c := range map[string]struct{ app, connector, agent string }{
		"lower case":            {app: "http_proxy=PROXY no_proxy=exempt.test"},
		"upper case":            {app: "ALL_PROXY=PROXY HTTP_PROXY=PROXY NO_PROXY=exempt.test"},
		"bound proxy":           {app: "NO_PROXY=exempt.test", connector: "http_proxy=PROXY"},
		"bound exceptions":      {app: "all_proxy=PROXY", connector: "no_proxy=exempt.test"},
		"agent's own exception": {connector: "http_proxy=PROXY", agent: "NO_PROXY=exempt.test"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy, asked := startProxy(t)
			entries := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, "=PROXY", "="+proxy)) }
			direct := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "direct") }))
			defer direct.Close()
			port := strings.TrimPrefix(direct.URL, "http://127.0.0.1:")
			bin := harness.TempDir(t)
			require.NoError(t, os.Symlink(curl, filepath.Join(bin, "curl")))
			require.NoError(t, os.Symlink(harness.Binary, filepath.Join(bin, "agentco")))

			company := harness.Start(t, append(entries(c.app), harness.Path(bin), "port="+port)...).NewCompany()
			s, agent := shell{company.App, company.Dir}, company.Script(callsOut)
			for _, entry := range entries(c.connector) {
				s.ok("connector", "edit", "process", "--env", entry)
			}
			if variable, value, bound := strings.Cut(c.agent, "="); bound {
				harness.Post[fields](s, "/secrets", fields{"name": "exceptions", "value": value})
				s.ok("secret", "bind", "exceptions", "--agent", agent.Name, "--as", variable)
			}
			company.Settled(company.Assign(agent).ID, model.TaskDone)

			assert.Equal(t, []string{"outside.test:" + port}, asked())
			assert.Equal(t, "direct", company.Read("exempt.test"))
			for _, file := range []string{"by-curl", "by-command", "by-mcp"} {
				assert.Contains(t, company.Read(file), "Do the work", file)
			}
		})
	}
}
