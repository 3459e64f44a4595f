package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const heads = "refs/heads/"

// Target returns the full ref of the branch that a task starts from and goes to: wanted,
// or without one the branch that the person is on. That one may have no commit yet.
func (g Git) Target(ctx context.Context, dir, wanted string) (string, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	if err := r.refuseIgnored(); err != nil {
		return "", err
	}
	current, err := r.currentBranch()
	switch {
	case err != nil:
		return "", err
	case wanted != "" && heads+wanted != current:
		return heads + wanted, r.findBranch(wanted)
	case current == "":
		return "", fmt.Errorf("no branch is checked out in %s: check one out, or name one as the baseBranch of the task or its workspace", r.dir)
	}
	return current, nil
}

// BranchWithFiles returns the name of the branch that the person is on, or "" if that has no file of the folder.
func (g Git) BranchWithFiles(ctx context.Context, dir string) (string, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	branch, err := r.currentBranch()
	if branch == "" || err != nil {
		return "", err
	}
	files, err := r.lines("ls-tree", "--name-only", branch, "--", r.below)
	if len(files) == 0 || err != nil {
		return "", err
	}
	return strings.TrimPrefix(branch, heads), nil
}

// RequireBranch fails unless the person is on a branch in a folder.
func (g Git) RequireBranch(ctx context.Context, dir, wanted string) error {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return err
	}
	if head, err := r.head(); head == heads+wanted || err != nil {
		return err
	}
	return fmt.Errorf("the baseBranch is %s, and the shared folder %s has something else checked out: check out %[1]s there, or give each task a working copy", wanted, r.dir)
}

// currentBranch also knows the branch that the person has left for a bisect or a
// rebase, and the only branch that a detached HEAD is at. Otherwise it returns "".
func (r repository) currentBranch() (string, error) {
	if head, err := r.head(); head != "" || err != nil {
		return head, err
	}
	for _, ref := range []string{rebasedBranch(r.own), heads + firstLine(filepath.Join(r.own, "BISECT_START"))} {
		if tip, _ := r.resolve(ref); tip != "" && strings.HasPrefix(ref, heads) {
			return ref, nil
		}
	}
	here, err := r.lines("for-each-ref", "--format=%(refname)", "--points-at=HEAD", heads)
	here = slices.DeleteFunc(here, func(ref string) bool { return strings.HasPrefix(ref, heads+"agentco") })
	if len(here) != 1 {
		return "", err
	}
	return here[0], err
}

func rebasedBranch(gitDir string) string {
	return cmp.Or(firstLine(filepath.Join(gitDir, "rebase-merge", "head-name")), firstLine(filepath.Join(gitDir, "rebase-apply", "head-name")))
}

// findBranch makes a branch that only one remote has, as "git checkout" would.
func (r repository) findBranch(name string) error {
	if tip, err := r.resolve(heads + name); tip != "" || err != nil {
		return err
	}
	remote, err := r.lines("for-each-ref", "--format=%(refname)", "refs/remotes/*/"+name)
	if err != nil {
		return err
	}
	if len(remote) != 1 {
		return fmt.Errorf("%s has no branch %q: make it, or correct the baseBranch", r.dir, name)
	}
	return r.do("branch", "--track", "--", name, remote[0])
}

// targetTip returns where Target is, or "" if it awaits its first commit.
func (r repository) targetTip(w Worktree) (string, error) {
	tip, err := r.person.resolve(w.Target)
	if tip != "" || err != nil {
		return tip, err
	}
	if head, err := r.person.head(); err != nil || head == w.Target {
		return "", err
	}
	return "", fmt.Errorf("the branch %s, which this task goes into, is gone: make it again in %s, or give the task another baseBranch", w.targetName(), r.person.dir)
}

// FreeBranch returns wanted, or wanted with a number, such that no branch has
// that name. If a branch is named like a folder of it, its slashes become dashes.
func (g Git) FreeBranch(ctx context.Context, dir, wanted string) (string, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	if !r.allowsBranch(wanted) {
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

// plainBranch matches names that every git allows, such as those of most tasks.
var plainBranch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w-]*(/\w[\w-]*)*$`) })

func (r runner) allowsBranch(name string) bool {
	return plainBranch().MatchString(name) || (!strings.HasPrefix(name, "-") && !declined(r.do("check-ref-format", heads+name)))
}

// HasCommit reports whether the repository that dir is in has a commit or a ref.
func (g Git) HasCommit(ctx context.Context, dir, name string) bool {
	return g.CommitOf(ctx, dir, name) != ""
}

// CommitOf returns the commit that a name stands for, or "".
func (g Git) CommitOf(ctx context.Context, dir, name string) string {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return ""
	}
	id, _ := r.resolve(name)
	return id
}

// RecentSubjects returns the first lines of a branch's last commits, which show the repository's style.
func (g Git) RecentSubjects(ctx context.Context, dir, ref string) ([]string, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return nil, err
	}
	return r.lines("rev-list", "--max-count=8", "--no-merges", "--ignore-missing", "--no-commit-header", "--format=%<(100,trunc)%s", ref, "--")
}

// RestoreBranch makes a task's branch again at its saved result, if it is missing. Its subtasks need it.
func (g Git) RestoreBranch(ctx context.Context, w Worktree) error {
	r, err := g.openPlain(ctx, w.Workspace)
	if err != nil {
		return err
	}
	if tip, err := r.resolve(w.ref()); tip != "" || w.Saved.To == "" || err != nil {
		return err
	}
	return r.do("update-ref", w.ref(), w.Saved.To, "")
}
