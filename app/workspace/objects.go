package workspace

import "strings"

// resolve returns the commit that a name stands for, or "".
func (r runner) resolve(name string) (string, error) {
	return r.lookup("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
}

func (r runner) treeOf(commit string) (string, error) {
	if commit == "" {
		return r.ask("hash-object", "-t", "tree", "--stdin")
	}
	return r.ask("rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

func (r runner) contains(commit, ancestor string) (bool, error) {
	err := r.do("merge-base", "--is-ancestor", "--end-of-options", ancestor, commit)
	if declined(err) {
		return false, nil
	}
	return err == nil, err
}

func (r runner) commitTree(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.fed(strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n").ask(args...)
}

// timeless makes commits whose id depends on their content alone.
func (r runner) timeless() runner {
	return r.with("GIT_AUTHOR_DATE=2000-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2000-01-01T00:00:00Z")
}
