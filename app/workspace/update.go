package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Files in a worktree's git folder.
const (
	// updateFile has the merged tree and Target's commit until the files are all written.
	updateFile = "agentco-update"
	// conflictsFile lists the conflicts of the merge that is underway.
	conflictsFile = "agentco-conflicts"
)

// Update merges Target into the worktree, and leaves conflicts marked in the
// files for an agent that cannot run git. It can be repeated.
func (g Git) Update(ctx context.Context, w Worktree) (conflicts []string, err error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return nil, err
	}
	tree, _, err := r.ensure(w)
	if err != nil {
		return nil, err
	}
	noted := filepath.Join(tree.own, conflictsFile)
	if list, _ := os.ReadFile(noted); len(list) > 0 && exists(filepath.Join(tree.own, "MERGE_HEAD")) {
		return r.allShown(strings.Split(string(list), "\x00")), nil
	}
	branch, err := tree.commit(w, r, "Save work before merging "+w.targetName())
	if err != nil {
		return nil, err
	}
	target, err := r.targetTip(w)
	if err != nil {
		return nil, err
	}
	// The name, unlike the id, tells the reader of a conflict which side is theirs.
	merged, conflicts, err := r.mergeTrees(w.ref(), target)
	if err != nil {
		return nil, err
	}
	if conflicts, err = r.withMarked(conflicts, w, target, merged); err != nil || target == "" {
		return r.allShown(conflicts), err
	}
	if current, err := r.contains(branch, target); current || err != nil {
		return r.allShown(conflicts), err
	}
	if err := os.WriteFile(noted, []byte(strings.Join(conflicts, "\x00")), 0o600); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(tree.own, updateFile), []byte(merged+" "+target), 0o600); err != nil {
		return nil, err
	}
	if err = tree.finishUpdate(r); err == nil && len(conflicts) == 0 {
		_, err = tree.commit(w, r, "Merge "+w.targetName())
	}
	return r.allShown(conflicts), err
}

// finishUpdate writes the files of a merge, if one was decided on.
func (r repository) finishUpdate(workspace repository) error {
	file := filepath.Join(r.own, updateFile)
	merged, target, pending := strings.Cut(firstLine(file), " ")
	if !pending {
		return nil
	}
	if err := r.dropSubmodules(merged); err != nil {
		return err
	}
	if err := r.checkOut(merged, workspace); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(r.own, "MERGE_HEAD"), []byte(target+"\n"), 0o600); err != nil {
		return err
	}
	return os.Remove(file)
}
