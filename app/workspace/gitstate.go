package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A rewind of a worktree takes git's own state back with the files: the branch, the
// stash, a rebase. So the attempt is in no history that lands, and undoing it brings all of that back.

// notState is what a private repository keeps whatever is rewound.
var notState = []string{"config", "hooks", "info", "inherited", "lfs", "modules", "objects", "shallow", "worktrees"}

func (t *worktree) gitStatePath(name string) string { return filepath.Join(t.home, "states", name) }

// stateEntries returns the names of the files and folders in a git folder that are its state.
func stateEntries(gitDir string) (names []string) {
	entries, _ := os.ReadDir(gitDir)
	for _, entry := range entries {
		if !slices.Contains(notState, entry.Name()) && entry.Type()&fs.ModeSymlink == 0 {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (t *worktree) saveGitState(name string) error {
	saved := t.gitStatePath(name)
	if err := removeAll(saved); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(saved, "git"), 0o700); err != nil {
		return err
	}
	for _, entry := range stateEntries(t.gitDir) {
		if err := copyTree(t.gitPath(entry), filepath.Join(saved, "git", entry)); err != nil {
			return err
		}
	}
	// This comes last, and says that the copy is whole.
	return copyTree(filepath.Join(t.home, stateFile), filepath.Join(saved, stateFile))
}

// restoreGitState reports false if no state of that name was saved.
func (t *worktree) restoreGitState(name string) (bool, error) {
	saved := t.gitStatePath(name)
	var then state
	if err := readJSON(filepath.Join(saved, stateFile), &then); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	names := stateEntries(filepath.Join(saved, "git"))
	for _, entry := range stateEntries(t.gitDir) {
		// Without these two it would be no repository, if this were cut short.
		if entry == "HEAD" {
			continue
		}
		if err := removeAll(t.gitPath(entry)); err != nil {
			return false, err
		}
		if err := os.MkdirAll(t.gitPath("refs"), 0o777); err != nil {
			return false, err
		}
	}
	for _, entry := range names {
		if err := copyTree(filepath.Join(saved, "git", entry), t.gitPath(entry)); err != nil {
			return false, err
		}
	}
	if err := writeFile(t.gitPath("HEAD"), readFile(filepath.Join(saved, "git", "HEAD"))); err != nil {
		return false, err
	}
	// The person's branch stays where it is until the next save, and so do the provided files.
	provided := maps.Clone(then.Provided)
	then.Published, then.provisions = t.Published, t.provisions
	t.state = then
	for path, p := range provided {
		t.provide(path, p.From, p.To)
	}
	if err := t.remember(); err != nil {
		return false, err
	}
	if err := t.takeName(); err != nil {
		return false, err
	}
	return true, t.mirrorRefs(t.w.ref())
}

// Travel is a rewind of a worktree, or its undoing.
type Travel struct {
	Spans []Span
	// RunID is the first run that is taken back, or brought back.
	RunID string
	Undo  bool
	// Merge is for an undo after the task has been merged. It marks what conflicts with that work, and does not refuse.
	Merge bool
}

// PlanWorktreeRewind is PlanRewind for a worktree.
func (g Git) PlanWorktreeRewind(ctx context.Context, w Worktree, spans []Span) (Rewinding, error) {
	return withWorktree(ctx, g, w, func(t *worktree) (Rewinding, error) {
		plan, _, err := t.whole().planRewind(spans)
		return plan, err
	})
}

// RewindWorktree is Rewind for a worktree. It also returns where the work then stands.
func (g Git) RewindWorktree(ctx context.Context, w Worktree, travel Travel) (done Rewinding, result Result, err error) {
	if _, err := g.Ensure(ctx, w); err != nil {
		return done, result, err
	}
	result, err = withWorktree(ctx, g, w, func(t *worktree) (Result, error) {
		if travel.Merge {
			return t.mergeBack(travel.Spans)
		}
		if travel.Undo && t.hasChangedSince(travel.RunID) {
			done.Conflicts = []string{"the stash of its working copy, or what git has under way there,"}
			return Result{}, nil
		}
		if done, _, err = t.whole().planRewind(travel.Spans); err != nil || len(done.Conflicts) > 0 {
			return Result{}, err
		}
		wanted, forUndo := travel.RunID, travel.RunID+".undo"
		if travel.Undo {
			wanted = forUndo
			// The branches that have been made since stay, beside those that come back.
			if err := t.addBranchesTo(forUndo); err != nil {
				return Result{}, err
			}
		} else if !exists(filepath.Join(t.gitStatePath(forUndo), stateFile)) {
			if err := t.saveGitState(forUndo); err != nil {
				return Result{}, err
			}
		}
		if done, err = t.whole().rewind(travel.Spans); err != nil {
			return Result{}, err
		}
		if err := t.rewindSubmodules(travel.Spans); err != nil {
			return Result{}, err
		}
		if err := t.returnTo(wanted); err != nil {
			return Result{}, err
		}
		if travel.Undo {
			_ = removeAll(t.gitStatePath(forUndo))
		}
		return t.judge(t.save())
	})
	return done, result, err
}

// returnTo restores a saved state. Where there is none, as after a restore in another folder, the history begins anew at the base.
func (t *worktree) returnTo(name string) error {
	if restored, err := t.restoreGitState(name); restored || err != nil || underway(t.gitDir) != nil {
		return err
	}
	return t.pointBranch(t.Base)
}

// hasChangedSince reports whether restoring another state would lose a stash or an operation that a saved one lacks.
func (t *worktree) hasChangedSince(name string) bool {
	saved := filepath.Join(t.gitStatePath(name), "git")
	if stash := readFile(t.gitPath("logs/refs/stash")); stash != "" && stash != readFile(filepath.Join(saved, "logs", "refs", "stash")) {
		return true
	}
	return underway(t.gitDir) != nil && underway(saved) == nil
}

func (t *worktree) addBranchesTo(name string) error {
	return copyTree(t.gitPath("refs/heads"), filepath.Join(t.gitStatePath(name), "git", "refs", "heads"))
}

// mergeBack applies what some spans, which lead backwards, took away.
func (t *worktree) mergeBack(spans []Span) (Result, error) {
	taken := Span{spans[0].From, spans[len(spans)-1].To}
	merged, conflicts, err := t.mergeTrees(taken.To, t.Tip, taken.From)
	if err != nil {
		return Result{}, err
	}
	t.Conflicts = conflicts
	if err := t.change(change{From: t.Tip, To: merged, Theirs: taken.From, Head: t.Tip}); err != nil {
		return Result{}, err
	}
	return t.judge(t.save())
}
