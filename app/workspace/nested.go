package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// This file is about work that is in another repository than the task's: in a submodule, or in one that the agent made.

func nestedRepository(path string) string {
	return fmt.Sprintf("%s is a git repository of its own, so its files cannot land. Delete %[1]s/.git to make them a part of this work, "+
		"or else delete the folder.", strings.TrimSuffix(path, "/"))
}

// isSubmoduleIn reports whether the .gitmodules of a tree names a path.
func (r runner) isSubmoduleIn(tree, path string) bool {
	entries, _ := r.list("config", "-z", "--blob", tree+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	return slices.ContainsFunc(entries, func(entry string) bool { return strings.HasSuffix(entry, "\n"+path) })
}

// pathOf returns where a submodule is, from the top.
func (t *worktree) pathOf(sub runner) string {
	return filepath.ToSlash(strings.TrimPrefix(sub.dir, t.dir)[1:])
}

// personsCopy returns git in the person's own checkout of a submodule, which may be missing.
func (t *worktree) personsCopy(sub runner) runner {
	return t.in(t.ctx, filepath.Join(t.person.dir, t.pathOf(sub)))
}

func (t *worktree) submoduleStatus() (map[string]string, error) {
	status := map[string]string{}
	err := t.eachSubmodule(func(sub runner) (err error) {
		status[t.pathOf(sub)], err = sub.ask("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
		return err
	})
	return status, err
}

// checkSubmodules looks for work that a commit of tree would not hold.
func (t *worktree) checkSubmodules(found *inspection, tree string) error {
	edits, err := t.edits([]Span{{found.From, tree}}, ".")
	if err != nil {
		return err
	}
	var nested []string
	for _, e := range edits {
		if e.to.submodule() && !t.isSubmoduleIn(tree, e.path) {
			nested = append(nested, e.path)
			found.Unfinished = append(found.Unfinished, t.whyNested(e.path))
		}
	}
	if t.confined {
		return nil // They are looked at when the sandbox has ended.
	}
	status, err := t.submoduleStatus()
	if err != nil {
		return err
	}
	return t.eachSubmodule(func(sub runner) error {
		path := t.pathOf(sub)
		if _, provided := t.Provided[path]; provided || slices.Contains(nested, path) {
			return nil
		}
		if status[path] != "" && status[path] != t.SubmoduleStatus[path] {
			found.Unfinished = append(found.Unfinished, fmt.Sprintf("The submodule %s has uncommitted changes. Commit them there, or discard them.", t.shown(path)))
		}
		return t.checkSubmoduleCommits(found, sub)
	})
}

func (t *worktree) whyNested(path string) string {
	if t.in(t.ctx, t.file(path)).isTop() {
		return nestedRepository(t.shown(path))
	}
	return fmt.Sprintf(`Git still takes %s for a repository of its own. Undo that with "git rm --cached".`, t.shown(path))
}

func (t *worktree) checkSubmoduleCommits(found *inspection, sub runner) error {
	name := t.shown(t.pathOf(sub))
	own, err := sub.unpushed("HEAD")
	switch {
	case err != nil:
		return err
	case own && t.personsCopy(sub).isTop(), t.isOnlyOnTaskBranches(sub):
		found.Notes = append(found.Notes, fmt.Sprintf(`The submodule %s has new commits. They are on an "agentco" branch of your copy: push them before you push %s.`,
			name, t.w.targetName()))
	case own:
		found.Unfinished = append(found.Unfinished, fmt.Sprintf("The submodule %s has commits that exist nowhere else, and the person has no copy of it to take them. Push them, or undo them.", name))
	}
	aside, err := sub.unpushed("--branches", "refs/stash", "^HEAD")
	if aside {
		found.LeftOut = append(found.LeftOut, fmt.Sprintf("The submodule %s has commits on another branch or in its stash, which do not land.", name))
	}
	return err
}

// isOnlyOnTaskBranches reports whether a submodule is at a commit that a subtask made, and that the person has yet to push.
func (t *worktree) isOnlyOnTaskBranches(sub runner) bool {
	head, _ := sub.resolve("HEAD")
	theirs := t.personsCopy(sub)
	if !theirs.isTop() {
		return false
	}
	commit, _ := theirs.ask("rev-list", "--max-count=1", "--ignore-missing", head, "--not", "HEAD", "--remotes", "--exclude=agentco*", "--branches", "--")
	return commit != ""
}

// checkIgnoredRepositories names those that the agent made in an ignored folder, if their commits are nowhere else.
func (t *worktree) checkIgnoredRepositories(found *inspection) error {
	if t.confined {
		return nil
	}
	ignored, err := t.ignoredOutright()
	for _, entry := range ignored {
		nested := t.in(t.ctx, t.file(entry))
		if !strings.HasSuffix(entry, "/") || t.provides(strings.TrimSuffix(entry, "/")) || !nested.isTop() {
			continue
		}
		if own, _ := nested.unpushed("HEAD", "--branches"); own {
			found.LeftOut = append(found.LeftOut, fmt.Sprintf("%s is an ignored git repository of its own, whose commits do not land.", t.shown(entry)))
		}
	}
	return err
}

// rewindSubmodules checks out in each submodule what it had before some spans. It fails rather than lose a change there.
func (t *worktree) rewindSubmodules(spans []Span) error {
	edits, err := t.edits(spans, ".")
	if err != nil {
		return err
	}
	for _, e := range edits {
		if sub := t.in(t.ctx, t.file(e.path)); e.from.submodule() && e.to.submodule() && sub.isTop() {
			if err := sub.do("checkout", "--quiet", "--detach", e.from.id); err != nil {
				return err
			}
		}
	}
	return nil
}

// carrySubmodules puts the new commits of submodules on a branch of the person's copies, so that what lands can be checked out.
func (t *worktree) carrySubmodules() error {
	return t.eachSubmodule(func(sub runner) error {
		theirs := t.personsCopy(sub)
		if own, err := sub.unpushed("HEAD"); !own || !theirs.isTop() {
			return err
		}
		return theirs.do("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", sub.dir, "+HEAD:"+t.w.ref())
	})
}
