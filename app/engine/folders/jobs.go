package folders

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentco/agentco/db/model"
)

// DoJob does the stage of an operation that has no run, and stores what came of
// it. An error is the database's. It can be repeated, after a crash too.
func (fm *Manager) DoJob(ctx context.Context, operationID string) error {
	op, err := fm.Store.Operation(ctx, operationID)
	if model.CodeOf(err) == model.NotFound {
		return nil
	}
	if err != nil || !op.InJob {
		return err
	}
	if err := fm.AwaitLeftoverGit(ctx, op.ID); err != nil {
		return err
	}
	// An app that closes leaves git to finish, and the next one does the job again.
	limit := localTimeout
	if op.Pushes {
		limit = networkTimeout
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	if op.Stage == model.StageRollback {
		return fm.rollBack(ctx, op)
	}
	return fm.doMergeJob(ctx, op)
}

// mergeJobs has the function of each stage of a merge or a revert that the app does itself. Each
// ends its job through the store: with FinishJob if all went well, which moves on to the next stage.
var mergeJobs = map[model.Stage]func(merging, context.Context) error{
	model.StageMerge:  merging.prepare,
	model.StageCommit: merging.commit,
	model.StageLand:   merging.land,
	model.StagePush:   merging.push,
}

func (fm *Manager) doMergeJob(ctx context.Context, op model.Operation) error {
	w, err := fm.Store.WorktreeOf(ctx, op.TaskID)
	if err != nil {
		return err
	}
	task, err := fm.Store.Task(ctx, op.TaskID)
	if err != nil {
		return err
	}
	m := merging{Manager: fm, git: fm.git(fm.markerOf(op.ID), w.WorkspaceID), op: op, task: task, w: *w}
	m.tree, err = fm.gitWorktree(ctx, *w)
	if err != nil {
		return m.fail(ctx, err)
	}
	if w.Pushes() != op.Pushes {
		return m.fail(ctx, errors.New("the delivery of its workspace has changed meanwhile. Try again"))
	}
	job, found := mergeJobs[op.Stage]
	if !found {
		return m.fail(ctx, fmt.Errorf("the stage %s has no job", op.Stage))
	}
	return job(m, ctx)
}

func (fm *Manager) rollBack(ctx context.Context, op model.Operation) error {
	if op.RollbackRunID == nil {
		return fm.Store.FinishJob(ctx, op.ID, "")
	}
	rewound, err := fm.Store.WorkFrom(ctx, *op.RollbackRunID)
	if err != nil {
		return fm.failRollback(ctx, op, err)
	}
	files, err := fm.move(ctx, op.ID, rewound, false)
	if err != nil {
		return fm.failRollback(ctx, op, err)
	}
	return fm.Store.RolledBack(ctx, op.ID, rewound.From, files)
}

// failRollback fails the operation, unless the cause is one for which the job is tried again.
func (fm *Manager) failRollback(ctx context.Context, op model.Operation, cause error) error {
	if code := model.CodeOf(cause); code == model.Unavailable || code == model.Internal {
		return cause
	}
	return fm.Store.FailJob(context.WithoutCancel(ctx), op.ID, "The rollback failed, so the new work has not started. "+fm.WithoutSecrets(ctx, op.TaskID, cause.Error()))
}
