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

	program := trust(bound, req)
	assert.Equal(t, "true", program.Getenv(trustVariable))
	assert.Subset(t, program.Env, []string{"ABOVE=", "A=", "B=", "C="})
	assert.NotContains(t, program.Env, "GEMINI_API_KEY=")
	assert.Equal(t, "kept", program.Getenv("BOUND"))

	require.NoError(t, os.Mkdir(filepath.Join(req.Dir, ".gemini"), 0o700))
	assert.Equal(t, "false", trust(bound.With(trustVariable+"=true"), req).Getenv(trustVariable))
}
