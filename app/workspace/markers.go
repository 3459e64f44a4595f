package workspace

import (
	"slices"
	"strings"
)

// withMarked adds to conflicts the files in which a tree has the markers of a merge
// into the branch. Any others are the work itself, as in a manual or a test's data.
func (r runner) withMarked(conflicts []string, w Worktree, target, tree string) ([]string, error) {
	const opening, closing = "^<{7}( |$)", "^>{7}( |$)"
	suspects, err := r.listDiff(Span{target, tree}, nil, "--name-only", "--diff-filter=AM", "-G"+opening+"|"+closing)
	if err != nil || len(suspects) == 0 {
		return conflicts, err
	}
	// Update's own markers count wherever they are, since a rewind can bring them back.
	own, err := r.grep(tree, suspects, "-F", "-e", "<<<<<<< "+w.ref())
	if err != nil {
		return nil, err
	}
	merged, err := r.mergedFiles(w, target)
	if err != nil {
		return nil, err
	}
	suspects = slices.DeleteFunc(suspects, func(path string) bool { return !slices.Contains(merged, path) })
	others, err := r.grep(tree, suspects, "-E", "-e", opening, "-e", closing)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(conflicts, own, others)))), err
}

// mergedFiles returns the files that a merge on the branch took from neither side as they were.
func (r runner) mergedFiles(w Worktree, target string) ([]string, error) {
	merges, err := r.ask(slices.Concat([]string{"rev-list", "--merges", w.ref(), "--not"}, strings.Fields(target), []string{"--"})...)
	if merges == "" || err != nil {
		return nil, err
	}
	return r.fed(merges+"\n").list("diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id")
}

// grep returns those of a tree's paths that match.
func (r runner) grep(tree string, paths []string, patterns ...string) (matches []string, err error) {
	for some := range slices.Chunk(paths, 50) {
		found, err := r.list(slices.Concat([]string{"grep", "-z", "-l"}, patterns, []string{tree, "--"}, some)...)
		if err != nil && !declined(err) {
			return nil, err
		}
		for _, match := range found {
			matches = append(matches, strings.TrimPrefix(match, tree+":"))
		}
	}
	return matches, nil
}
