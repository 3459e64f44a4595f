package folders

import (
	"context"
	"errors"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
)

// DoJob does the stage of an operation that has no run, and stores what came of
// it. An error is the database's. It can be repeated, after a crash too.
func (k *Keeper) DoJob(ctx context.Context, operationID string) error {
	op, err := k.Store.Operation(ctx, operationID)
	if db.CodeOf(err) == db.NotFound {
		return nil
	}
	if err != nil || !op.InJob {
		return err
	}
	if err := Outwait(ctx, op.ID); err != nil {
		return err
	}
	// An app that closes leaves git to finish, and the next one does the job again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), localPatience)
	defer cancel()
	if op.Stage == db.StageRollback {
		return k.rollBack(ctx, op)
	}
	w, err := k.Store.WorktreeOf(ctx, op.TaskID)
	if err != nil {
		return err
	}
	if op.Stage == db.StageMerge {
		return k.prepareMerge(ctx, op, *w)
	}
	switch err := k.git(op.ID).Land(ctx, gitWorktree(*w), workspace.Merge{Onto: op.MergeOnto, Commit: op.MergeCommit}); {
	case err == nil:
		return k.Store.MergeLanded(ctx, op.ID)
	case errors.Is(err, workspace.ErrMoved):
		return k.Store.MergeOutrun(ctx, op.ID)
	default:
		return k.failMerge(ctx, op, err)
	}
}

func (k *Keeper) prepareMerge(ctx context.Context, op db.Operation, w db.Worktree) error {
	task, err := k.Store.Task(ctx, op.TaskID)
	if err != nil {
		return err
	}
	message := "Merge " + task.Key + ": " + task.Title
	merge, err := k.git(op.ID).PrepareMerge(ctx, gitWorktree(w), message)
	if err != nil {
		return k.failMerge(ctx, op, err)
	}
	if len(merge.Conflicts) > 0 {
		paths := k.withoutSecrets(ctx, task.ID, strings.Join(merge.Conflicts, "\x00"))
		return k.Store.MergeConflicted(ctx, op.ID, strings.Split(paths, "\x00"))
	}
	if merge, err = k.guardMerge(ctx, task, w, merge, message); err != nil {
		return k.Store.FailJob(context.WithoutCancel(ctx), op.ID, err.Error())
	}
	return k.Store.MergePrepared(ctx, op.ID, merge.Onto, merge.Commit)
}

func (k *Keeper) failMerge(ctx context.Context, op db.Operation, cause error) error {
	return k.Store.FailJob(context.WithoutCancel(ctx), op.ID, k.withoutSecrets(ctx, op.TaskID, Sentence(op.TaskKey+" was not merged", cause)))
}

func (k *Keeper) rollBack(ctx context.Context, op db.Operation) error {
	if op.RollbackRunID == nil {
		return k.Store.SkipRollback(ctx, op.ID)
	}
	stretch, err := k.Store.StretchFrom(ctx, *op.RollbackRunID)
	files := 0
	if err == nil {
		files, err = k.move(ctx, op.ID, stretch, false)
	}
	switch db.CodeOf(err) {
	case "":
		return k.Store.RolledBack(ctx, op.ID, stretch.From, files)
	case db.Unavailable, db.Internal:
		return err
	default:
		return k.Store.FailJob(context.WithoutCancel(ctx), op.ID, "The rollback failed, so the new work has not started. "+k.withoutSecrets(ctx, op.TaskID, err.Error()))
	}
}
