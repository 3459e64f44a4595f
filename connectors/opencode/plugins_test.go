package opencode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestProjectWithPluginsIsRefusedBelowAuto(t *testing.T) {
	for _, row := range []struct {
		file, content string
		refused       bool
	}{
		{"repo/work/.opencode/plugins/own.js", "", true},
		{"repo/.opencode/plugin/own.ts", "", true},
		{"repo/work/opencode.jsonc", `{"plugin": ["./own.js"]}`, true},
		{"repo/work/opencode.json", `{"model": "a/b"}`, false},
		{".opencode/plugins/outside-the-project.js", "", false},
	} {
		root := t.TempDir()
		path := filepath.Join(root, row.file)
		req := connectors.Request{Dir: filepath.Join(root, "repo", "work"), Autonomy: connectors.Ask}
		for _, dir := range []string{req.Dir, filepath.Join(root, "repo", ".git", "objects"), filepath.Dir(path)} {
			require.NoError(t, os.MkdirAll(dir, 0o700))
		}
		require.NoError(t, os.WriteFile(path, []byte(row.content), 0o600))

		if _, err := (Connector{}).Prepare(req); row.refused {
			assert.ErrorContains(t, err, path)
		} else {
			assert.NoError(t, err, row.file)
		}
		req.Autonomy = connectors.Auto
		_, err := Connector{}.Prepare(req)
		assert.NoError(t, err)
	}
}
