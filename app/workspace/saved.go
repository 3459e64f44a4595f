package workspace

import (
	"context"
	"slices"
	"strings"
)

// SavedSpan is the task's change as it was last saved, for a worktree that is in use or is missing. It is empty if there is none.
func (g Git) SavedSpan(ctx context.Context, w Worktree) (Span, error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return Span{}, err
	}
	return r.savedSpan(w)
}

func (r repository) savedSpan(w Worktree) (Span, error) {
	tip, err := r.person.resolve(w.ref())
	if err != nil {
		return Span{}, err
	}
	if tip == "" && w.Saved.To != "" {
		tip, err = r.person.resolve(w.Saved.To)
		if err != nil {
			return Span{}, err
		}
	}
	if tip == "" {
		return Span{}, nil
	}
	if tip == w.Saved.To && w.Saved.From != "" {
		return w.Saved, nil
	}
	base, err := r.forkPoint(w, tip)
	return Span{base, tip}, err
}

// forkPoint finds the base of a history of which nothing is known but the database's record, if that.
func (r repository) forkPoint(w Worktree, tip string) (string, error) {
	log, err := r.targetLog(w)
	if err != nil {
		return "", err
	}
	positions, err := r.existing(append(log[:min(len(log), mostPositions)], w.Saved.From))
	if err != nil {
		return "", err
	}
	if len(positions) > 0 {
		if common, err := r.lookup(slices.Concat([]string{"merge-base", "--all", tip}, positions)...); err != nil {
			return "", err
		} else if common != "" {
			return r.joinBases(strings.Fields(common))
		}
	}
	if len(positions) == 0 && w.Target != "" {
		if _, err := r.targetTip(w); err != nil {
			return "", err
		}
	}
	// It began in an empty repository.
	return r.ask("rev-list", "--max-parents=0", "--max-count=1", tip, "--")
}
