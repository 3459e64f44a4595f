//go:build linux

package takeover_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/preview"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s shop) addServer() {
	s.T.Helper()
	s.Write("server.cjs", read("testdata", "server.cjs"))
	s.commit()
	s.configure(fields{"previewCommand": "node server.cjs"})
}

// previewIs waits until a task's preview has left all statuses before one, and expects that.
func (s shop) previewIs(task model.Task, want preview.Status) (state preview.Preview) {
	s.T.Helper()
	harness.Until(s.T, "the preview to be "+string(want), func() bool {
		state = harness.Get[preview.Preview](s, "/tasks/"+task.ID+"/preview")
		return state.Status == want || state.Status == preview.Ended
	})
	require.Equal(s.T, want, state.Status, "%s\n%s", state.Detail, state.Log)
	return state
}

// served is a preview that is ready, with its server's variables.
type served struct {
	shop
	url string
	env map[string]string
}

func (s shop) serve(task model.Task) served {
	s.T.Helper()
	harness.Post[preview.Preview](s, "/tasks/"+task.ID+"/preview", nil)
	p := served{shop: s, url: s.previewIs(task, preview.Ready).URL}
	require.NoError(s.T, json.Unmarshal([]byte(p.get("env")), &p.env))
	require.NotEmpty(s.T, harness.Processes(s.T, p.env["AGENTCO_RUN_ID"]))
	return p
}

func (p served) request(path string) *http.Request {
	request, err := http.NewRequest(http.MethodGet, p.url+path, nil)
	require.NoError(p.T, err)
	return request
}

func (p served) get(path string) string { return string(p.Send(p.request(path)).Body) }

func (p served) comesToServe(path, content string) {
	p.T.Helper()
	harness.Until(p.T, path+" to be "+content, func() bool { return p.get(path) == content })
}

func (p served) isGone() {
	p.T.Helper()
	assert.Empty(p.T, harness.Processes(p.T, p.env["AGENTCO_RUN_ID"]))
	harness.Until(p.T, "the copy to go", func() bool {
		left, _ := os.ReadDir(p.Home.Path("previews"))
		return len(left) == 0
	})
}

func TestPreviewFollowsALiveRunAndNothingOfItLands(t *testing.T) {
	forEachIsolation(t, func(t *testing.T, s shop) {
		const key = "a-key-that-must-not-be-shown"
		s.addServer()
		s.configure(fields{"setupCommand": "mkdir -p modules; pwd > modules/made-in"})
		harness.Patch[clis.View](s, "/connectors/process", fields{"env": fields{"SHOP_API_KEY": key}})
		task := s.working("echo first > page; rm README")
		harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"criteria": []fields{{"command": "true"}}})
		p := s.serve(task)
		assert.Equal(t, p.url+"\n", s.Exec(s.Dir, "task", "preview", task.Key).Stdout)
		assert.Equal(t, []string{"first\n", "none", "by the preview"}, []string{p.get("page"), p.get("README"), p.get("built")})
		assert.Contains(t, p.get("modules/made-in"), s.Home.Path("previews"))
		assert.Equal(t, "none", p.get("outside"+s.Home.Path("server.json")))
		assert.Equal(t, p.env["AGENTCO_PORT"], p.env["PORT"])
		assert.NotContains(t, p.env, "AGENTCO_TOKEN")
		harness.Until(t, "the log", func() bool {
			return strings.Contains(s.previewIs(task, preview.Ready).Log, "serving with [SHOP_API_KEY removed]")
		})

		write(t, *task.Folder, "new/page", "second")
		require.NoError(t, os.Remove(filepath.Join(*task.Folder, "page")))
		p.comesToServe("new/page", "second")
		p.comesToServe("page", "none")

		write(t, *task.Folder, "finish", "")
		s.atRest(task, model.TaskInReview)
		assert.Equal(t, []string{"README", "new/page"}, s.changedFiles(task))
		assert.Equal(t, "second", p.get("new/page"))
		s.accept(task)
		assert.Equal(t, "ACME-1 is done.", s.previewIs(task, preview.Ended).Detail)
		assert.Empty(t, s.Read("built"))
		p.isGone()
		harness.Until(t, "an event for each status", func() bool {
			events := harness.List[model.Event](s, s.Path("activity"))
			return len(slices.DeleteFunc(events, func(e model.Event) bool { return e.Type != "preview.updated" || *e.TaskID != task.ID })) == 3
		})
	})
}

func TestPreviewPassesWebSocketsAndKeepsOriginsApart(t *testing.T) {
	s := newShop(t, model.IsolationWorktree)
	s.addServer()
	task := s.working("mkdir modules; echo installed > modules/library")
	p := s.serve(task)
	assert.Equal(t, "installed\n", p.get("modules/library"), "without a set-up the agent's dependencies come along")

	upgrade := p.request("socket")
	upgrade.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Origin": {strings.TrimSuffix(p.url, "/")}}
	response, err := new(http.Transport).RoundTrip(upgrade)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusSwitchingProtocols, response.StatusCode)
	_, err = io.WriteString(response.Body.(io.Writer), "ping")
	require.NoError(t, err)
	echo := make([]byte, 4)
	_, err = io.ReadFull(response.Body, echo)
	require.NoError(t, err)
	assert.Equal(t, "ping", string(echo))

	fromPreview, fromSite, rebound := s.Request(http.MethodGet, "/companies", nil), p.request("README"), p.request("README")
	fromPreview.Header.Set("Origin", strings.TrimSuffix(p.url, "/"))
	fromSite.Header.Set("Origin", "https://site.example.test")
	rebound.Host = "site.example.test"
	for _, request := range []*http.Request{fromPreview, fromSite, rebound} {
		assert.Equal(t, http.StatusForbidden, s.Send(request).Status)
	}

	assert.Contains(t, s.Exec(s.Dir, "task", "preview", task.Key, "--stop").Stdout, "is off")
	s.previewIs(task, preview.Off)
	rest, _ := io.ReadAll(response.Body)
	assert.Empty(t, rest)
	p.isGone()
}

func TestPreviewEndsWithAllItsProcesses(t *testing.T) {
	t.Parallel()
	for _, autonomy := range []connectors.Autonomy{connectors.Sandboxed, connectors.Auto} {
		t.Run(string(autonomy), func(t *testing.T) {
			s := newShop(t, model.IsolationWorktree)
			s.addServer()
			task := s.atRest(s.Assign(s.Script("echo x > made", fields{"autonomy": autonomy})), model.TaskInReview)

			p := s.serve(task)
			harness.Patch[fields](s, "/settings", fields{"previewIdle": "200ms"})
			assert.Contains(t, s.previewIs(task, preview.Ended).Detail, "without a request")
			p.isGone()
			harness.Patch[fields](s, "/settings", fields{"previewIdle": "1h"})

			for _, end := range []func(){s.Kill, s.Terminate} {
				p = s.serve(task)
				end()
				s.Start()
				p.isGone()
				s.previewIs(task, preview.Off)
			}

			p = s.serve(task)
			harness.Post[fields](s, "/stop-all", nil)
			p.isGone()
			assert.Contains(t, s.previewIs(task, preview.Ended).Detail, "with everything else")

			p = s.serve(task)
			harness.Call[fields](s, http.MethodDelete, "/tasks/"+task.ID, nil)
			harness.Until(t, "the processes to end", func() bool { return len(harness.Processes(t, p.env["AGENTCO_RUN_ID"])) == 0 })
			p.isGone()
		})
	}
}

func TestPreviewOutsideASandboxEndsWhenASandboxedAgentGetsTheTask(t *testing.T) {
	s := newShop(t, model.IsolationWorktree)
	s.addServer()
	task := s.atRest(s.Assign(s.Script("echo x > made", fields{"autonomy": connectors.Auto})), model.TaskInReview)
	p := s.serve(task)
	harness.Patch[model.Agent](s, "/agents/"+*task.AssigneeAgentID, fields{"autonomy": connectors.Sandboxed})
	assert.Contains(t, s.previewIs(task, preview.Ended).Detail, "now run in a sandbox")
	p.isGone()
}

func TestPreviewSaysWhyItCannotStart(t *testing.T) {
	s := newShop(t, model.IsolationShared)
	plain := harness.TempDir(t)
	write(t, plain, "page", "outside git\n")
	s.configure(fields{"localPath": plain})
	agent := s.Script("true")
	inReview := func() model.Task {
		return s.atRest(s.Assign(agent, fields{"criteria": []fields{{"text": "It looks right."}}}), model.TaskInReview)
	}
	task := inReview()
	path := "/tasks/" + task.ID + "/preview"
	assert.Contains(t, s.previewIs(task, preview.Off).Detail, "has no preview command")
	assert.Contains(t, s.refused(http.MethodPost, path, nil), "has no preview command")
	writer := harness.Post[struct{ Token string }](s, "/tokens", fields{"name": "Writer", "scopes": []string{"write"}}).Token
	assert.Equal(t, http.StatusForbidden, s.As(writer).Do(http.MethodPatch, "/workspaces/"+s.Workspace.ID, fields{"previewCommand": "true"}).Status)

	require.Zero(t, s.Exec(s.Dir, "workspace", "edit", s.Workspace.ID, "--preview-command", "cat page; exit 3").Code)
	result := s.Exec(s.Dir, "task", "preview", task.Key)
	assert.Equal(t, 1, result.Code)
	assert.Regexp(t, `(?s)outside git.*ended with exit status 3`, result.Stderr)

	s.configure(fields{"previewCommand": "sleep 600"})
	for range preview.MaxLive {
		harness.Post[preview.Preview](s, "/tasks/"+inReview().ID+"/preview", nil)
	}
	assert.Contains(t, s.refused(http.MethodPost, path, nil), "ACME-2, ACME-3, ACME-4, ACME-5. Stop one first.")
	harness.Post[fields](s, "/stop-all", nil)

	s.configure(fields{"setupCommand": "exit 4"})
	harness.Post[preview.Preview](s, path, nil)
	assert.Contains(t, s.previewIs(task, preview.Ended).Detail, "The set-up failed with exit status 4")
}
