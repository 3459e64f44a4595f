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

const heads = "refs/heads/"

// Worktree is a task's own checkout of a workspace.
type Worktree struct {
	// Workspace is the workspace's folder, and Root the top of the worktree, in the data folder.
	Workspace, Root string
	Branch          string
	// Target is the full ref that the branch began from and is merged into, or "HEAD" if that was detached.
	Target string
	// Copy names untracked files or folders (globs too) of the workspace that are copied in, and are never committed.
	Copy []string
}

func (w Worktree) ref() string        { return heads + w.Branch }
func (w Worktree) targetName() string { return strings.TrimPrefix(w.Target, heads) }

// Target returns what the workspace has checked out, for Worktree.Target. The branch may have no commit yet.
func (g Git) Target(ctx context.Context, dir string) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	if err := r.refuseIgnored(); err != nil {
		return "", err
	}
	return r.head()
}

func (r runner) head() (string, error) {
	ref, err := r.lookup("symbolic-ref", "--quiet", "HEAD")
	return cmp.Or(ref, "HEAD"), err
}

// targetTip returns where Target is, or "" if it awaits its first commit.
func (r repository) targetTip(w Worktree) (string, error) {
	tip, err := r.resolve(w.Target)
	if tip != "" || err != nil {
		return tip, err
	}
	if head, err := r.head(); err != nil || head == w.Target || w.Target == "HEAD" {
		return "", err
	}
	return "", fmt.Errorf("the branch %s, which this task began from, is gone: make it again in %s", w.targetName(), r.dir)
}

// tips returns where the branch and Target are.
func (r repository) tips(w Worktree) (branch, target string, err error) {
	if branch, err = r.resolve(w.ref()); err != nil {
		return "", "", err
	}
	if branch == "" {
		return "", "", fmt.Errorf("the task's branch %s is gone from %s: run the task again to make it anew", w.Branch, r.dir)
	}
	target, err = r.targetTip(w)
	return branch, target, err
}

// FreeBranch returns wanted, or wanted with a number, such that no branch has
// that name. If a branch is named like a folder of it, its slashes become dashes.
func (g Git) FreeBranch(ctx context.Context, dir, wanted string) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	if err := r.do("check-ref-format", heads+wanted); declined(err) || strings.HasPrefix(wanted, "-") {
		return "", fmt.Errorf("git does not allow %q as the name of a branch", wanted)
	}
	out, err := r.ask("for-each-ref", "--format=%(refname:lstrip=2)/", heads)
	// Branches are files, and some file systems take no notice of case.
	taken := strings.Split(strings.ToLower(out), "\n")
	if slices.ContainsFunc(taken, func(branch string) bool { return branch != "" && strings.HasPrefix(strings.ToLower(wanted), branch) }) {
		wanted = strings.ReplaceAll(wanted, "/", "-")
	}
	name := wanted
	for n := 2; slices.ContainsFunc(taken, func(branch string) bool { return strings.HasPrefix(branch, strings.ToLower(name)+"/") }); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name, err
}

// Ensure makes the worktree and its branch, with submodules, if they are missing
// or half made, and leaves a whole one as it is. fresh says that the files were
// just checked out. The workspace's own path below Root exists afterwards.
func (g Git) Ensure(ctx context.Context, w Worktree) (fresh bool, err error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return false, err
	}
	_, fresh, err = r.ensure(w)
	return fresh, err
}

func (r repository) ensure(w Worktree) (tree repository, fresh bool, err error) {
	tree, whole, err := r.reopen(w.Root)
	if err != nil {
		return tree, false, err
	}
	tip, err := r.ensureBranch(w, tree, whole)
	if err != nil {
		return tree, false, err
	}
	if whole {
		if err := tree.finishUpdate(r); err != nil {
			return tree, false, err
		}
		return tree, false, os.MkdirAll(tree.file(tree.below), 0o777)
	}
	if tree, err = r.addWorktree(w.Root, tip); err != nil {
		return tree, false, err
	}
	if err := tree.do("symbolic-ref", "HEAD", w.ref()); err != nil {
		return tree, false, err
	}
	if err := tree.checkOut(tip, r); err != nil {
		return tree, false, err
	}
	return tree, true, tree.finish(r, w.Copy)
}

func (r repository) ensureBranch(w Worktree, tree repository, whole bool) (tip string, err error) {
	if filepath.IsLocal(w.Branch) {
		_ = os.Remove(filepath.Join(r.common, w.ref()+".lock"))
	}
	if tip, err = r.resolve(w.ref()); tip != "" || err != nil {
		return tip, err
	}
	// An agent may have renamed the branch. Its worktree still knows where that was.
	if whole {
		tip, _ = tree.resolve("HEAD")
	}
	if tip == "" {
		if tip, err = r.startingPoint(w); err != nil {
			return "", err
		}
	}
	return tip, r.do("update-ref", w.ref(), tip, "")
}

// startingPoint is Target's tip or, since a worktree needs a commit, an empty one that all tasks share.
func (r repository) startingPoint(w Worktree) (string, error) {
	if tip, err := r.targetTip(w); tip != "" || err != nil {
		return tip, err
	}
	empty, err := r.ask("mktree")
	if err != nil {
		return "", err
	}
	return r.timeless().commitTree(empty, "Begin")
}

// BranchSpan is from the branch's merge base with Target to its tip.
func (g Git) BranchSpan(ctx context.Context, w Worktree) (Span, error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return Span{}, err
	}
	branch, target, err := r.tips(w)
	if err != nil || target == "" {
		return Span{To: branch}, err
	}
	base, err := r.lookup("merge-base", branch, target)
	return Span{base, branch}, err
}

// Retire removes the worktree and its branch, unless work would be lost. Then it says why they are kept.
func (g Git) Retire(ctx context.Context, w Worktree) (kept string, err error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return "", err
	}
	tree, whole, err := r.reopen(w.Root)
	if err != nil {
		return "", err
	}
	branch, err := r.resolve(w.ref())
	if err != nil {
		return "", err
	}
	tips := []string{branch}
	if whole {
		if kept, err := tree.unsaved(); kept != "" || err != nil {
			return kept, err
		}
		head, err := tree.resolve("HEAD")
		if err != nil {
			return "", err
		}
		tips = append(tips, head)
	} else if files, _ := os.ReadDir(tree.dir); tree.own == "" && len(files) > 0 {
		return "Git no longer knows the worktree, so its files may be the only copy.", nil
	}
	for _, tip := range slices.Compact(tips) {
		if unmerged, err := r.unmerged(w, tip); err != nil {
			return "", err
		} else if unmerged {
			return fmt.Sprintf("It has work that is not merged into %s.", w.targetName()), nil
		}
	}
	if err := r.removeWorktree(r.common, tree.dir); err != nil || branch == "" {
		return "", err
	}
	if user, err := r.holder(w.ref()); err != nil {
		return "", err
	} else if user != "" {
		return fmt.Sprintf("The branch %s is checked out in %s.", w.Branch, user), nil
	}
	return "", r.do("update-ref", "-d", w.ref(), branch)
}

// unsaved says what the worktree has that no commit of the repository does, or "".
func (r repository) unsaved() (string, error) {
	lines, err := r.list("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return "", err
	}
	copied := r.copied()
	var dirty []string
	for _, line := range lines {
		if !strings.HasPrefix(line, "??") || !copied[line[3:]] {
			dirty = append(dirty, line[3:])
		}
	}
	if len(dirty) > 0 {
		return fmt.Sprintf("It has uncommitted changes in %s.", some(r.allShown(dirty))), nil
	}
	path, err := r.unpushedSubmodule()
	if path == "" {
		return "", err
	}
	return fmt.Sprintf("The submodule %s has commits that were not pushed.", r.shown(path)), nil
}

// some names paths in a sentence of bounded length.
func some(paths []string) string {
	const most = 10
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
