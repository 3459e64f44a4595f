package project_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/project"
)

// write makes a file below dir, and returns its path.
func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func parse(t *testing.T, text string) (settings project.Settings) {
	require.NoError(t, json.Unmarshal([]byte(text), &settings))
	return settings
}

func TestFoldersRunFromTheTopOfTheRepositoryAndPassOverAnEmptyGit(t *testing.T) {
	top := t.TempDir()
	write(t, top, ".git/HEAD", "")
	middle, dir := filepath.Join(top, "a"), filepath.Join(top, "a", "b")
	require.NoError(t, os.MkdirAll(filepath.Join(middle, ".git"), 0o700))

	assert.Equal(t, []string{top, middle, dir}, project.Folders(dir))
}

func TestThePersonsCheckoutComesBeforeTheRunsWorktree(t *testing.T) {
	origin, worktree := t.TempDir(), t.TempDir()
	write(t, origin, ".git/HEAD", "")
	write(t, worktree, ".git", "gitdir: elsewhere")
	originWeb, worktreeWeb := filepath.Join(origin, "web"), filepath.Join(worktree, "web")

	assert.Equal(t, []string{origin, originWeb, worktree, worktreeWeb}, project.FoldersOf(originWeb, worktreeWeb))
	assert.Equal(t, []string{worktree, worktreeWeb}, project.FoldersOf("", worktreeWeb))
}

func TestSettingsMayHaveCommentsTrailingCommasAndAByteOrderMark(t *testing.T) {
	var settings project.Settings
	path := write(t, t.TempDir(), "settings.json", "\uFEFF{\n// Keep out.\n\"tools\": {\"deny\": [\"a\", 1, \"b\",]},\n}")

	require.NoError(t, project.ReadJSON(path, &settings))

	assert.Equal(t, []string{"a", "b"}, settings.Strings("tools.deny"))
	assert.Nil(t, settings.Get("tools.deny.below"))
}

func TestMissingOrEmptyFileChangesNothing(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{filepath.Join(dir, "missing"), dir, write(t, dir, "empty", "// Nothing yet.\n")} {
		settings := project.Settings{"kept": true}
		require.NoError(t, project.ReadJSON(path, &settings))
		assert.Equal(t, project.Settings{"kept": true}, settings)
	}
}

func TestBrokenOrHugeFileIsAnErrorThatNamesIt(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{write(t, dir, "broken", `{"deny": [`), write(t, dir, "huge", "{}"+strings.Repeat(" ", 1<<20))} {
		assert.ErrorContains(t, project.ReadJSON(path, &project.Settings{}), path+" cannot be read")
	}
}

func TestOnlyRestrictionsAreCopiedAndNoLaterFileLoosensThem(t *testing.T) {
	restrictions := project.Restrictions{
		Lists:    []string{"tools.deny", "tools.ask"},
		Switches: map[string]any{"sandbox.on": true, "search": "off"},
	}
	kept := project.Settings{}

	restrictions.Copy(kept, parse(t, `{"tools": {"deny": ["a"], "allow": ["b"]}, "sandbox": {"on": true}, "search": "live", "hooks": ["c"]}`))
	restrictions.Copy(kept, parse(t, `{"tools": {"deny": ["d"]}, "sandbox": {"on": false}, "search": ["off"]}`))

	assert.Equal(t, parse(t, `{"tools": {"deny": ["a", "d"]}, "sandbox": {"on": true}}`), kept)
}
