//go:build unix

package workspace

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func (f folder) changes(spans ...Span) []FileChange {
	return must(f.g.Changes(f.Context(), f.dir, spans))(f)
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
