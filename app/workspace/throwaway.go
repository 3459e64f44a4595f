package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// throwaway is what Agentco remembers of a checkout for a review or a check.
type throwaway struct {
	// Provided are the copied files, and the untracked files and folders that the set-up left. A folder ends with a slash.
	Provided []string
}

func (t throwaway) provides(path string) bool { return isAmong(path, t.Provided) }

// Throwaway makes root a detached checkout of exactly a commit or checkpoint, with submodules and the copied
// files. Called again it puts every file back, but keeps the ignored ones and those that a set-up made.
func (g Git) Throwaway(ctx context.Context, workspace, root, commit string, copies []string) error {
	r, err := g.open(ctx, workspace)
	if err != nil {
		return err
	}
	id, err := r.resolve(commit)
	if id == "" {
		return cmp.Or(err, fmt.Errorf("the repository in %s has no commit %q", r.dir, commit))
	}
	c, err := r.checkoutAt(root)
	if err != nil {
		return err
	}
	if c.Wary && c.changesLFSServer(id) {
		c.runner = c.with("GIT_LFS_SKIP_SMUDGE=1")
	}
	var made throwaway
	if c.readState(&made) != nil || !hasFiles(c.dir) {
		if err := c.dropLinked(); err != nil {
			return err
		}
		if err := c.create(); err != nil {
			return err
		}
	}
	if info, err := os.Lstat(c.file(".git")); err == nil && info.IsDir() {
		_ = removeAll(c.file(".git"))
	}
	c.unlock("")
	if err := c.connect(); err != nil {
		return err
	}
	if err := c.mirrorRefs(""); err != nil {
		return err
	}
	if err := c.detachAt(id); err != nil {
		return err
	}
	if err := c.do("read-tree", "--reset", "-u", id); err != nil {
		return err
	}
	if err := c.checkOutSubmodules(); err != nil {
		return err
	}
	if err := c.clean(made); err != nil {
		return err
	}
	if err := os.MkdirAll(c.file(c.below), 0o777); err != nil {
		return err
	}
	copied, err := c.copyIn(copies)
	if err != nil {
		return err
	}
	made.Provided = slices.Compact(slices.Sorted(slices.Values(append(made.Provided, copied...))))
	if err := c.inherit(made.Provided); err != nil {
		return err
	}
	return c.writeState(made)
}

// changesLFSServer reports whether a commit's .lfsconfig is not the person's. Git LFS would call the server that it names.
func (c checkout) changesLFSServer(commit string) bool {
	text, err := c.stored.ask("cat-file", "blob", commit+":.lfsconfig")
	return err == nil && strings.TrimSpace(text) != strings.TrimSpace(readFile(filepath.Join(c.person.dir, ".lfsconfig")))
}

// detachAt gives the private repository a commit, and puts its HEAD there.
func (c checkout) detachAt(commit string) error {
	if has, _ := c.private.resolve(commit); has == "" {
		// Most of it is in the commit that the person has checked out.
		var known []string
		if head, _ := c.person.resolve("HEAD"); head != "" {
			known = []string{head, head + "^{tree}"}
		}
		if err := c.send(c.private, commit, known...); err != nil {
			return err
		}
	}
	return writeFile(c.gitPath("HEAD"), commit+"\n")
}

func (c checkout) untracked() ([]string, error) {
	return c.list("ls-files", "-z", "--others", "--exclude-standard", "--directory")
}

// clean removes what is neither tracked, ignored nor provided.
func (c checkout) clean(made throwaway) error {
	args := []string{"clean", "--quiet", "-d", "--force", "--force"}
	if err := c.eachSubmodule(func(sub runner) error {
		if err := sub.do("checkout", "--quiet", "--force"); err != nil {
			return err
		}
		return sub.do(args...)
	}); err != nil {
		return err
	}
	untracked, err := c.untracked()
	if err != nil {
		return err
	}
	for some := range slices.Chunk(slices.DeleteFunc(untracked, made.provides), 50) {
		if err := c.do(slices.Concat(args, []string{"--"}, some)...); err != nil {
			return err
		}
	}
	return nil
}

// KeepSetUp notes what a set-up command has left in a throwaway, so that it is there for the commands that follow.
func (g Git) KeepSetUp(ctx context.Context, workspace, root string) error {
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return err
	}
	var made throwaway
	if err := c.readState(&made); err != nil {
		return err
	}
	untracked, err := c.untracked()
	if err != nil {
		return err
	}
	made.Provided = append(made.Provided, untracked...)
	return c.writeState(made)
}

// Discard removes a throwaway.
func (g Git) Discard(root string) error {
	root = canonical(root)
	if info, err := os.Lstat(filepath.Join(root, ".git")); err == nil && info.IsDir() && !exists(g.homeOf(root)) {
		return fmt.Errorf("%s is a repository, not a throwaway worktree, so it stays", root)
	}
	_, common := gitFolders(root)
	if err := dropNote(common, root); err != nil {
		return err
	}
	return g.remove(root)
}
