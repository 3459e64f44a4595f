package workspace

import (
	"slices"
	"strings"
)

// findRenames returns git's options for renames alone. Comparing contents costs
// the square of the files that came and went, so past a limit only unchanged files count.
func findRenames(formats ...string) []string {
	return append(formats, "--find-renames", "-l400", "--diff-filter=R")
}

// whole is the way from the start of the first span to the end of the last.
func whole(spans []Span) Span { return Span{spans[0].From, spans[len(spans)-1].To} }

// renames returns the added files of edits that git takes for deleted ones, moved, by their new path from the top.
func (r repository) renames(spans []Span, edits []edit) (map[string]FileChange, error) {
	gone, come := map[string]string{}, map[string]string{}
	for _, e := range edits {
		if e.to.absent() {
			gone[e.path] = e.from.id
		} else if e.from.absent() {
			come[e.path] = e.to.id
		}
	}
	found := map[string]FileChange{}
	if len(gone) == 0 || len(come) == 0 {
		return found, nil
	}
	// Each rename has a head and two paths: first all in the raw format, then all with their counts.
	fields, err := r.listDiff(whole(spans), []string{r.below}, findRenames("--raw", "--numstat")...)
	entries := slices.Collect(slices.Chunk(fields, 3))
	for i, raw := range entries[:len(entries)/2] {
		// Between two spans someone else may have moved or changed the file.
		if head, from, to := strings.Fields(raw[0]), raw[1], raw[2]; gone[from] == head[2] && come[to] == head[3] {
			file := FileChange{Path: r.shown(to), Status: "renamed", From: r.shown(from), Submodule: head[1] == submoduleMode}
			file.count(strings.Split(entries[len(entries)/2+i][0], "\t"))
			found[to] = file
		}
	}
	return found, err
}

// joinRenames replaces the two halves of each rename with one change. files describe edits.
func joinRenames(edits []edit, files []FileChange, renames map[string]FileChange) []FileChange {
	moved := map[string]bool{}
	for i, e := range edits {
		if rename, ok := renames[e.path]; ok {
			rename.Version = files[i].Version
			files[i], moved[rename.From] = rename, true
		}
	}
	return slices.DeleteFunc(files, func(file FileChange) bool { return moved[file.Path] })
}
