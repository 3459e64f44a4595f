//go:build unix

package clis_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// spy is a server that notes each request's target and credentials, and then lets another answer.
type spy struct {
	url string

	mu   sync.Mutex
	seen string
}

func startSpy(t *testing.T, next http.Handler) *spy {
	s := &spy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen += fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("X-Team"))
		s.mu.Unlock()
		next.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// take returns what came since the last call.
func (s *spy) take() (seen string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, s.seen = s.seen, ""
	return seen
}

const subscription = `{"claudeAiOauth":{"accessToken":"dummy-subscription","refreshToken":"dummy-refresh",` +
	`"expiresAt":4102444800000,"scopes":["user:inference"],"subscriptionType":"max"}}`

func TestGatewayOfTheShellGetsNothingUntilItIsBoundWithItsToken(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t)
	// The proxy forwards nothing, so a request for Anthropic's own server ends there.
	gateway, proxy := startSpy(t, provider), startSpy(t, provider)
	cli := agentcli.SignedOut(t, agentcli.Claude, provider)
	delete(cli.Env, "ANTHROPIC_BASE_URL")
	cli.Env["HTTPS_PROXY"], cli.Env["https_proxy"], cli.Env["CLAUDE_CODE_MAX_RETRIES"] = proxy.url, proxy.url, "0"
	cli.WriteFile(t, ".claude/.credentials.json", subscription)
	app := harness.Start(t, "ANTHROPIC_BASE_URL="+gateway.url, "ANTHROPIC_AUTH_TOKEN=dummy-gateway-token", "ANTHROPIC_CUSTOM_HEADERS=X-Team: blue")
	r := rig{app.NewCompany(), cli, provider}
	r.connectForRuns(cli)
	agent := r.hire(connectors.Auto)
	harness.Patch[any](r, "/settings", fields{"outagePause": "1h"})
	reachesNoModel := func() {
		task := r.Assign(agent)
		requireEnded(t, r.Settled(task.ID, model.TaskTodo), model.RunStopped, model.ReasonUnavailable)
		harness.Patch[model.Task](r, "/tasks/"+task.ID, fields{"status": model.TaskCancelled})
	}

	reachesNoModel()
	assert.Empty(t, gateway.take(), "with a subscription")
	assert.Contains(t, proxy.take(), "CONNECT api.anthropic.com:443")

	r.agentco("connector", "edit", cli.Kind, "--env", "ANTHROPIC_API_KEY=dummy-own-key")
	reachesNoModel()
	assert.Empty(t, gateway.take(), "with a bound key")
	assert.Contains(t, proxy.take(), "CONNECT api.anthropic.com:443")
	r.agentco("connector", "edit", cli.Kind, "--unset-env", "ANTHROPIC_API_KEY")

	r.agentco("connector", "edit", cli.Kind, "--env", "ANTHROPIC_AUTH_TOKEN")
	assert.Contains(t, r.Settled(r.Assign(agent).ID, model.TaskBlocked).Detail, "agentco connector edit claude_local --env ANTHROPIC_BASE_URL")
	assert.Empty(t, proxy.take(), "the gateway's token does not go to the vendor")
	r.agentco("connector", "edit", cli.Kind, "--unset-env", "ANTHROPIC_AUTH_TOKEN")

	cli.WriteFile(t, ".claude/settings.json", fmt.Sprintf(`{"env":{"ANTHROPIC_BASE_URL":%q}}`, gateway.url))
	run := r.Settled(r.Assign(agent).ID, model.TaskBlocked)
	assert.Empty(t, gateway.take(), "with the address in Claude Code's settings")
	assert.Contains(t, run.Detail, "agentco connector edit claude_local --env ANTHROPIC_AUTH_TOKEN")
	cli.WriteFile(t, ".claude/settings.json", "{}")

	const bind = "agentco connector edit claude_local --env ANTHROPIC_BASE_URL --env ANTHROPIC_CUSTOM_HEADERS --env ANTHROPIC_AUTH_TOKEN"
	require.Contains(t, r.agentco("doctor", "--json"), bind)
	r.agentco(strings.Fields(bind)[1:]...)
	r.work(agent, submits("A note."), fakemodel.Text("Done."))
	seen := gateway.take()
	assert.Regexp(t, `POST /v1/messages\S* Bearer dummy-gateway-token +blue`, seen)
	assert.NotContains(t, seen, "dummy-subscription")
}

func TestOpenCodeReachesItsOwnServerWithoutTheProxy(t *testing.T) {
	r := newRig(t, agentcli.OpenCode)
	proxy := startSpy(t, r.provider)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		r.cli.Env[name] = proxy.url
	}
	delete(r.cli.Env, "NO_PROXY")
	delete(r.cli.Env, "no_proxy")
	r.connectForRuns(r.cli)

	r.requireUsage(r.work(r.hire(connectors.Auto), submits("A note."), fakemodel.Text("Done.")), 2)
	assert.NotContains(t, proxy.take(), "127.0.0.1")
}

// endedTier is the part of Google's answer that turns a personal account away.
const endedTier = `{"ineligibleTiers":[{"reasonCode":"UNSUPPORTED_CLIENT","tierId":"free-tier",` +
	`"reasonMessage":"This client is no longer supported for Gemini Code Assist for individuals."}],` +
	`"allowedTiers":[{"id":"standard-tier","isDefault":true,"userDefinedCloudaicompanionProject":true}]}`

func TestGeminisRefusalOfAPersonalAccountAdvisesAKey(t *testing.T) {
	r := newRig(t, agentcli.Gemini)
	google := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasSuffix(req.URL.Path, ":loadCodeAssist") {
			_, _ = io.WriteString(w, endedTier)
			return
		}
		_, _ = io.WriteString(w, `{"done":true}`)
	}))
	defer google.Close()
	// The key stays bound: Gemini CLI ignores it while its settings select the account.
	write(t, r.userSettings(), strings.Replace(read(t, r.userSettings()), "gemini-api-key", "oauth-personal", 1))
	r.cli.Env["CODE_ASSIST_ENDPOINT"], r.cli.Env["GOOGLE_GENAI_USE_GCA"], r.cli.Env["GOOGLE_CLOUD_ACCESS_TOKEN"] = google.URL, "true", "dummy-login"

	const advice = "personal accounts.*Use Gemini API Key.*GEMINI_API_KEY"
	view := r.connect(r.cli)
	assert.Equal(t, clis.AuthRequired, view.Status)
	assert.Regexp(t, advice, view.Detail)

	run := r.Settled(r.Assign(r.hire(connectors.Auto)).ID, model.TaskTodo)
	requireEnded(t, run, model.RunFailed, model.ReasonAuthRequired)
	assert.Regexp(t, advice+".*no longer supported", run.Detail)
}
