package folders

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

// DoJob does the stage of an operation that has no run, and stores what came of
// it. An error is the database's. It can be repeated, after a crash too.
func (k *Keeper) DoJob(ctx context.Context, operationID string) error {
	op, err := k.Store.Operation(ctx, operationID)
	if model.CodeOf(err) == model.NotFound {
		return nil
	}
	if err != nil || !op.InJob {
		return err
	}
	if err := k.Outwait(ctx, op.ID); err != nil {
		return err
	}
	// An app that closes leaves git to finish, and the next one does the job again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), localPatience)
	defer cancel()
	if op.Stage == model.StageRollback {
		return k.rollBack(ctx, op)
	}
	w, err := k.Store.WorktreeOf(ctx, op.TaskID)
	if err != nil {
		return err
	}
	return k.advanceMerge(ctx, op, *w)
}

func (k *Keeper) rollBack(ctx context.Context, op model.Operation) error {
	if op.RollbackRunID == nil {
		return k.Store.SkipRollback(ctx, op.ID)
	}
	stretch, err := k.Store.StretchFrom(ctx, *op.RollbackRunID)
	files := 0
	if err == nil {
		files, err = k.move(ctx, op.ID, stretch, false)
	}
	switch model.CodeOf(err) {
	case "":
		return k.Store.RolledBack(ctx, op.ID, stretch.From, files)
	case model.Unavailable, model.Internal:
		return err
	default:
		return k.Store.FailJob(context.WithoutCancel(ctx), op.ID, "The rollback failed, so the new work has not started. "+k.withoutSecrets(ctx, op.TaskID, err.Error()))
	}
}
