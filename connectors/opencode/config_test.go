package opencode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestBoundConfigurationIsKeptInItsOrder(t *testing.T) {
	const rules = `"permission":{"read":{"secret*":"deny","*.md":"allow"}}`
	req := connectors.Request{Dir: t.TempDir(), Autonomy: connectors.ReadOnly, Program: connectors.Program{Env: []string{
		"HOME=" + t.TempDir(),
		`OPENCODE_CONFIG_CONTENT={` + rules + `,"agent":{"build":{"model":"a/b","permission":{"bash":"allow"}}},"experimental":null}`,
		`OPENCODE_PERMISSION={"webfetch":"deny"}`,
	}}}
	files, err := readSettings(req)
	require.NoError(t, err)
	program, err := configure(req, files)
	require.NoError(t, err)
	config := program.Getenv("OPENCODE_CONFIG_CONTENT")
	assert.Contains(t, config, rules)
	assert.Contains(t, config, `"build":{"model":"a/b","permission":{"bash":"ask","websearch":"ask","edit":"ask","webfetch":"deny"}}`)
	assert.Contains(t, config, `"experimental":{"continue_loop_on_deny":true}`)
	assert.JSONEq(t, `{"bash":"ask","edit":"ask","webfetch":"deny","websearch":"ask"}`, program.Getenv("OPENCODE_PERMISSION"))
}

func TestUnreadableConfigurationIsNamed(t *testing.T) {
	_, err := configure(connectors.Request{Autonomy: connectors.Auto, Program: connectors.Program{Env: []string{"OPENCODE_CONFIG_CONTENT={model"}}}, settings{})
	assert.ErrorContains(t, err, "OPENCODE_CONFIG_CONTENT is not a JSON object")
}

func TestOnlyWhatRestrictsIsKeptOfAProjectsPermissions(t *testing.T) {
	const web = `"webfetch":"ask","websearch":"ask"`
	for permission, want := range map[string]string{
		`"allow"`: `{"bash":"ask","edit":{"*.git/*":"ask"},` + web + `}`,
		`{"webfetch":"allow","read":{"z*":"deny","a*":"ask"}}`: `{"bash":"ask","edit":{"*.git/*":"ask"},` + web + `,"read":{"z*":"deny","a*":"ask"}}`,
		`{"*":"deny","bash":{"git status":"allow"}}`:           `{"*":"deny","bash":{"git status":"ask"}}`,
		`{"bash":{"{file:~/key}":"deny"}}`:                     `{"edit":{"*.git/*":"ask"},` + web + `,"bash":{"*":"ask","\u007bfile:~/key}":"deny"}}`,
	} {
		var c config
		require.NoError(t, json.Unmarshal([]byte(`{"permission":`+permission+`}`), &c))
		text, err := json.Marshal(rulesOf(connectors.Request{Autonomy: connectors.Ask}, settings{project: []config{c}}, "build"))
		require.NoError(t, err)
		assert.Equal(t, want, string(text), permission) // The order of the keys matters.
	}
}

func TestReadThatASettingAsksAboutByNameIsGuarded(t *testing.T) {
	var c config
	require.NoError(t, json.Unmarshal([]byte(`{"permission":{"*":"ask","read":{"keys/*":"ask","keys/*.pub":"allow"}}}`), &c))
	files := settings{folders: []string{"/work"}, project: []config{c}}
	for path, guarded := range map[string]bool{
		"/work/.env": true, "/work/app/.env.local": true, "/work/keys/id": true,
		"/work/.env.example": false, "/work/keys/id.pub": false, "/work/main.go": false,
	} {
		assert.Equal(t, guarded, files.guarded(path), path)
	}
}

func TestRulesOfTheProjectsAgentFilesAndDefaultAgentHoldAlsoInAWorktree(t *testing.T) {
	checkout := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(checkout, ".opencode", "agents"), 0o700))
	for name, text := range map[string]string{
		"opencode.json":             `{"default_agent":"safe","agent":{"safe":{"permission":{"read":{"a.txt":"deny"}}}}}`,
		".opencode/agents/safe.md":  "---\r\ndescription: Use it: always\r\npermission:\r\n  read:\r\n    b.txt: deny\r\n  bash: allow\r\n---\r\nBe safe.",
		".opencode/agents/build.md": "---\ntools:\n  grep: false\n---\nBuild.",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(checkout, name), []byte(text), 0o600))
	}
	req := connectors.Request{Dir: t.TempDir(), Origin: checkout, Autonomy: connectors.Ask, Program: connectors.Program{Env: []string{"HOME=" + t.TempDir()}}}
	files, err := readSettings(req)
	require.NoError(t, err)
	assert.Equal(t, rules{{"read", "a.txt", "deny"}, {"grep", "*", "deny"}, {"read", "b.txt", "deny"}}, files.restrictions("build"))
}
