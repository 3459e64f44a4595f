package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentco/agentco/connectors/disk"
)

// Ensure readies a worktree for a run, and returns where its work stands. It makes the worktree
// and its branch if they are missing or half made, and otherwise is Sync. The workspace's own path below Root exists afterwards.
func (g Git) Ensure(ctx context.Context, w Worktree) (result Result, err error) {
	t, done, err := g.openWorktree(ctx, w)
	if err != nil {
		return result, err
	}
	defer done()
	if t.Tip == "" {
		result.Made = true
		result.SetUp, err = t.makeAnew()
		result.Span = Span{t.Base, t.Tip}
	} else {
		result, err = t.sync()
	}
	if err != nil {
		return result, err
	}
	return result, t.prepareForRun()
}

// prepareForRun shows the worktree what the person's repository has now.
func (t *worktree) prepareForRun() error {
	if err := os.MkdirAll(t.file(t.below), 0o777); err != nil {
		return err
	}
	// Each of these waits for git, and none reads what another writes.
	hidden := t.hidden()
	var all errgroup.Group
	all.Go(func() error { return t.inherit(hidden) })
	all.Go(func() error { return t.mirrorRefs(t.w.ref()) })
	all.Go(t.seeTarget)
	if err := all.Wait(); err != nil {
		return err
	}
	if err := t.remember(); err != nil {
		return err
	}
	// A remote's branch moves only with a fetch.
	if strings.HasPrefix(t.w.Target, remotes) {
		return nil
	}
	return t.followTarget(t.w.Target)
}

// makeAnew checks the task's work out, or for a new task its target. It reports whether the folder has come with its set-up.
func (t *worktree) makeAnew() (setUp bool, err error) {
	start, published, err := t.startingPoint()
	if err != nil {
		return false, err
	}
	if err := t.beginAnew(); err != nil {
		return false, err
	}
	t.state = state{Task: t.w.Task, Branch: t.w.Branch, Base: start.From, Tip: start.To, Published: published}
	if !t.HasCommit(t.ctx, t.w.Workspace, t.Tip) {
		if err := t.send(t.private, t.Tip); err != nil {
			return false, err
		}
	}
	if err := t.pointBranch(t.Tip); err != nil {
		return false, err
	}
	setUp, err = t.checkOut(t.Tip, t.w.Recipe)
	if err != nil {
		return false, err
	}
	if err := t.checkOutSubmodules(); err != nil {
		return false, err
	}
	if err := t.provideCopies(); err != nil {
		return false, err
	}
	if setUp {
		if err := t.provideWarmSetUp(); err != nil {
			return false, err
		}
	}
	if err := t.publish(); err != nil {
		return false, err
	}
	if err := t.remember(); err != nil {
		return false, err
	}
	return setUp, os.Remove(filepath.Join(t.home, makingFile))
}

// beginAnew leaves an empty folder with an empty repository.
func (t *worktree) beginAnew() error {
	// Files that were not just being checked out may be somebody's only copy.
	making := filepath.Join(t.home, makingFile)
	if hasFiles(t.dir) && !exists(making) {
		if err := disk.Rename(t.dir, fmt.Sprintf("%s.kept-%d", t.dir, time.Now().UnixMilli())); err != nil {
			return err
		}
	}
	if err := removeAll(t.dir); err != nil {
		return err
	}
	if err := t.dropLinked(); err != nil {
		return err
	}
	if err := t.create(); err != nil {
		return err
	}
	return writeFile(making, "")
}

// startingPoint returns the task's change so far, and where the person's branch is.
func (t *worktree) startingPoint() (start Span, published string, err error) {
	if published, err = t.person.resolve(t.w.ref()); err != nil {
		return start, "", err
	}
	if published != "" || t.w.Saved.To != "" {
		if start, err = t.stored.savedSpan(t.w); start.To != "" || err != nil {
			return start, published, err
		}
	}
	target, err := t.targetTip(t.w)
	if target != "" || err != nil {
		return Span{target, target}, "", err
	}
	// A worktree needs a commit, so all tasks of an empty repository share an empty one.
	empty, err := t.stored.ask("mktree")
	if err != nil {
		return start, "", err
	}
	target, err = t.stored.timeless().commitTree(empty, "Begin")
	return Span{target, target}, "", err
}

// pointBranch puts the private repository on the task's branch, at a commit that it has.
func (t *worktree) pointBranch(commit string) error {
	if err := t.private.do("update-ref", "-m", "Agentco", t.w.ref(), commit); err != nil {
		return err
	}
	return writeFile(t.gitPath("HEAD"), "ref: "+t.w.ref()+"\n")
}
