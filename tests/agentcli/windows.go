package agentcli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
)

// windowsPath returns a CLI's shim. Windows cannot run the install script, so this installs the version that the
// script pins, unless a variable such as AGENTCO_TEST_GEMINI names a shim.
func windowsPath(t testing.TB, script, name string) string {
	t.Helper()
	if shim := os.Getenv("AGENTCO_TEST_" + strings.ToUpper(name)); shim != "" {
		return shim
	}
	text, err := os.ReadFile(script)
	require.NoError(t, err)
	pin := regexp.MustCompile(name + `=([@\w/.-]+)`).FindSubmatch(text)
	require.NotNil(t, pin, "%s pins no version of %s", script, name)
	folder := t.TempDir()
	out, err := spawn.Command(t.Context(), "npm", "install", "--prefix", folder, "--no-audit", "--no-fund", string(pin[1])).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return filepath.Join(folder, "node_modules", ".bin", name+".cmd")
}
