//go:build unix

package workspace

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestManySpansAreComparedAsEachIsAlone(t *testing.T) {
	f := newRepo(t, "file", "1\n")
	spans := []Span{f.run("echo 2 >> file"), f.run("true"), f.run(`echo odd > ':a
b'; mkdir sub; echo s > sub/file`)}
	f.write("theirs", "t\n")
	spans = append(spans, f.run("echo 3 >> file"), f.run("rm -r sub"))

	r := must(f.g.open(t.Context(), f.dir))(t)
	withEmptyTree := append([]Span{{To: spans[0].From}}, spans...)
	for _, below := range []string{".", "sub", ":a\nb"} {
		atOnce := must(r.rawDiffsAtOnce(withEmptyTree, below))(t)
		for i, span := range withEmptyTree {
			require.ElementsMatch(t, must(r.listDiff(span, []string{below}, "--raw"))(t), atOnce[i], "span %d below %q", i, below)
		}
	}
	require.Equal(t, []Span{{spans[0].From, spans[2].To}, {spans[3].From, spans[4].To}}, joined(spans))
	require.Equal(t, []FileChange{{Path: ":a\nb", Status: "added", Added: 1}, {Path: "file", Status: "modified", Added: 2}}, f.changes(spans...))

	lost := strings.Repeat("1", len(spans[0].To))
	_, err := r.edits(append(spans, Span{spans[4].To, lost}), ".")
	require.ErrorContains(t, err, lost)
}

func TestSpansThatChangedNothingNeedNoCheckpoint(t *testing.T) {
	f := newRepo(t, "file", "1\n")
	change := f.run("echo 2 >> file")
	lost := func(digit string) Span {
		id := strings.Repeat(digit, len(change.To))
		return Span{id, id}
	}

	require.Empty(t, f.changes(lost("1"), lost("2"), lost("3")))
	require.Equal(t, []FileChange{{Path: "file", Status: "modified", Added: 1}}, f.changes(lost("1"), change, lost("2")))
}
