//go:build unix

package rest_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/a2a"
	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

const (
	publicHost = "agents.test"
	publicURL  = "https://" + publicHost
	// These are what Caddy sends the app as the Host.
	keptHost      = "{http.request.hostport}"
	rewrittenHost = "{http.reverse_proxy.upstream.hostport}"
)

// behindCaddy starts Caddy with a certificate of its own in front of the app, and returns a client of publicURL with no token.
func behindCaddy(t *testing.T, c *harness.Company, hostHeader string) harness.Client {
	// The path of a socket must be short.
	folder, err := os.MkdirTemp("", "caddy")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	certify := exec.Command("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1",
		"-subj", "/CN="+publicHost, "-addext", "subjectAltName=DNS:"+publicHost, "-keyout", "key.pem", "-out", "certificate.pem")
	certify.Dir = folder
	output, err := certify.CombinedOutput()
	require.NoError(t, err, "%s", output)
	certificate, err := os.ReadFile(filepath.Join(folder, "certificate.pem"))
	require.NoError(t, err)
	trusted := x509.NewCertPool()
	require.True(t, trusted.AppendCertsFromPEM(certificate))

	caddy := exec.CommandContext(t.Context(), "caddy", "run", "--config", "testdata/Caddyfile")
	caddy.Env = []string{"HOME=" + folder, "FOLDER=" + folder, "APP_URL=" + c.URL, "HOST_HEADER=" + hostHeader}
	caddy.Stderr = t.Output()
	require.NoError(t, caddy.Start())
	t.Cleanup(func() { _ = caddy.Wait() })
	dial := func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(folder, "socket"))
	}
	harness.Until(t, "Caddy to listen", func() bool {
		_, alive := proctree.Identify(caddy.Process.Pid)
		require.True(t, alive, "Caddy exited")
		connection, err := dial(t.Context(), "", "")
		return err == nil && connection.Close() == nil
	})
	transport := &http.Transport{DialContext: dial, TLSClientConfig: &tls.Config{RootCAs: trusted}, ForceAttemptHTTP2: true}
	t.Cleanup(transport.CloseIdleConnections)
	return harness.Client{T: t, URL: publicURL, Transport: transport}
}

func sendFrom(c harness.Client, origin, host string) harness.Response {
	request := c.Request(http.MethodGet, "/companies", nil)
	request.Header.Set("Origin", origin)
	request.Host = host
	return c.Send(request)
}

func TestPhoneIsPairedOnceFollowsARunAndIsRevokedThroughAProxy(t *testing.T) {
	t.Parallel()
	for name, hostHeader := range map[string]string{"that keeps the Host": keptHost, "that rewrites the Host": rewrittenHost} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			outside := behindCaddy(t, c, hostHeader)
			requireProblem(t, sendFrom(outside.As(c.Token), publicURL, publicHost), http.StatusForbidden, model.Forbidden, "publicUrl")
			requireProblem(t, c.Do(http.MethodPost, "/pairings", nil), http.StatusConflict, model.Conflict, "--public-url")

			require.Zero(t, c.Exec(c.Dir, "settings", "edit", "--public-url", "HTTPS://Agents.test:443/").Code)
			requireProblem(t, sendFrom(outside, publicURL, publicHost), http.StatusUnauthorized, model.Unauthorized, "A token is required")
			printed := c.Exec(c.Dir, "phone", "pair", "Pixel").Stdout
			require.Contains(t, printed, "█▀▀▀▀▀█")
			require.Contains(t, printed, "Link: "+publicURL+"/#pair=")
			_, code, _ := strings.Cut(strings.TrimSpace(printed), "Code: ")

			requireProblem(t, outside.As(code).Do(http.MethodGet, "/companies", nil), http.StatusUnauthorized, model.Unauthorized, "")
			issued := harness.Post[api.IssuedToken](outside.As(strings.ToLower(code)), "/browser-sessions", nil)
			requireProblem(t, outside.As(code).Do(http.MethodPost, "/browser-sessions", nil), http.StatusUnauthorized, model.Unauthorized, "has been used")
			phone := outside.As(issued.Secret)
			require.Equal(t, http.StatusOK, sendFrom(phone, publicURL, publicHost).Status)
			requireProblem(t, phone.Do(http.MethodGet, "/settings", nil), http.StatusForbidden, model.Forbidden, "phone")
			for _, origin := range []string{"http://" + publicHost, publicURL + ":8443", publicURL + ".other.test", "https://other.test", "null"} {
				requireProblem(t, sendFrom(phone, origin, publicHost), http.StatusForbidden, model.Forbidden, "Origin")
			}

			// The agent waits for the test, so its line can only arrive unbuffered.
			agent := c.Script(`echo first; until [ -e go ]; do sleep 0.02; done; echo second; sleep 600`, fields{"published": true})
			run := c.Said(c.Assign(agent).ID, "first")
			events, transcript := open(phone, "/events", nil), open(phone, "/runs/"+run.ID+"/events", nil)
			events.until("ready")
			transcript.until("text")
			c.Write("go", "")
			lines := transcript.until("text")
			require.Equal(t, "second", lines[len(lines)-1].Text)

			card := outside.Request(http.MethodGet, "", nil)
			card.URL.Path = a2a.Prefix + agent.ID + a2a.CardPath
			assert.Contains(t, string(outside.Send(card).Body), `"`+publicURL+a2a.Prefix+agent.ID)

			require.Contains(t, c.Exec(c.Dir, "phone", "list").Stdout, "Pixel")
			require.Zero(t, c.Exec(c.Dir, "phone", "revoke", "Pixel").Code)
			events.until("")
			transcript.until("")
			requireProblem(t, phone.Do(http.MethodGet, "/companies", nil), http.StatusUnauthorized, model.Unauthorized, "revoked")
		})
	}
}

func TestOnlyThePublicAddressOfTheMomentIsAdmitted(t *testing.T) {
	c := start(t)
	harness.Patch[any](c, "/settings", fields{"publicUrl": publicURL})
	outside := behindCaddy(t, c, keptHost).As(c.Token)
	for _, host := range []string{"other.test", publicHost + ":8443", publicHost + ".other.test", "sub." + publicHost} {
		requireProblem(t, sendFrom(outside, publicURL, host), http.StatusForbidden, model.Forbidden, "Host")
	}
	requireProblem(t, sendFrom(outside, "wails://wails", publicHost), http.StatusForbidden, model.Forbidden, "Origin")
	assert.Equal(t, http.StatusOK, sendFrom(outside, publicURL, "Agents.Test:443").Status)

	routine := harness.Post[model.Routine](c, c.Path("routines"), fields{"title": "On call"})
	assert.Contains(t, harness.Post[api.RoutineWebhook](c, "/routines/"+routine.ID+"/token", nil).URL, publicURL+"/api/")
	assert.Contains(t, c.Exec(c.Dir, "open").Stdout, c.URL+"/#link=")
	assert.Contains(t, c.Exec(c.Dir, "open", "--public").Stdout, publicURL+"/#link=")

	events := open(outside, "/events", nil)
	events.until("ready")
	harness.Patch[any](c, "/settings", fields{"publicUrl": ""})
	assert.Empty(t, events.until(""))
	requireProblem(t, outside.Do(http.MethodGet, "/companies", nil), http.StatusForbidden, model.Forbidden, "Host")
}

func TestIdleStreamIsKeptAliveThroughAProxy(t *testing.T) {
	c := start(t, "AGENTCO_PUBLIC_URL="+publicURL)
	events := open(pair(c, behindCaddy(t, c, keptHost)), "/events", nil)
	for line := ""; line != ": alive\n"; {
		var err error
		line, err = events.lines.ReadString('\n')
		require.NoError(t, err)
	}
	c.Script("true")
	events.until("agent.created")
}
