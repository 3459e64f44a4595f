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
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	if r.signing {
		args = append(args, "-S")
	}
	return r.fed(strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n").ask(args...)
}

// timeless makes commits whose id depends on their content alone.
func (r runner) timeless() runner {
	return r.with("GIT_AUTHOR_DATE=2000-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2000-01-01T00:00:00Z")
}

// head returns the branch that is checked out, or "" if HEAD is detached.
func (r runner) head() (string, error) { return r.lookup("symbolic-ref", "--quiet", "HEAD") }

// revisions is the input of a command with --stdin: some commits, without those that others lead to.
func revisions(wanted string, unwanted ...string) string {
	lines := []string{wanted}
	for _, commit := range unwanted {
		if commit != "" {
			lines = append(lines, "^"+commit)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// commits lists those that a commit leads to and others do not, oldest first. Others that are gone do not count.
func (r runner) commits(tip string, others ...string) ([]string, error) {
	return r.fed(revisions(tip, others...)).lines("rev-list", "--reverse", "--topo-order", "--ignore-missing", "--stdin")
}

// A logEntry is a commit as its author made it.
type logEntry struct{ id, parent, authorName, authorEmail, authorDate, committerEmail, message string }

// log is commits with what each says, and without merges.
func (r runner) log(tip string, others ...string) (entries []logEntry, err error) {
	out, err := r.fed(revisions(tip, others...)).ask("rev-list", "--reverse", "--topo-order", "--no-merges", "--ignore-missing", "--stdin",
		"--no-commit-header", "--date=raw", "--format=%H%n%P%n%an%n%ae%n%ad%n%ce%n%B%x00")
	for text := range strings.SplitSeq(out, "\x00") {
		if field := strings.SplitN(strings.TrimLeft(text, "\n"), "\n", 7); len(field) == 7 {
			entries = append(entries, logEntry{field[0], field[1], field[2], field[3], field[4], field[5], strings.TrimSpace(field[6])})
		}
	}
	return entries, err
}

func (r runner) messageOf(commit string) (string, error) {
	text, err := r.ask("rev-list", "--max-count=1", "--no-commit-header", "--format=%B", commit, "--")
	return strings.TrimSpace(text), err
}

// sameFiles reports whether two commits or trees have the same files. "" has none.
func (r runner) sameFiles(a, b string) (bool, error) {
	changed, err := r.listDiff(Span{a, b}, nil, "--name-only")
	return len(changed) == 0, err
}
