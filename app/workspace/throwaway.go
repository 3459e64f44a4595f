package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Throwaway makes root a detached worktree of exactly a commit or checkpoint,
// with submodules and the copied files. Called again it puts every file back,
// but keeps ignored ones, which a set-up command made.
func (g Git) Throwaway(ctx context.Context, workspace, root, commit string, copies []string) error {
	r, err := g.open(ctx, workspace)
	if err != nil {
		return err
	}
	id, err := r.resolve(commit)
	if id == "" {
		return cmp.Or(err, fmt.Errorf("the repository in %s has no commit %q", r.dir, commit))
	}
	tree, whole, err := r.reopen(root)
	if err != nil {
		return err
	}
	if whole {
		err = tree.do("update-ref", "--no-deref", "HEAD", id)
	} else {
		tree, err = r.addWorktree(root, id)
	}
	if err != nil {
		return err
	}
	if err := tree.checkOut(id, r); err != nil {
		return err
	}
	clean := func(r runner) error { return r.do("clean", "--quiet", "-d", "--force", "--force") }
	if whole {
		if err := cmp.Or(clean(tree.runner), tree.eachSubmodule(clean)); err != nil {
			return err
		}
	}
	return tree.finish(r, copies)
}

// Discard removes a throwaway worktree and git's note of it, and no other note.
func (g Git) Discard(ctx context.Context, root string) error {
	root = canonical(root)
	if info, err := os.Lstat(filepath.Join(root, ".git")); err == nil && info.IsDir() && !exists(g.homeFile(root)) {
		return fmt.Errorf("%s is a repository, not a throwaway worktree, so it stays", root)
	}
	_, common := gitFolders(root)
	return g.in(ctx, root).removeWorktree(cmp.Or(firstLine(g.homeFile(root)), common), root)
}
