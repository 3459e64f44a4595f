//go:build unix

package workspace

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func (f folder) changes(spans ...Span) []FileChange {
	files := must(f.g.Changes(f.Context(), f.dir, spans))(f)
	for i := range files {
		require.NotEmpty(f, files[i].Version)
		files[i].Version = ""
	}
	return files
}

func TestChangesAreTheNetEffectOfTheRunsAlone(t *testing.T) {
	f := newRepo(t, "both", "1\n", "theirs", "1\n", "old", "1\n2\n")
	first := f.run(`echo 2 >> both; echo x > brief; printf '\0\1' > "imagé 1.png"`)
	f.write("theirs", "2\n")
	second := f.run("echo 3 >> both; rm brief old")
	require.Equal(t, []FileChange{
		{Path: "both", Status: "modified", Added: 2},
		{Path: "imagé 1.png", Status: "added", Binary: true},
		{Path: "old", Status: "deleted", Deleted: 2},
	}, f.changes(first, second))
	require.Len(t, f.changes(Span{To: first.From}), 3)
	require.Equal(t, []FileChange{}, f.changes())
}

func TestPatchHasTheHunksOfOnePath(t *testing.T) {
	f := newRepo(t, "swap", "1\n", "link", "1\n", ":(glob)*", "1\n")
	spans := []Span{f.run(`rm swap link; mkdir swap; echo in > swap/in; ln -s x link; echo 2 > ':(glob)*'; seq 99999 > big; seq 99 > some; printf '\0' > bin`)}
	for path, want := range map[string]string{
		"swap":     "@@ -1 +0,0 @@\n-1\n",
		"link":     "@@ -1 +0,0 @@\n-1\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n",
		":(glob)*": "@@ -1 +1 @@\n-1\n+2\n",
		"big":      "", "some": "", "bin": "", "../out": "", ".": "", "--help": "", "": "",
	} {
		patch, tooLarge, err := f.g.Patch(t.Context(), f.dir, spans, path, 100)
		require.NoError(t, err, path)
		require.Equal(t, want, patch, path)
		require.Equal(t, path == "big" || path == "some", tooLarge, path)
	}
}

func TestChangesJoinTheHalvesOfARenameThatTheRunsMade(t *testing.T) {
	const lines = "1\n2\n3\n4\n5\n6\n7\n8\n"
	f := newRepo(t, "pkg/old é", lines, "pkg/same", "same\n", "pkg/theirs", "theirs\n").at("pkg")
	first := f.run(`mv 'old é' new; mv same moved`)
	f.sh("rm theirs")
	spans := []Span{first, f.run("echo 9 >> new; echo theirs > ours")}
	require.Equal(t, []FileChange{
		{Path: "moved", Status: "renamed", From: "same"},
		{Path: "new", Status: "renamed", From: "old é", Added: 1},
		{Path: "ours", Status: "added", Added: 1},
	}, f.changes(spans...))
	for path, want := range map[string]string{"moved": "", "new": "@@ -6,3 +6,4 @@\n 6\n 7\n 8\n+9\n", "ours": "@@ -0,0 +1 @@\n+theirs\n"} {
		patch, _, err := f.g.Patch(t.Context(), f.dir, spans, path, 100)
		require.NoError(t, err, path)
		require.Equal(t, want, patch, path)
	}
}

func TestChangesMarkASubmodule(t *testing.T) {
	f := newRepo(t, "file", "1\n")
	f.sh("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib && git commit -qm lib")
	require.Equal(t, []FileChange{{Path: "lib", Status: "added", Added: 1, Submodule: true}}, f.changes(Span{"HEAD~", "HEAD"}))
}
