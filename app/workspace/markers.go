package workspace

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// markerLines finds the files whose change adds or removes the first or last line of a conflict.
var markerLines = []string{"--text", "-G^(<{7,}|>{7,})( |$)"}

var (
	addedMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\+(?:<{7,}|>{7,})(?: (.*))?\r?$`) })
	// labelledCommit is how git names a side of a conflict by its commit.
	labelledCommit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:parent of |\w+-0-g)?([0-9a-f]{7,64})\b`) })
)

// marked returns the files in which a change adds the markers of a real conflict. Others that
// look alike are the work itself, as in a manual or a test's data. conflicted are known to have had one.
func (r runner) marked(change Span, conflicted []string) (paths []string, err error) {
	suspects, err := r.listDiff(change, nil, append([]string{"--name-only"}, markerLines...)...)
	if err != nil {
		return nil, err
	}
	for _, path := range suspects {
		args, err := r.diff(change, []string{path}, "--patch", "--text", "--unified=0")
		if err != nil {
			return nil, err
		}
		patch, err := r.ask(args...)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(addedMarker().FindAllStringSubmatch(patch, -1), func(marker []string) bool {
			return slices.Contains(conflicted, path) || r.isGitsLabel(strings.TrimSpace(marker[1]))
		}) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (r runner) isGitsLabel(label string) bool {
	match := labelledCommit().FindStringSubmatch(label)
	if match == nil {
		return label == "Updated upstream" || label == "Stashed changes"
	}
	commit, _ := r.resolve(match[1])
	return commit != "" || strings.HasPrefix(label, oursLabel) || strings.HasPrefix(label, theirsLabel)
}

// mergedFiles returns the files that a merge among some commits took from neither side as they were.
func (r runner) mergedFiles(head, base string) ([]string, error) {
	merges, err := r.fed(revisions(head, base)).ask("rev-list", "--merges", "--stdin")
	if merges == "" || err != nil {
		return nil, err
	}
	return r.fed(merges+"\n").list("diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id")
}

// incomingSuffix ends the name of the file that has the other side of a conflict which can hold no
// markers: in a binary or encrypted file, or in one that a side has deleted. While that is there, the conflict is open.
const incomingSuffix = ".incoming"

// showUnmarked puts the other side's version, from theirs, beside each conflict that has no markers in merged.
func (t *worktree) showUnmarked(merged, theirs string) error {
	versions, err := t.versionsIn(merged)
	if err != nil {
		return err
	}
	t.Unmarked = map[string]version{}
	for _, path := range t.Conflicts {
		if path == "." || strings.Contains(readFile(t.file(path)), "< "+oursLabel) {
			continue
		}
		// It is empty if that side has deleted the file.
		var content strings.Builder
		_ = t.stream(&content, "cat-file", "--filters", theirs+":"+path)
		if err := writeFile(t.file(path+incomingSuffix), content.String()); err != nil {
			return err
		}
		t.Unmarked[path] = versions[path]
		t.provide(path+incomingSuffix, version{}, version{})
	}
	return nil
}

func (t *worktree) checkUnmarked(found *inspection, tree string) error {
	if len(t.Unmarked) == 0 {
		return nil
	}
	now, err := t.versionsIn(tree)
	for _, path := range slices.Sorted(maps.Keys(t.Unmarked)) {
		if now[path] == t.Unmarked[path] && exists(t.file(path+incomingSuffix)) {
			found.Unfinished = append(found.Unfinished, fmt.Sprintf("%s has a conflict that cannot be marked in it. The other side's version is in %[1]s%s, "+
				"which is empty if that side deleted it. Make %[1]s right, and delete that file.", t.shown(path), incomingSuffix))
		}
	}
	return err
}

func (t *worktree) clearUnmarked() {
	for path := range t.Unmarked {
		_ = os.Remove(t.file(path + incomingSuffix))
		delete(t.Provided, path+incomingSuffix)
	}
	t.Unmarked = nil
}
