package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// These read a folder in which someone may be at work. They use an index of their own, and
// write only to the store, so the git that runs there meets no lock and no change.

// Look is Inspect, after which the store can show the change, also the commits that only the worktree has.
func (g Git) Look(ctx context.Context, w Worktree) (Result, error) {
	result, err := withWorktree(ctx, g, w, func(t *worktree) (Result, error) {
		found, err := t.inspect()
		if err != nil || found.To == t.Tip {
			return found.Result, err
		}
		return found.Result, t.send(t.stored.runner, found.To, t.Tip, found.From)
	})
	if errors.Is(err, errNoWorktree) {
		result.Span, err = g.SavedSpan(ctx, w)
	}
	return result, err
}

// LookAtFolder returns a commit in the store with the files that one of the person's folders has now.
// With confined, a sandbox can write the folder, so git starts no program that it could find there.
func (g Git) LookAtFolder(ctx context.Context, dir string, confined bool) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	scratch, err := r.scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	r.runner = r.onIndex(index)
	if confined {
		r.runner, err = r.withoutFilters()
		if err != nil {
			return "", err
		}
	}
	if err := r.seed(index); err != nil {
		return "", err
	}
	if err := r.overlookSubmodules(); err != nil {
		return "", err
	}
	if _, err := r.addAll(r.below); err != nil {
		return "", err
	}
	return r.commitIndex(nil)
}

// withoutFilters turns off the person's filters, but for those that read no program from the folder.
func (r repository) withoutFilters() (runner, error) {
	config, err := r.person.configEntries()
	var off []string
	for _, entry := range config {
		if name, isFilter := strings.CutPrefix(entry.key, "filter."); isFilter && !readsNoProgram(name) {
			off = append(off, entry.key+"=")
		}
	}
	return r.configured(off...), err
}

// KeepSeen keeps a commit that the person has reviewed for as long as the checkpoints of a run.
func (g Git) KeepSeen(ctx context.Context, dir, runID, commit string) error {
	r, err := g.open(ctx, dir)
	if err != nil {
		return err
	}
	if err := r.keep([]string{commit}); err != nil {
		return err
	}
	return r.store().do("update-ref", checkpointRefs+runID+"/seen", commit)
}
