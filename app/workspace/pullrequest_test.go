//go:build unix

package workspace

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPullRequestIsOpenedOnceWithTheRealGH(t *testing.T) {
	const url = "http://github.localhost/acme/app/pull/7"
	var mu sync.Mutex
	var opened []map[string]any
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var request struct {
			Query     string
			Variables struct{ Input map[string]any }
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		switch {
		case strings.Contains(request.Query, "createPullRequest"):
			opened = append(opened, request.Variables.Input)
			fmt.Fprintf(w, `{"data":{"createPullRequest":{"pullRequest":{"id":"P","url":%q}}}}`, url)
		case strings.Contains(request.Query, "pullRequests("):
			nodes := strings.Repeat(fmt.Sprintf(`{"url":%q}`, url), len(opened))
			fmt.Fprintf(w, `{"data":{"repository":{"pullRequests":{"nodes":[%s]}}}}`, nodes)
		default:
			const repository = `{"id":"R","name":"app","owner":{"login":"acme"},"viewerPermission":"WRITE","defaultBranchRef":{"name":"main"}}`
			fmt.Fprintf(w, `{"data":{"%s":%s}}`, map[bool]string{true: "repo_000", false: "repository"}[strings.Contains(request.Query, "repo_000")], repository)
		}
	}))
	defer github.Close()
	f := newRepo(t, "file", "1")
	// gh speaks plain HTTP to this host, and reaches it through the proxy.
	f.g.Env = append(f.g.Env, "GH_HOST=github.localhost", "GH_TOKEN=dummy", "GH_ENTERPRISE_TOKEN=dummy", "GH_TELEMETRY=0",
		"HTTP_PROXY="+github.URL, "HTTPS_PROXY="+github.URL)
	require.True(t, f.g.HasGH(), "install gh")
	f.sh("git init -q --bare ../remote; git remote add origin http://github.localhost/acme/app.git; git config remote.origin.pushurl ../remote")
	k := f.task("one")
	state := f.userState()
	for _, content := range []string{"2", "3"} {
		k.work("file", content)
		k.w.Pushed = must(f.g.Push(t.Context(), k.w, k.save().Span, "All"))(t)
		require.Equal(t, url, must(f.g.PullRequest(t.Context(), k.w, "--web $(title)", "Thé body\n"))(t))
		require.Equal(t, content, f.at("../remote").sh("git show agentco/one:file"))
	}
	mu.Lock()
	defer mu.Unlock()
	require.Len(t, opened, 1)
	require.Subset(t, opened[0], map[string]any{"title": "--web $(title)", "body": "Thé body\n", "baseRefName": "main", "headRefName": "agentco/one"})
	require.Equal(t, state, f.userState())

	f.sh("git commit -q --amend -m Amended")
	must(f.g.Push(t.Context(), k.w, k.save().Span, "All"))(t)
	require.Equal(t, "All\nAmended", f.at("../remote").sh("git log --format=%s agentco/one"))
}
