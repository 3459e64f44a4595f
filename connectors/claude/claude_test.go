package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

// newRequest returns a request in an empty repository, for a person without settings.
func newRequest(t *testing.T, autonomy connectors.Autonomy) connectors.Request {
	home := t.TempDir()
	req := connectors.Request{
		Program: connectors.Program{Path: "claude", Env: []string{"HOME=" + home, "USERPROFILE=" + home}},
		Dir:     t.TempDir(), ScratchDir: t.TempDir(), Autonomy: autonomy, Prompt: "Fix it.",
	}
	write(t, req.Dir, ".git/HEAD", "")
	return req
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// flagOf returns the value of a flag on a request's command line, or "".
func flagOf(t *testing.T, req connectors.Request, flag string) string {
	conversation, err := Connector{}.Prepare(req)
	require.NoError(t, err)
	for _, arg := range conversation.Command().Args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return value
		}
	}
	return ""
}

func TestReadOnlyAgentHasOnlyToolsThatReadAndLoadsNoSkill(t *testing.T) {
	req := newRequest(t, connectors.ReadOnly)
	req.InputsDir, req.Skills = t.TempDir(), []string{"tidy"}
	assert.Equal(t, "Read,Glob,Grep", flagOf(t, req, "--tools"))
	assert.Empty(t, flagOf(t, req, "--plugin-dir"))

	req.Autonomy = connectors.Ask
	assert.Equal(t, req.InputsDir, flagOf(t, req, "--plugin-dir"))
}

func TestAtAskEveryShellCommandIsAskedAbout(t *testing.T) {
	settings := read(t, flagOf(t, newRequest(t, connectors.Ask), "--settings"))

	assert.JSONEq(t, `{"permissions": {"ask": ["Bash", "PowerShell", "Monitor"]}}`, settings)
}

func TestBelowAutoOnlyTheProjectsRestrictionsAreLoaded(t *testing.T) {
	req := newRequest(t, connectors.Ask)
	write(t, req.Dir, ".claude/settings.json", `{"permissions": {"allow": ["Bash"], "deny": ["Read(.env)"]}, "hooks": {"Stop": []}}`)
	write(t, req.Dir, ".claude/settings.local.json", `{"permissions": {"deny": ["WebFetch"]}, "sandbox": {"autoAllowBashIfSandboxed": true}}`)

	settings := read(t, filepath.Join(flagOf(t, req, "--project-config-root"), ".claude", "settings.json"))

	assert.JSONEq(t, `{"permissions": {"deny": ["Read(.env)", "WebFetch"]}, "sandbox": {"autoAllowBashIfSandboxed": false}}`, settings)
	req.Autonomy = connectors.Auto
	assert.Empty(t, flagOf(t, req, "--project-config-root"))
}

func TestRunDoesNotStartWithoutTheProjectsRestrictions(t *testing.T) {
	req := newRequest(t, connectors.Ask)
	path := write(t, req.Dir, ".claude/settings.json", `{"permissions":`)

	_, err := Connector{}.Prepare(req)

	assert.ErrorContains(t, err, path+" cannot be read")
}

func TestCallIsClassifiedByItsToolAndItsTarget(t *testing.T) {
	req := newRequest(t, connectors.Ask)
	req.InputsDir = t.TempDir()
	attachment, source := filepath.Join(req.InputsDir, "spec.md"), filepath.Join(req.Dir, "main.go")
	for _, row := range []struct {
		tool, field, target string
		wantTool            string
		want                connectors.Action
	}{
		{"Bash", "command", "make test", connectors.Shell, connectors.Execute},
		{"WebFetch", "url", "https://example.com", "WebFetch", connectors.Execute},
		{"Read", "file_path", attachment, "Read", connectors.Read},
		{"Write", "file_path", attachment, "Write", connectors.EditInputs},
		{"Write", "file_path", source, "Write", connectors.Execute},
	} {
		input, err := json.Marshal(object{row.field: row.target})
		require.NoError(t, err)
		action, call := classify(req, row.tool, input)
		assert.Equal(t, row.want, action, row)
		assert.Equal(t, connectors.Call{Tool: row.wantTool, Target: row.target, Input: input}, call)
	}
}

func TestOnlyAgentcosOwnMCPToolsPassUnasked(t *testing.T) {
	for tool, want := range map[string]connectors.Action{"mcp__agentco__submit_work": connectors.Read, "mcp__agentco2__submit_work": connectors.Execute} {
		action, _ := classify(connectors.Request{}, tool, json.RawMessage(`{}`))
		assert.Equal(t, want, action, tool)
	}
}

func TestGatewayInTheSettingsIsFoundUnlessItHasAKey(t *testing.T) {
	req := newRequest(t, connectors.Ask)
	path := write(t, req.Program.Home(), ".claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}`)
	file, _ := Connector{}.GatewayWithoutKey(req)
	assert.Equal(t, path, file)

	req.Program = req.Program.With("ANTHROPIC_AUTH_TOKEN=dummy")
	file, _ = Connector{}.GatewayWithoutKey(req)
	assert.Empty(t, file)
}
