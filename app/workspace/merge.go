package workspace

import (
	"cmp"
	"context"
	"fmt"
)

// Merge is a change of the target that no branch has yet.
type Merge struct {
	// Onto is where Target was ("" with no commit yet), and Commit where it is to go. They are equal if there is nothing to merge.
	// Commit is a draft until Git.Commit has made the history: one commit in the store, with the files and the message.
	Onto, Commit string
	// Conflicts, if any, are the paths that conflict. Then there is no Commit.
	Conflicts []string
}

// PrepareMerge applies a change to Target as it is now, or else to onto, a commit that is yet to land there. It touches no file, index or branch.
func (g Git) PrepareMerge(ctx context.Context, w Worktree, onto string, change Span, message string) (Merge, error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return Merge{}, err
	}
	target, err := r.targetTip(w)
	if err != nil {
		return Merge{}, err
	}
	target = cmp.Or(onto, target)
	for _, commit := range []string{onto, change.From, change.To} {
		if found, _ := r.resolve(commit); found == "" && commit != "" {
			return Merge{}, fmt.Errorf("the repository in %s no longer has the commit %.12s", r.dir, commit)
		}
	}
	tree, conflicts, err := r.mergeTrees(change.From, target, change.To)
	if err != nil || len(conflicts) > 0 {
		return Merge{Onto: target, Conflicts: r.allShown(conflicts)}, err
	}
	if same, err := r.sameFiles(target, tree); same || err != nil {
		return Merge{Onto: target, Commit: target}, err
	}
	draft, err := r.commitTree(tree, message, target)
	return Merge{Onto: target, Commit: draft}, err
}

// The sides of a conflict are labelled with these and a commit, which git takes for the commit alone, as it does the output of "git describe".
const (
	oursLabel   = "yours-0-g"
	theirsLabel = "incoming-0-g"
)

// mergeTrees applies the way from base to theirs to ours, whatever their histories are. Each is a
// commit or a tree, or "" for none. It returns the merged tree, in whose files the conflicts are marked.
func (r runner) mergeTrees(base, ours, theirs string) (tree string, conflicts []string, err error) {
	var trees [3]string
	for i, side := range []string{base, ours, theirs} {
		if trees[i], err = r.treeOf(side); err != nil {
			return "", nil, err
		}
	}
	switch {
	case trees[0] == trees[1]:
		return trees[2], nil, nil
	case trees[0] == trees[2] || trees[1] == trees[2]:
		return trees[1], nil, nil
	}
	// Before 2.40, git finds the base of a merge only in its history.
	var commits [3]string
	for i, tree := range trees {
		if commits[i], err = r.timeless().commitTree(tree, "A side of a merge", commits[0]); err != nil {
			return "", nil, err
		}
	}
	return r.mergeCommits(oursLabel+commits[1], theirsLabel+commits[2])
}

func (r runner) mergeCommits(ours, theirs string) (tree string, conflicts []string, err error) {
	out, err := r.list("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", ours, theirs)
	if len(out) == 0 || err != nil && !declined(err) {
		return "", nil, err
	}
	if err != nil && len(out) == 1 {
		// A conflict between renamed folders has no file to blame.
		return out[0], []string{"."}, nil
	}
	return out[0], out[1:], nil
}

// wouldChange reports whether applying a change to a commit would alter it, or conflict.
func (r runner) wouldChange(commit string, change Span) (bool, error) {
	if change.From == change.To {
		return false, nil
	}
	tree, conflicts, err := r.mergeTrees(change.From, commit, change.To)
	if err != nil || len(conflicts) > 0 {
		return true, err
	}
	same, err := r.sameFiles(commit, tree)
	return !same, err
}

// unmerged reports whether merging a change would alter Target. Against a Target that is gone, any change would.
func (r repository) unmerged(w Worktree, change Span) (bool, error) {
	target, err := r.person.resolve(w.Target)
	if err != nil {
		return false, err
	}
	if target == "" {
		target = change.From
	}
	return r.wouldChange(target, change)
}
