package folders

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
)

// Tidy removes the throwaway worktrees that are done with, the worktrees of
// closed tasks that hold nothing unmerged, and the checkpoints of removed runs.
// With again it also looks at the worktrees that it has kept before.
func (k *Keeper) Tidy(ctx context.Context, again bool) error {
	ctx, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	left, err := k.Store.Leftovers(ctx, again)
	for _, w := range left.Worktrees {
		if failure := k.retire(ctx, w); db.CodeOf(failure) != db.Busy {
			err = errors.Join(err, failure)
		}
	}
	for origin, runIDs := range left.Checkpoints {
		// A repository that has gone has taken its refs along.
		_ = k.reader().Forget(ctx, origin, func(runID string) bool { return !slices.Contains(runIDs, runID) })
		err = errors.Join(err, k.Store.NoteForgotten(ctx, runIDs))
	}
	return errors.Join(err, k.discardThrowaways(ctx))
}

func (k *Keeper) retire(ctx context.Context, w db.Worktree) error {
	reservation := db.NewReservation(w.ID, w.Root, "the clean-up of "+w.TaskKey)
	return k.Desk.With(ctx, reservation, func() error {
		// The task may have been reopened before the reservation.
		left, err := k.Store.Leftovers(ctx, true)
		if !slices.ContainsFunc(left.Worktrees, func(other db.Worktree) bool { return other.ID == w.ID }) {
			return err
		}
		var kept string
		if w.Branch != "" {
			if kept, err = k.git(reservation.Holder).Retire(ctx, gitWorktree(w)); err != nil {
				kept = err.Error()
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return k.Store.NoteRetired(ctx, w, kept)
	})
}

func (k *Keeper) discardThrowaways(ctx context.Context) (err error) {
	entries, _ := os.ReadDir(k.Store.ThrowawayDir())
	for _, entry := range entries {
		root := filepath.Join(k.Store.ThrowawayDir(), entry.Name())
		id, _, _ := strings.Cut(entry.Name(), ".")
		op, missing := k.Store.Operation(ctx, id)
		if missing != nil && db.CodeOf(missing) != db.NotFound {
			return missing
		}
		if op.Status != db.OperationStopping && (!op.Open() || !strings.HasPrefix(root, k.Store.ThrowawayRoot(id, op.Epoch))) {
			err = errors.Join(err, k.reader().Discard(ctx, root))
		}
	}
	return err
}
