package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Save commits the task's change on its branch, in the worktree and in the person's
// repository. If something is unfinished it leaves all as it is. It can be repeated.
func (g Git) Save(ctx context.Context, w Worktree) (Result, error) {
	return withWorktree(ctx, g, w, func(t *worktree) (Result, error) { return t.judge(t.save()) })
}

// Sync is Save, and then brings in what others have put on the task's branch: its subtasks, or the person.
// Without a worktree it returns what that branch has.
func (g Git) Sync(ctx context.Context, w Worktree) (Result, error) {
	result, err := withWorktree(ctx, g, w, func(t *worktree) (Result, error) { return t.judge(t.sync()) })
	if !errors.Is(err, errNoWorktree) {
		return result, err
	}
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return result, err
	}
	result.Span, err = r.savedSpan(w)
	if err != nil {
		return result, err
	}
	if result.To == "" {
		return result, fmt.Errorf("the task's working copy and its branch %s are gone: run the task again to make them anew", w.Branch)
	}
	return result, nil
}

func (t *worktree) isNews(theirs string) bool {
	return theirs != "" && theirs != t.Published && theirs != t.Tip
}

func (t *worktree) judge(result Result, err error) (Result, error) {
	if err != nil {
		return result, err
	}
	theirs, err := t.person.resolve(t.w.ref())
	if err != nil {
		return result, err
	}
	result.BranchMoved, result.MayHavePruned = theirs != t.Tip, t.Warning != ""
	result.Unmerged, err = t.unmerged(t.w, result.Span)
	return result, err
}

func (t *worktree) sync() (Result, error) {
	result, err := t.save()
	if err != nil || len(result.Unfinished) > 0 {
		return result, err
	}
	theirs, err := t.person.resolve(t.w.ref())
	if err != nil || !t.isNews(theirs) {
		return result, err
	}
	conflicts, err := t.bringInBranch(theirs)
	if err != nil {
		return result, err
	}
	result, err = t.save()
	if len(conflicts) > 0 && len(result.Unfinished) > 0 {
		result.Unfinished = slices.Insert(result.Unfinished, 0, "New commits on "+t.w.Branch+" conflict with the work.")
	}
	return result, err
}

func (t *worktree) save() (Result, error) {
	t.unlock(t.w.Branch)
	t.unfollow(t.w.Target)
	if err := t.finishChange(); err != nil {
		return Result{}, err
	}
	if err := t.endSetUp(); err != nil {
		return Result{}, err
	}
	found, err := t.inspect()
	if err != nil && t.ctx.Err() == nil && t.hasLostHistory() {
		return t.beginAgain()
	}
	if err != nil {
		return found.Result, err
	}
	if len(found.Unfinished) > 0 {
		// The agent may bring the files over from another branch, where nothing would show their origin.
		if t.namesCommit("HEAD") && t.hasLostHistory() {
			t.notePruned()
		}
		return found.Result, t.rememberUnfinished(found)
	}
	if t.Incoming != "" {
		if merged, err := t.contains(found.head, t.Incoming); err != nil {
			return found.Result, err
		} else if merged {
			t.Published = t.Incoming
		}
	}
	if err := t.noteTaken(found.head); err != nil {
		return found.Result, err
	}
	if err := t.commit(found); err != nil {
		return found.Result, err
	}
	t.Base, t.Tip, t.Seen = found.From, found.To, nil
	t.Merging, t.Incoming, t.Conflicts = "", "", nil
	t.clearUnmarked()
	if err := t.seeTarget(); err != nil {
		return found.Result, err
	}
	if err := t.remember(); err != nil {
		return found.Result, err
	}
	if err := t.carrySubmodules(); err != nil {
		return found.Result, err
	}
	if err := t.publish(); err != nil {
		return found.Result, err
	}
	return found.Result, t.remember()
}

// rememberUnfinished keeps what a later look could no longer tell: which markers are real, and where the target has been.
func (t *worktree) rememberUnfinished(found inspection) error {
	t.Conflicts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Conflicts, found.marked))))
	positions, err := t.targetPositions()
	if err != nil {
		return err
	}
	t.Seen = positions
	return t.remember()
}

// commit puts the worktree on the task's branch, at the result.
func (t *worktree) commit(found inspection) error {
	if found.stray != nil {
		from, _, err := t.withoutProvided(found.stray.tree, found.From)
		if err != nil {
			return err
		}
		return t.change(change{From: from, To: found.To, Head: found.To, Leave: found.stray.ref})
	}
	current, err := t.private.resolve(t.w.ref())
	if err != nil {
		return err
	}
	if current != found.To {
		if err := t.send(t.private, found.To, current); err != nil {
			return err
		}
		if err := t.pointBranch(found.To); err != nil {
			return err
		}
	}
	if err := t.watchAll(); err != nil {
		return err
	}
	if err := t.do("read-tree", "--reset", found.To); err != nil {
		return err
	}
	return t.clearMerge()
}

func (t *worktree) clearMerge() (err error) {
	for _, name := range []string{"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "AUTO_MERGE", "SQUASH_MSG"} {
		err = cmp.Or(err, os.RemoveAll(t.gitPath(name)))
	}
	return err
}

// publish gives the person's repository the task's commits, and moves its branch to them. It leaves
// the branch alone while the person has it checked out, or has commits on it that the task lacks.
func (t *worktree) publish() error {
	theirs, err := t.person.resolve(t.w.ref())
	if err != nil {
		return err
	}
	if theirs == t.Tip {
		t.Published = theirs
		return nil
	}
	if !t.HasCommit(t.ctx, t.w.Workspace, t.Tip) {
		if err := t.shareFilteredFiles(); err != nil {
			return err
		}
		target, err := t.person.resolve(t.w.Target)
		if err != nil {
			return err
		}
		if err := t.send(t.person, t.Tip, theirs, target); err != nil {
			return err
		}
	}
	if t.isNews(theirs) {
		return nil
	}
	if theirs != "" {
		if holder, err := t.holder(t.w.ref()); holder != "" || err != nil {
			return err
		}
	}
	_ = os.Remove(filepath.Join(t.common, filepath.FromSlash(t.w.ref())+".lock"))
	if err := t.person.do("update-ref", "-m", "Agentco", t.w.ref(), t.Tip, theirs); err != nil {
		return err
	}
	t.Published = t.Tip
	return nil
}

// shareFilteredFiles lets the person's filters see the files that the task has changed.
// One such as Git LFS keeps their content in the repository in which it runs.
func (t *worktree) shareFilteredFiles() error {
	changed, err := t.listDiff(Span{t.Base, t.Tip}, nil, "--name-only", "--diff-filter=AM")
	if err != nil || len(changed) == 0 {
		return err
	}
	attributes, err := t.fed(strings.Join(changed, "\x00")+"\x00").list("check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return err
	}
	persons := t.runner
	persons.settings = settings
	for fields := range slices.Chunk(attributes, 3) {
		if info, err := os.Lstat(t.file(fields[0])); err == nil && info.Mode().IsRegular() && fields[len(fields)-1] != "unspecified" {
			if err := persons.do("hash-object", "--", fields[0]); err != nil {
				return err
			}
		}
	}
	// Those of the agent's earlier commits are no longer on disk.
	return copyTree(t.gitPath("lfs/objects"), filepath.Join(t.common, "lfs", "objects"))
}
