//go:build unix

package preview

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
}

func read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

func newMirror(t *testing.T, ignored ...string) *mirror {
	return &mirror{from: t.TempDir(), to: t.TempDir(), listIgnored: func(context.Context) ([]string, error) { return ignored, nil }}
}

func TestMirrorCarriesChangesAndSparesWhatTheServerHasMade(t *testing.T) {
	m := newMirror(t, "build")
	for _, name := range []string{"page", "part/one", "build/out", ".git/config"} {
		write(t, m.from, name, "first")
	}
	write(t, m.to, "deleted", "from the checkout")
	require.NoError(t, m.begin(t.Context(), true))
	assert.Equal(t, []string{"first", "", ""}, []string{read(m.to, "build/out"), read(m.to, ".git/config"), read(m.to, "deleted")})

	write(t, m.to, "cache", "the server's")
	write(t, m.to, "build/out", "the server's")
	write(t, m.from, "build/out", "the agent's")
	write(t, m.from, "page", "second")
	require.NoError(t, os.RemoveAll(filepath.Join(m.from, "part")))
	write(t, m.from, "part", "a file now")
	require.NoError(t, m.update(t.Context()))
	for name, want := range map[string]string{"page": "second", "part": "a file now", "cache": "the server's", "build/out": "the server's"} {
		assert.Equal(t, want, read(m.to, name), name)
	}
}

func TestMirrorFollowsNoLinkOutOfEitherFolder(t *testing.T) {
	m, outside := newMirror(t), t.TempDir()
	write(t, outside, "secret", "private")
	write(t, m.from, "part/secret", "first")
	require.NoError(t, os.Symlink(outside, filepath.Join(m.from, "link")))
	require.NoError(t, m.begin(t.Context(), false))
	target, err := os.Readlink(filepath.Join(m.to, "link"))
	require.NoError(t, err)
	assert.Equal(t, outside, target)

	require.NoError(t, os.RemoveAll(filepath.Join(m.to, "part")))
	require.NoError(t, os.Symlink(outside, filepath.Join(m.to, "part")))
	write(t, m.from, "part/secret", "second")
	assert.Error(t, m.update(t.Context()))
	assert.Equal(t, "private", read(outside, "secret"))
}

func TestMirrorCopiesNoFileThatALinkHasReplacedSinceItWasListed(t *testing.T) {
	m := newMirror(t)
	write(t, m.from, ".git/config", "a login")
	require.NoError(t, m.begin(t.Context(), false))
	write(t, m.from, "page", "first")
	listed, err := list(m.from, nil)
	require.NoError(t, err)
	require.NoError(t, os.Remove(filepath.Join(m.from, "page")))
	require.NoError(t, os.Symlink(".git/config", filepath.Join(m.from, "page")))
	require.NoError(t, m.carry(t.Context(), listed))
	assert.NoFileExists(t, filepath.Join(m.to, "page"))
}
