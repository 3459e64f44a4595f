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
	// Copied are the first of those.
	Copied []string
	// Holder and Target are those of its Loan, and FilesKey that of its last Lent.
	Holder, Target, FilesKey string
}

func (t throwaway) provides(path string) bool { return isAmong(path, t.Provided) }

// Throwaway makes root a detached checkout of exactly a commit or checkpoint, with submodules and the copied
// files. Called again it puts every file back, but keeps the ignored ones and those that a set-up made.
func (g Git) Throwaway(ctx context.Context, workspace, root, commit string, copies []string) error {
	_, err := g.Lend(ctx, Loan{Workspace: workspace, Root: root, Commit: commit, Recipe: Recipe{Copy: copies}})
	return err
}

// A Loan is the use of a throwaway for one run.
type Loan struct {
	Workspace, Root, Commit string
	// Holder is the same for runs that go on from what the last one has made. Another holder finds the throwaway as if it had been parked.
	Holder string
	Recipe Recipe
	// ForSetUp is set if the run is that of the set-up, which never goes on from anything.
	ForSetUp bool
}

// Lent is what a run finds in its throwaway.
type Lent struct {
	// SetUp is set for a loan ForSetUp, if there is no need for that.
	SetUp bool
	// FilesKey is the same whenever a command would run on the same files, with the same set-up.
	FilesKey string
}

// Lend is Throwaway for a folder that is kept warm.
func (g Git) Lend(ctx context.Context, loan Loan) (lent Lent, err error) {
	done, err := lockPath(ctx, g.homeOf(canonical(loan.Root)))
	if err != nil {
		return lent, err
	}
	defer done()
	made, err := g.handOver(ctx, loan)
	if err != nil {
		return lent, err
	}
	c, err := g.openCheckout(ctx, loan.Workspace, loan.Root)
	if err != nil {
		return lent, err
	}
	id, err := c.stored.resolve(loan.Commit)
	if id == "" {
		return lent, cmp.Or(err, fmt.Errorf("the repository in %s has no commit %q", c.person.dir, loan.Commit))
	}
	if c.Wary && c.changesLFSServer(id) {
		c.runner = c.with("GIT_LFS_SKIP_SMUDGE=1")
	}
	if made == nil {
		made = &throwaway{Holder: loan.Holder, Target: loan.Recipe.Target}
		lent.SetUp, err = c.makeThrowaway(id, loan, made)
	} else {
		err = c.putBack(id, *made)
	}
	if err != nil {
		return lent, err
	}
	if err := c.giveCopies(made, loan.Recipe.Copy); err != nil {
		return lent, err
	}
	made.FilesKey, err = c.filesKey(id, loan.Recipe)
	if err != nil {
		return lent, err
	}
	lent.FilesKey = made.FilesKey
	return lent, c.writeState(made)
}

// handOver returns the state of a throwaway that the loan goes on with. It parks any other, and returns nil.
func (g Git) handOver(ctx context.Context, loan Loan) (*throwaway, error) {
	c, err := g.openCheckout(ctx, loan.Workspace, loan.Root)
	if err != nil {
		return nil, err
	}
	var made throwaway
	// The state that a release stored has no holder, and its folder is named after it.
	name := filepath.Base(c.dir)
	if c.readState(&made) == nil && hasFiles(c.dir) && !loan.ForSetUp && cmp.Or(made.Holder, name) == cmp.Or(loan.Holder, name) {
		return &made, nil
	}
	return nil, c.parkThrowaway()
}

func (c checkout) makeThrowaway(commit string, loan Loan, made *throwaway) (setUp bool, err error) {
	if err := c.create(); err != nil {
		return false, err
	}
	if err := c.showHistory(commit); err != nil {
		return false, err
	}
	setUp, err = c.checkOut(commit, loan.Recipe)
	if err != nil {
		return false, err
	}
	if err := c.checkOutSubmodules(); err != nil {
		return false, err
	}
	if setUp {
		made.Provided, err = c.untracked()
		return true, err
	}
	if loan.ForSetUp {
		return false, c.beginSetUp(commit, loan.Recipe)
	}
	// A build may have files that this commit no longer ignores.
	return false, c.clean(*made)
}

func (c checkout) showHistory(commit string) error {
	if err := c.mirrorRefs(""); err != nil {
		return err
	}
	return c.detachAt(commit)
}

func (c checkout) putBack(commit string, made throwaway) error {
	if info, err := os.Lstat(c.file(".git")); err == nil && info.IsDir() {
		_ = removeAll(c.file(".git"))
	}
	c.unlock("")
	if err := c.connect(); err != nil {
		return err
	}
	if err := c.showHistory(commit); err != nil {
		return err
	}
	if err := c.do("read-tree", "--reset", "-u", commit); err != nil {
		return err
	}
	if err := c.checkOutSubmodules(); err != nil {
		return err
	}
	return c.clean(made)
}

// giveCopies gives a throwaway the copied files, and the person's settings of git.
func (c checkout) giveCopies(made *throwaway, copies []string) error {
	if err := os.MkdirAll(c.file(c.below), 0o777); err != nil {
		return err
	}
	copied, err := c.copyIn(copies)
	if err != nil {
		return err
	}
	made.Copied = slices.Compact(slices.Sorted(slices.Values(append(made.Copied, copied...))))
	made.Provided = slices.Compact(slices.Sorted(slices.Values(append(made.Provided, copied...))))
	return c.inherit(made.Provided)
}

func (c checkout) filesKey(commit string, recipe Recipe) (string, error) {
	tree, err := c.treeOf(commit)
	if err != nil {
		return "", err
	}
	conditions, err := c.conditionsOf(recipe)
	return digest(tree + conditions), err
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
func (g Git) KeepSetUp(ctx context.Context, workspace, root string, succeeded bool) error {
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
	if err := c.writeState(made); err != nil {
		return err
	}
	return c.sealSetUp(succeeded, made.Copied)
}

// Ran is what a command in a throwaway ran on.
type Ran struct {
	// FilesKey is that of its Lent.
	FilesKey string
	// Inherited is set if it had a set-up or a build from an earlier use of its folder.
	Inherited bool
}

// EndCommand follows a command in a throwaway. passed is the commit on which a check has passed, or "". What it built is then kept.
func (g Git) EndCommand(ctx context.Context, workspace, root, passed string) (ran Ran, err error) {
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return ran, err
	}
	var made throwaway
	if err := c.readState(&made); err != nil {
		return ran, err
	}
	tree := ""
	if passed != "" {
		tree, err = c.treeOf(passed)
		if err != nil {
			return ran, err
		}
	}
	err = c.changeWarmth(func(w *warmth) { w.Passed, ran = tree, Ran{made.FilesKey, w.Inherited} })
	return ran, err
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
