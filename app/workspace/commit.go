package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// underway are the files by which git knows that an operation awaits its end.
var underway = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"}

// Commit commits whatever a run left in the whole worktree on the task's branch,
// also if the agent switched or detached HEAD, and concludes a merge that Update
// began. unmerged says whether the branch changes anything that Target lacks.
func (g Git) Commit(ctx context.Context, w Worktree, author, message string) (unmerged bool, err error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return false, err
	}
	tree, _, err := r.ensure(w)
	if err != nil {
		return false, err
	}
	// Git refuses a name that is all punctuation.
	if strings.ContainsFunc(author, unicode.IsLetter) {
		tree.runner = tree.with("GIT_AUTHOR_NAME=" + strings.ReplaceAll(author, "\x00", ""))
	}
	tip, err := tree.commit(w, r, message)
	if err != nil {
		return false, err
	}
	return r.unmerged(w, tip)
}

func (r repository) commit(w Worktree, workspace repository, message string) (tip string, err error) {
	old, err := r.resolve(w.ref())
	if err != nil {
		return "", err
	}
	files, err := r.stageWork(w, workspace)
	if err != nil {
		return "", err
	}
	parents, err := r.parents(old)
	if err != nil {
		return "", err
	}
	tip = parents[0]
	before, err := r.treeOf(tip)
	if err == nil && (before != files || len(parents) > 1) {
		tip, err = r.commitTree(files, message, parents...)
	}
	if err != nil {
		return "", err
	}
	if err := r.do("update-ref", w.ref(), tip, old); err != nil {
		return "", err
	}
	if err := r.do("symbolic-ref", "HEAD", w.ref()); err != nil {
		return "", err
	}
	for _, name := range append([]string{"MERGE_MSG", "MERGE_MODE", "AUTO_MERGE", conflictsFile}, underway...) {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(r.own, name)))
	}
	return tip, err
}

// stageWork returns the tree of all files but the copied ones, whoever staged those.
func (r repository) stageWork(w Worktree, workspace repository) (tree string, err error) {
	if _, err := r.addAll("."); err != nil {
		return "", err
	}
	staged, _, err := r.staged()
	if err != nil {
		return "", err
	}
	var private []string
	for path := range r.copied() {
		if !staged[path].absent() {
			private = append(private, path)
		}
	}
	if len(private) > 0 {
		// Target may have come to track one of them.
		target, _ := workspace.resolve(w.Target)
		tracked, err := r.listDiff(Span{To: target}, narrow(private, "."), "--name-only")
		if err != nil {
			return "", err
		}
		slices.Sort(tracked)
		private = slices.DeleteFunc(private, func(path string) bool {
			_, found := slices.BinarySearch(tracked, path)
			return found
		})
	}
	if err := r.each(private, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return "", err
	}
	return r.ask("write-tree")
}

// parents keeps in the history the branch, whatever the agent committed elsewhere, and a merge's other side.
func (r repository) parents(branch string) ([]string, error) {
	head, err := r.resolve("HEAD")
	if err != nil {
		return nil, err
	}
	all := slices.Compact(strings.Fields(branch + " " + head + " " + firstLine(filepath.Join(r.own, "MERGE_HEAD"))))
	if len(all) == 1 {
		return all, nil
	}
	needed, err := r.ask(append([]string{"merge-base", "--independent", "--end-of-options"}, all...)...)
	return slices.DeleteFunc(all, func(commit string) bool { return !strings.Contains(needed, commit) }), err
}
