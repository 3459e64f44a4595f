package workspace

import "context"

// Merge is a merge that no branch has yet.
type Merge struct {
	// Onto is where Target was ("" with no commit yet), and Commit the merged
	// result. They are equal if there is nothing to merge.
	Onto, Commit string
	// Conflicts, if any, are the paths that conflict or in which the branch
	// leaves conflict markers. Then there is no Commit.
	Conflicts []string
}

// PrepareMerge merges the branch with Target, and touches no file, index or branch.
func (g Git) PrepareMerge(ctx context.Context, w Worktree, message string) (Merge, error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return Merge{}, err
	}
	branch, target, err := r.tips(w)
	if err != nil {
		return Merge{}, err
	}
	tree, conflicts, err := r.mergeTrees(branch, target)
	if err != nil {
		return Merge{}, err
	}
	if conflicts, err = r.withMarked(conflicts, w, target, tree); err != nil || len(conflicts) > 0 {
		return Merge{Onto: target, Conflicts: r.allShown(conflicts)}, err
	}
	if before, err := r.treeOf(target); err != nil || before == tree {
		return Merge{Onto: target, Commit: target}, err
	}
	if target == "" {
		return Merge{Commit: branch}, nil
	}
	commit, err := r.commitTree(tree, message, target, branch)
	return Merge{Onto: target, Commit: commit}, err
}

// mergeTrees returns the merged tree, in whose files the conflicts are marked.
func (r runner) mergeTrees(branch, target string) (tree string, conflicts []string, err error) {
	if target == "" {
		tree, err = r.treeOf(branch)
		return tree, nil, err
	}
	// Histories are unrelated when the user made their first commit after the task began.
	out, err := r.list("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", branch, target)
	if len(out) == 0 || err != nil && !declined(err) {
		return "", nil, err
	}
	if err != nil && len(out) == 1 {
		// A conflict between renamed folders has no file to blame.
		return out[0], []string{"."}, nil
	}
	return out[0], out[1:], nil
}

// unmerged reports whether merging a commit would change Target.
func (r repository) unmerged(w Worktree, commit string) (bool, error) {
	if commit == "" {
		return false, nil
	}
	// Against a Target that is gone, everything is unmerged.
	target, err := r.resolve(w.Target)
	if err != nil {
		return false, err
	}
	tree, conflicts, err := r.mergeTrees(commit, target)
	if err != nil {
		return false, err
	}
	before, err := r.treeOf(target)
	return len(conflicts) > 0 || tree != before, err
}
