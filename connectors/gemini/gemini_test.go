package gemini

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestServerIsNamedOnResumeOnlyWhenAKeyIsTheWholeSetUp(t *testing.T) {
	home := t.TempDir()
	server := func(env ...string) string {
		conversation, err := Connector{}.Prepare(connectors.Request{
			Program:  connectors.Program{Env: append(env, "GEMINI_CLI_HOME="+home)},
			Autonomy: connectors.Auto, Session: connectors.Session{ID: "earlier"},
		})
		require.NoError(t, err)
		return connectors.Program{Env: conversation.Command().Env}.Getenv("GOOGLE_GEMINI_BASE_URL")
	}
	assert.Empty(t, server())
	assert.Equal(t, "https://generativelanguage.googleapis.com", server("GEMINI_API_KEY=key"))
	assert.Equal(t, "http://gateway.test", server("GEMINI_API_KEY=key", "GOOGLE_GEMINI_BASE_URL=http://gateway.test"))

	require.NoError(t, os.Mkdir(filepath.Join(home, ".gemini"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, ".gemini", ".env"), []byte("GOOGLE_GEMINI_BASE_URL=http://gateway.test"), 0o600))
	assert.Empty(t, server("GEMINI_API_KEY=key"))
}
