package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// files is what a worktree has on disk.
type files struct {
	tree string
	// conflicted have had a conflict, by the index's record, and unresolved still have.
	conflicted, unresolved []string
	// unadded are what git cannot take: a repository without a commit, or a file that cannot be read.
	unadded []string
}

// readFiles reads every file that is tracked or not ignored. It leaves the worktree's own index alone.
func (c checkout) readFiles() (f files, err error) {
	scratch, err := c.scratch()
	if err != nil {
		return f, err
	}
	defer os.RemoveAll(scratch)
	if f.unresolved, err = c.stagedPaths("--unmerged"); err != nil {
		return f, err
	}
	if f.conflicted, err = c.stagedPaths("--resolve-undo"); err != nil {
		return f, err
	}
	index, copied := filepath.Join(scratch, "index"), c.repository
	// The person's sparse checkout does not hide a file that is there.
	copied.runner = c.onIndex(index)
	if err := copied.seed(index); err != nil {
		return f, err
	}
	var unmoved []string
	if c.confined {
		err = copied.overlookSubmodules()
	} else {
		unmoved, err = copied.unmovedSubmodules()
	}
	if err != nil {
		return f, err
	}
	added, err := copied.addAll(".")
	if err != nil {
		return f, err
	}
	if err := copied.each(unmoved, "update-index", "-z", "--index-info"); err != nil {
		return f, err
	}
	if added.incomplete {
		if f.unadded, err = copied.list("ls-files", "-z", "--others", "--modified", "--exclude-standard"); err != nil {
			return f, err
		}
	}
	f.tree, err = copied.ask("write-tree")
	return f, err
}

// stagedPaths returns the paths that "git ls-files" lists with their stages.
func (r runner) stagedPaths(option string) (paths []string, err error) {
	lines, err := r.list("ls-files", "-z", option)
	for _, line := range lines {
		_, path, _ := strings.Cut(line, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths), err
}

// HasIgnored reports whether a worktree has a file at or below a path that is in no commit, because git ignores it or it was provided.
func (g Git) HasIgnored(ctx context.Context, w Worktree, path string) (bool, error) {
	return withWorktree(ctx, g, w, func(t *worktree) (bool, error) {
		others, err := t.list("ls-files", "-z", "--others", "--directory", "--no-empty-directory", "--", filepath.Join(t.below, path))
		return len(others) > 0, err
	})
}
