//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGitIsAskedForItsVersionAgainOnceItIsReplaced(t *testing.T) {
	bin := t.TempDir()
	asked, g := filepath.Join(bin, "asked"), Git{Env: []string{"PATH=" + bin}}
	install := func(version string) {
		script := "#!/bin/sh\necho >>'" + asked + "'\necho git version " + version + "\n"
		require.NoError(t, os.WriteFile(filepath.Join(bin, "new"), []byte(script), 0o700))
		require.NoError(t, os.Rename(filepath.Join(bin, "new"), filepath.Join(bin, "git")))
	}
	expect := func(version string, questions int) {
		installed, err := g.InstalledOrKnown(t.Context())
		require.NoError(t, err)
		require.Equal(t, version, installed.Version)
		require.Equal(t, questions, strings.Count(readFile(asked), "\n"))
	}

	install("2.45.0")
	expect("2.45.0", 1)
	expect("2.45.0", 1)
	// One that is too old may be a wrapper, which stays the same file through an upgrade.
	install("2.34.1")
	expect("2.34.1", 2)
	expect("2.34.1", 3)
}
