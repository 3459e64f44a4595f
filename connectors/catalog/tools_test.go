package catalog_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
)

func TestToolServersTokenIsOnNoCommandLineAndInNoFile(t *testing.T) {
	const token = "the-runs-token"
	for _, kind := range agentcli.Kinds() {
		req := connectors.Request{
			Program: connectors.Program{Env: []string{"AGENTCO_TOKEN=" + token}},
			Dir:     t.TempDir(), ScratchDir: t.TempDir(), Autonomy: connectors.ReadOnly,
			Tools: &connectors.ToolServer{Path: "agentco", Args: []string{"mcp"}, Variables: []string{"AGENTCO_TOKEN"}},
		}
		assert.NotContains(t, strings.Join(agentcli.Prepare(t, kind, req).Command().Args, " "), token, kind)
		require.NoError(t, filepath.WalkDir(req.ScratchDir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			assert.NotContains(t, string(text), token, kind)
			return err
		}))
	}
}
