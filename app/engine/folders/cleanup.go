package folders

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// Tidy removes the throwaway worktrees that are done with, the worktrees of
// closed tasks that hold nothing unmerged, and the checkpoints of removed runs.
// With again it also looks at the worktrees that it has kept before.
func (k *Keeper) Tidy(ctx context.Context, again bool) error {
	ctx, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	left, err := k.Store.Leftovers(ctx, again)
	for _, w := range left.Worktrees {
		if failure := k.retire(ctx, w); model.CodeOf(failure) != model.Busy {
			err = errors.Join(err, failure)
		}
	}
	for store, runIDs := range left.Checkpoints {
		if failure := k.reader(store).Forget(ctx, runIDs); failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		k.compact(ctx, store)
		err = errors.Join(err, k.Store.NoteForgotten(ctx, runIDs))
	}
	k.crowded.Range(func(store, _ any) bool {
		k.crowded.Delete(store)
		k.compact(ctx, store.(string))
		return true
	})
	return errors.Join(err, k.moveCheckpointsOut(ctx), k.discardThrowaways(ctx))
}

// compact only frees room, so a failure is left to the next time.
func (k *Keeper) compact(ctx context.Context, store string) {
	if err := k.compactStore(ctx, store); err != nil {
		k.Log.Info("cannot compact the checkpoints now", "workspace", store, "error", err)
	}
}

func (k *Keeper) compactStore(ctx context.Context, store string) error {
	// A store outlives its workspace.
	w, err := k.Store.Workspace(ctx, store)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return err
	}
	return k.reader(store).Compact(ctx, w.RealPath)
}

// moveCheckpointsOut finishes an upgrade. A repository that is not there is looked for again the next time.
func (k *Keeper) moveCheckpointsOut(ctx context.Context) error {
	all, err := k.Store.CheckpointsToMove(ctx)
	for _, c := range all {
		if db.RepositoryOf(c.Origin) == "" || !hasFiles(c.Origin) {
			continue
		}
		failure := k.reader(c.Store).MoveCheckpointsOut(ctx, c.Origin, c.Wanted, c.Forgotten, c.Leave)
		if failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		err = errors.Join(err, k.Store.NoteCheckpointsMoved(ctx, c))
	}
	return err
}

func (k *Keeper) retire(ctx context.Context, w model.Worktree) error {
	reservation := db.NewReservation(w.ID, w.Root, "the clean-up of "+w.TaskKey)
	return k.Desk.With(ctx, reservation, func() error {
		// The task may have been reopened before the reservation.
		left, err := k.Store.Leftovers(ctx, true)
		if !slices.ContainsFunc(left.Worktrees, func(other model.Worktree) bool { return other.ID == w.ID }) {
			return err
		}
		kept, err := k.retireUnlessKept(ctx, reservation, w)
		if err != nil {
			kept = err.Error()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return k.Store.NoteRetired(ctx, w, kept)
	})
}

func (k *Keeper) retireUnlessKept(ctx context.Context, reservation db.Reservation, w model.Worktree) (kept string, err error) {
	if w.Branch == "" || w.OnlyCopy != "" && hasFiles(w.Root) {
		return w.OnlyCopy, nil
	}
	tree, err := k.gitWorktree(ctx, w)
	if err != nil {
		return "", err
	}
	return k.git(k.markerOf(reservation.Holder), w.WorkspaceID).Retire(ctx, tree, w.MergedTip)
}

func (k *Keeper) discardThrowaways(ctx context.Context) (err error) {
	entries, _ := os.ReadDir(k.Store.ThrowawayDir())
	for _, entry := range entries {
		root := filepath.Join(k.Store.ThrowawayDir(), entry.Name())
		id, _, _ := strings.Cut(entry.Name(), ".")
		op, missing := k.Store.Operation(ctx, id)
		if missing != nil && model.CodeOf(missing) != model.NotFound {
			return missing
		}
		if op.Status != model.OperationStopping && (!op.Open() || !strings.HasPrefix(root, k.Store.ThrowawayRoot(id, op.Epoch))) {
			err = errors.Join(err, k.reader("").Discard(root))
		}
	}
	return err
}
