package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Retire parks the worktree and removes its branch, unless work would be lost. Then it says why they are kept.
// merged is the result of the task that has landed, if one has.
func (g Git) Retire(ctx context.Context, w Worktree, merged string) (kept string, err error) {
	t, done, err := g.openWorktree(ctx, w)
	if err != nil {
		return "", err
	}
	defer done()
	if t.Tip != "" {
		if kept, err := t.whyKeep(merged); kept != "" || err != nil {
			return kept, err
		}
	} else if hasFiles(t.dir) && !exists(t.home) {
		return "Git no longer knows its folder, so its files may be the only copy.", nil
	}
	branch, err := t.person.resolve(w.ref())
	if err != nil {
		return "", err
	}
	if branch != "" && branch != t.Published {
		change, err := t.stored.savedSpan(w)
		if err != nil {
			return "", err
		}
		if kept, err := t.whyUnmerged(change, merged); kept != "" || err != nil {
			return kept, err
		}
	}
	if err := t.parkOwn(); err != nil || branch == "" {
		return "", err
	}
	if holder, err := t.holder(w.ref()); err != nil {
		return "", err
	} else if holder != "" {
		return fmt.Sprintf("The branch %s is checked out in %s.", w.Branch, holder), nil
	}
	return "", t.person.do("update-ref", "-d", w.ref(), branch)
}

// parkOwn leaves alone a folder that is another task's.
func (t *worktree) parkOwn() error {
	if t.foreign {
		return nil
	}
	if err := t.dropLinked(); err != nil {
		return err
	}
	return t.park(t.w.Target, nil)
}

func (t *worktree) whyKeep(merged string) (string, error) {
	found, err := t.inspect()
	if err != nil {
		return "", err
	}
	if reasons := slices.Concat(found.Unfinished, found.LeftOut); len(reasons) > 0 {
		return strings.Join(reasons, " "), nil
	}
	unsaved, err := t.listDiff(Span{t.Tip, found.To}, nil, "--name-only")
	if err != nil {
		return "", err
	}
	if len(unsaved) > 0 {
		return fmt.Sprintf("It has uncommitted changes in %s.", some(t.allShown(unsaved))), nil
	}
	return t.whyUnmerged(Span{t.Base, t.Tip}, merged)
}

func (t *worktree) whyUnmerged(change Span, merged string) (string, error) {
	// The target may have changed the same lines again since.
	if landed, _ := t.stored.resolve(merged); landed != "" {
		change.From = landed
	}
	if unmerged, err := t.stored.unmerged(t.w, change); !unmerged || err != nil {
		return "", err
	}
	return fmt.Sprintf("It has work that is not merged into %s.", t.w.targetName()), nil
}
