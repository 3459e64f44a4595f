package folders

import (
	"context"
	"fmt"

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
	return k.doMergeJob(ctx, op)
}

// mergeJobs has the function of each stage of a merge or a revert that the app does itself. Each
// ends its job through the store: with FinishJob if all went well, which moves on to the next stage.
var mergeJobs = map[model.Stage]func(merging, context.Context) error{
	model.StageMerge:  merging.prepare,
	model.StageCommit: merging.commit,
	model.StageLand:   merging.land,
}

func (k *Keeper) doMergeJob(ctx context.Context, op model.Operation) error {
	w, err := k.Store.WorktreeOf(ctx, op.TaskID)
	if err != nil {
		return err
	}
	task, err := k.Store.Task(ctx, op.TaskID)
	if err != nil {
		return err
	}
	m := merging{Keeper: k, git: k.git(k.markerOf(op.ID), w.WorkspaceID), op: op, task: task, w: *w}
	m.tree, err = k.gitWorktree(ctx, *w)
	if err != nil {
		return m.fail(ctx, err)
	}
	job, found := mergeJobs[op.Stage]
	if !found {
		return m.fail(ctx, fmt.Errorf("the stage %s has no job", op.Stage))
	}
	return job(m, ctx)
}

func (k *Keeper) rollBack(ctx context.Context, op model.Operation) error {
	if op.RollbackRunID == nil {
		return k.Store.FinishJob(ctx, op.ID, "")
	}
	stretch, err := k.Store.StretchFrom(ctx, *op.RollbackRunID)
	if err != nil {
		return k.failRollback(ctx, op, err)
	}
	files, err := k.move(ctx, op.ID, stretch, false)
	if err != nil {
		return k.failRollback(ctx, op, err)
	}
	return k.Store.RolledBack(ctx, op.ID, stretch.From, files)
}

// failRollback fails the operation, unless the cause is one for which the job is tried again.
func (k *Keeper) failRollback(ctx context.Context, op model.Operation, cause error) error {
	if code := model.CodeOf(cause); code == model.Unavailable || code == model.Internal {
		return cause
	}
	return k.Store.FailJob(context.WithoutCancel(ctx), op.ID, "The rollback failed, so the new work has not started. "+k.withoutSecrets(ctx, op.TaskID, cause.Error()))
}
