package workspace

import "strings"

// A private repository only borrows the target's commits. If an agent takes some in, and the person
// drops and prunes them before they are saved on the task's branch, its history can no longer be read.

// hasLostHistory reports whether the branch leads to objects that the person's git has pruned, while the last saved result is whole.
func (t *worktree) hasLostHistory() bool {
	whole := func(revision string) bool {
		return t.private.fed(revisions(revision, t.Base)).do("rev-list", "--objects", "--quiet", "--stdin") == nil
	}
	return underway(t.gitDir) == nil && !whole("HEAD") && whole(t.Tip)
}

// namesCommit reports whether a ref has the id of a commit, even of one that has been pruned.
func (t *worktree) namesCommit(ref string) bool {
	named, _ := t.private.lookup("rev-parse", "--quiet", "--verify", ref)
	return named != ""
}

// notePruned has every later result say that the history was lost, and so wait for the person.
func (t *worktree) notePruned() {
	t.Warning = "The agent took in commits that have since been removed from " + t.w.targetName() + " and pruned. In a file that it changed too, their lines may be left: look through the diff."
}

// beginAgain puts the branch back at the last saved result, and leaves the files as they are.
func (t *worktree) beginAgain() (Result, error) {
	t.notePruned()
	staged, _, err := t.staged()
	if err != nil {
		return Result{}, err
	}
	if err := t.do("read-tree", t.Tip); err != nil {
		return Result{}, err
	}
	if err := t.leaveOutPruned(staged); err != nil {
		return Result{}, err
	}
	if err := t.remember(); err != nil {
		return Result{}, err
	}
	if err := removeAll(t.gitPath("logs")); err != nil {
		return Result{}, err
	}
	if err := t.pointBranch(t.Tip); err != nil {
		return Result{}, err
	}
	lost := "Commits that you took from " + t.w.targetName() + " have been removed there for good, so your branch is back at its last result, with your files uncommitted. " +
		"Take out of them whatever came with those commits, such as a leaked key."
	return Result{Span: Span{t.Base, t.Tip}, Unfinished: []string{lost}}, nil
}

// leaveOutPruned keeps the files out of the task's change whose content was in the person's repository alone.
func (t *worktree) leaveOutPruned(staged map[string]version) error {
	saved, err := t.versionsIn(t.Tip)
	if err != nil {
		return err
	}
	// This also gives the store their content again.
	onDisk, err := t.readFiles()
	if err != nil {
		return err
	}
	now, err := t.versionsIn(onDisk.tree)
	if err != nil {
		return err
	}
	for path, v := range staged {
		if v == saved[path] || v != now[path] || v.submodule() {
			continue
		}
		answer, err := t.private.fed(v.id+"\n").ask("cat-file", "--batch-check")
		if err != nil {
			return err
		}
		if strings.HasSuffix(answer, " missing") {
			t.provide(path, saved[path], v)
		}
	}
	return nil
}
