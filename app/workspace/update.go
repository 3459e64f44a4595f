package workspace

import (
	"context"
)

// A change takes a worktree's files and branch from one state to another. It is
// remembered until it is complete, so that a crash cannot leave half of it.
type change struct {
	// From and To are the files before and after, without the provisions.
	From, To string
	// Theirs is the other side of any conflicts.
	Theirs string
	// Head is where the branch goes, and Leave a branch that is deleted.
	Head, Leave string
}

func (t *worktree) change(c change) error {
	t.Pending = &c
	if err := t.remember(); err != nil {
		return err
	}
	return t.finishChange()
}

func (t *worktree) finishChange() error {
	c := t.Pending
	if c == nil {
		return nil
	}
	edits, err := t.edits([]Span{{c.From, c.To}}, ".")
	if err != nil {
		return err
	}
	files, err := t.timeless().commitTree(c.To+"^{tree}", "Files", c.Head)
	if err != nil {
		return err
	}
	if err := t.send(t.private, files, t.Tip); err != nil {
		return err
	}
	if err := t.dropSubmodules(edits); err != nil {
		return err
	}
	if err := t.watchAll(); err != nil {
		return err
	}
	// With two trees, git leaves the files alone that are the same in both, and so what the set-up changed in them.
	if err := t.do("read-tree", "--reset", c.From); err != nil {
		return err
	}
	if err := t.do("read-tree", "--reset", "-u", c.From, c.To); err != nil {
		return err
	}
	if err := t.checkOutSubmodules(); err != nil {
		return err
	}
	if err := t.pointBranch(c.Head); err != nil {
		return err
	}
	if err := t.clearMerge(); err != nil {
		return err
	}
	if c.Leave != "" {
		if err := t.private.do("update-ref", "-d", c.Leave); err != nil {
			return err
		}
	}
	if t.Merging != "" {
		if err := writeFile(t.gitPath("MERGE_HEAD"), t.Merging+"\n"); err != nil {
			return err
		}
	}
	for _, e := range edits {
		delete(t.Provided, e.path)
	}
	if len(t.Conflicts) > 0 && c.Theirs != "" {
		if err := t.showUnmarked(c.To, c.Theirs); err != nil {
			return err
		}
	}
	t.Pending = nil
	return t.remember()
}

func (t *worktree) mergingName() string {
	if t.Taking.Head != "" {
		return "the pull request's branch"
	}
	if t.Incoming != "" {
		return t.w.Branch
	}
	return t.w.targetName()
}

// Update brings the target's changes into a worktree, and leaves conflicts marked in the files
// for an agent that cannot run git. It does nothing, and reports so, while something is unfinished there.
func (g Git) Update(ctx context.Context, w Worktree) (updated bool, err error) {
	return withWorktree(ctx, g, w, func(t *worktree) (bool, error) {
		result, err := t.save()
		if err != nil || len(result.Unfinished) > 0 {
			return false, err
		}
		conflicts, err := t.bringInTarget()
		if err != nil {
			return false, err
		}
		if len(conflicts) == 0 {
			if _, err := t.save(); err != nil {
				return false, err
			}
		}
		return true, t.prepareForRun()
	})
}

func (t *worktree) bringInTarget() (conflicts []string, err error) {
	target, err := t.targetTip(t.w)
	if err != nil || target == "" || target == t.Base {
		return nil, err
	}
	t.Seen = append(t.Seen, target)
	anchored, err := t.contains(target, t.Base)
	if err != nil {
		return nil, err
	}
	if anchored {
		return t.bringIn(t.Base, target)
	}
	// The target has dropped commits that the task began from, so its history begins anew.
	merged, conflicts, err := t.mergeTrees(t.Base, t.Tip, target)
	if err != nil {
		return nil, err
	}
	t.Conflicts = conflicts
	return conflicts, t.change(change{From: t.Tip, To: merged, Theirs: target, Head: target})
}

// bringInBranch merges where others have taken the task's branch.
func (t *worktree) bringInBranch(theirs string) (conflicts []string, err error) {
	t.Incoming = theirs
	if t.Tip == t.Published {
		return nil, t.change(change{From: t.Tip, To: theirs, Head: theirs})
	}
	from := t.Published
	if from == "" {
		if from, err = t.lookup("merge-base", t.Tip, theirs); err != nil {
			return nil, err
		}
	}
	return t.bringIn(from, theirs)
}

// bringIn merges the way from one commit to another into the task's branch.
func (t *worktree) bringIn(from, to string) (conflicts []string, err error) {
	merged, conflicts, err := t.mergeTrees(from, t.Tip, to)
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		t.Merging, t.Conflicts = to, conflicts
		return conflicts, t.change(change{From: t.Tip, To: merged, Theirs: to, Head: t.Tip})
	}
	head := to
	if t.Tip != from {
		if head, err = t.commitTree(merged, "Merge "+t.mergingName(), t.Tip, to); err != nil {
			return nil, err
		}
	}
	return nil, t.change(change{From: t.Tip, To: merged, Head: head})
}
