package folders

import (
	"context"
	"errors"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// CleanUp parks the throwaways that are done with, and the worktrees of closed tasks
// that hold nothing unmerged. It removes the checkpoints of removed runs, and the caches of removed workspaces.
// With again it also looks at the worktrees that it has kept before.
func (fm *Manager) CleanUp(ctx context.Context, again bool) error {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	left, err := fm.Store.Leftovers(ctx, again)
	for _, w := range left.Worktrees {
		if failure := fm.retire(ctx, w); model.CodeOf(failure) != model.Busy {
			err = errors.Join(err, failure)
		}
	}
	for store, runIDs := range left.Checkpoints {
		if failure := fm.reader(store).Forget(ctx, runIDs); failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		fm.compact(ctx, store)
		err = errors.Join(err, fm.Store.NoteForgotten(ctx, runIDs))
	}
	fm.crowded.Range(func(store, _ any) bool {
		fm.crowded.Delete(store)
		fm.compact(ctx, store.(string))
		return true
	})
	return errors.Join(err, fm.moveCheckpointsOut(ctx), fm.tendWarmFolders(ctx), fm.discardCaches(ctx), fm.reader("").EndAbandonedGuards(ctx))
}

// compact only frees room, so a failure is left to the next time.
func (fm *Manager) compact(ctx context.Context, store string) {
	if err := fm.compactStore(ctx, store); err != nil {
		fm.Log.Info("cannot compact the checkpoints now", "workspace", store, "error", err)
	}
}

func (fm *Manager) compactStore(ctx context.Context, store string) error {
	// A store outlives its workspace.
	w, err := fm.Store.Workspace(ctx, store)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return err
	}
	return fm.reader(store).Compact(ctx, w.RealPath)
}

// moveCheckpointsOut finishes an upgrade. A repository that is not there is looked for again the next time.
func (fm *Manager) moveCheckpointsOut(ctx context.Context) error {
	all, err := fm.Store.CheckpointsToMove(ctx)
	for _, c := range all {
		if db.RepositoryOf(c.Origin) == "" || !hasFiles(c.Origin) {
			continue
		}
		failure := fm.reader(c.Store).MoveCheckpointsOut(ctx, c.Origin, c.Wanted, c.Forgotten, c.Leave)
		if failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		err = errors.Join(err, fm.Store.NoteCheckpointsMoved(ctx, c))
	}
	return err
}

func (fm *Manager) retire(ctx context.Context, w model.Worktree) error {
	reservation := db.NewReservation(w.ID, w.Root, "the clean-up of "+w.TaskKey)
	err := fm.Reserver.With(ctx, reservation, func() error {
		// The task may have been reopened before the reservation.
		left, err := fm.Store.Leftovers(ctx, true)
		if !slices.ContainsFunc(left.Worktrees, func(other model.Worktree) bool { return other.ID == w.ID }) {
			return err
		}
		kept, err := fm.retireUnlessKept(ctx, reservation, w)
		if err != nil {
			kept = err.Error()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fm.Store.NoteRetired(ctx, w, kept)
	})
	if err != nil {
		return err
	}
	// Only now could the next task have the folder's lock.
	if bytes, parked := fm.reader("").Parked(w.Root); parked {
		return fm.Store.KeepWarm(ctx, w, bytes)
	}
	return nil
}

func (fm *Manager) retireUnlessKept(ctx context.Context, reservation db.Reservation, w model.Worktree) (kept string, err error) {
	if w.Branch == "" || w.OnlyCopy != "" && hasFiles(w.Root) {
		return w.OnlyCopy, nil
	}
	tree, err := fm.gitWorktree(ctx, w)
	if err != nil {
		return "", err
	}
	return fm.git(fm.markerOf(reservation.Holder), w.WorkspaceID).Retire(ctx, tree, w.MergedTip)
}
