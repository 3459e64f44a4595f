package gemini

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestBelowAutoAWorkspaceIsTrustedOnlyWithNothingToGive(t *testing.T) {
	above := t.TempDir()
	req := connectors.Request{Dir: filepath.Join(above, "work"), Autonomy: connectors.ReadOnly, Tools: &connectors.ToolServer{}}
	require.NoError(t, os.Mkdir(req.Dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(above, ".env"), []byte("ABOVE=x"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(req.Dir, ".env"), []byte("export A=x\rB\u00a0= x\nC: x\nBOUND=x\nGEMINI_API_KEY=x"), 0o600))
	bound := connectors.Program{Env: []string{"BOUND=kept"}}

	program := trust(bound, req, projectConfig{harmless: true})
	assert.Equal(t, "true", program.Getenv(trustVariable))
	assert.Subset(t, program.Env, []string{"ABOVE=", "A=", "B=", "C="})
	assert.NotContains(t, program.Env, "GEMINI_API_KEY=")
	assert.Equal(t, "kept", program.Getenv("BOUND"))

	assert.Equal(t, "false", trust(bound.With(trustVariable+"=true"), req, projectConfig{}).Getenv(trustVariable))
}

func TestGeminiFolderIsHarmlessOnlyIfItCanDoNothingButRestrict(t *testing.T) {
	for _, c := range []struct {
		file, content string
		harmless      bool
		fault         string
	}{
		{file: "styleguide.md", content: "Use tabs.", harmless: true},
		{file: "settings.json", content: "{}", harmless: true},
		{file: "settings.json", content: "\uFEFF// Ours\n" + `{"tools":{"exclude":["read_file",]},"context":{"fileName":"AGENTS.md"}}`, harmless: true},
		{file: "settings.json", content: `{"security":{"blockedEnvironmentVariables":["DB"]}}`, harmless: true},
		{file: "settings.json", content: `{"tools":{"exclude":["read_file"],"allowed":["web_fetch"]}}`},
		{file: "settings.json", content: `{"context":{"fileName":"../secret"}}`},
		{file: "settings.json", content: `{"context":{"fileFiltering":{"respectGeminiIgnore":false}}}`},
		{file: "settings.json", content: `{"hooks":{}}`},
		{file: ".env", content: "A=1"},
		{file: "settings.json", content: `{"hooks":{},"security":{"blockedEnvironmentVariables":["DB"]}}`, fault: "hides files or variables"},
		{file: "settings.json", content: `{"tools":`, fault: "settings.json cannot be read"},
	} {
		dir := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(dir, ".gemini"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, ".gemini", c.file), []byte(c.content), 0o600))
		f, err := readProjectConfig(dir, "", false)
		if c.fault != "" {
			assert.ErrorContains(t, err, c.fault)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, c.harmless, f.harmless, c.content)
	}
}
