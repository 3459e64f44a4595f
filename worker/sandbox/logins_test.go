//go:build unix

package sandbox

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLoginFollowsWhicheverSideHasRefreshedIt(t *testing.T) {
	l := &login{original: filepath.Join(t.TempDir(), "auth.json"), folder: t.TempDir(), name: "auth.json"}
	copied, other := filepath.Join(l.folder, l.name), filepath.Join(t.TempDir(), "other.json")
	change := func(path, text, wantOriginal string) {
		t.Helper()
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(t, l.sync())
		original, _ := os.ReadFile(l.original)
		assert.JSONEq(t, wantOriginal, string(original))
	}
	change(l.original, `{"tokens":{"access_token":"1"},"url":"a"}`, `{"tokens":{"access_token":"1"},"url":"a"}`)
	const refreshed = `{"tokens":{"access_token":"2"},"url":"a"}`
	change(copied, `{"tokens":{"access_token":"2"},"url":"b"}`, refreshed)
	for _, harm := range []string{`{"tokens":{"access_token":""}}`, `{"tokens":null}`, `{"tokens`, `[]`} {
		change(copied, harm, refreshed)
	}
	require.NoError(t, os.Remove(copied))
	require.NoError(t, os.Symlink(other, copied))
	change(other, `{"tokens":{"access_token":"of another file"}}`, refreshed)

	change(l.original, `{"tokens":{"access_token":"3"}}`, `{"tokens":{"access_token":"3"}}`)
	inside, _ := os.ReadFile(copied)
	assert.JSONEq(t, `{"tokens":{"access_token":"3"}}`, string(inside))
	outside, _ := os.ReadFile(other)
	assert.Contains(t, string(outside), "of another file", "no link is written through")
}

func TestLinksThatASandboxMadeAmongSessionsAreRemoved(t *testing.T) {
	own, sessions := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink("elsewhere", filepath.Join(sessions, "the person's")))
	require.NoError(t, rememberLinks(own, []string{sessions}))
	require.NoError(t, os.Symlink("../.bashrc", filepath.Join(sessions, "talk.jsonl")))
	require.NoError(t, CleanUp(own))
	left, _ := filepath.Glob(filepath.Join(sessions, "*"))
	assert.Equal(t, []string{filepath.Join(sessions, "the person's")}, left)
	assert.NoDirExists(t, own)
}
