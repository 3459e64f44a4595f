package db

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func (t *Tx) beginMerge(op *model.Operation, task model.Task) error {
	if task.Status != model.TaskInReview && task.Status != model.TaskBlocked {
		return t.CloseOperation(op, model.OperationStopped, task.Key+" is no longer in review.")
	}
	if err := t.moveOperation(op, sqlite.Columns{"stage": model.StageMerge, "pushes": task.Pushes}); err != nil {
		return err
	}
	// A merge that only a review allowed can be resumed after that review's criteria have changed.
	if op.RequestedBy == model.System && model.OrZero(task.ReviewStatus) == model.ReviewOutdated {
		return t.CloseOperation(op, model.OperationStopped, criteriaChanged(task))
	}
	if task.Branch == nil {
		unchecked, err := t.needsCheck(task.ID)
		if err != nil {
			return err
		}
		if !unchecked {
			return t.finishMerge(op, task)
		}
		if err := t.moveOperation(op, sqlite.Columns{"stage": model.StageCheck}); err != nil {
			return err
		}
	}
	if task.Status == model.TaskBlocked {
		return t.MoveTask(task, model.TaskInReview, "", &op.ID, sqlite.Columns{})
	}
	return nil
}

func (t *Tx) finishMerge(op *model.Operation, task model.Task) error {
	if err := t.CloseOperation(op, model.OperationCompleted, ""); err != nil {
		return err
	}
	return t.MoveTask(task, model.TaskDone, "", &op.ID, sqlite.Columns{"rounds": 0, "auto_resumes": 0})
}

// MergePrepared ends StageMerge with a draft of the merged result. hasHooks says that commit hooks must pass on it, and hasPushHook the push hook.
func (s *Store) MergePrepared(ctx context.Context, operationID, onto, draft string, hasHooks, hasPushHook bool) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if onto == draft && op.Kind == model.KindRevert {
			return t.CloseOperation(op, model.OperationFailed, fmt.Sprintf("%s was not reverted: %s no longer has its changes.", task.Key, model.OrZero(task.Target)))
		}
		if onto == draft && op.RestsOnOthers() {
			return t.stepOut(op)
		}
		op.MergeOnto, op.MergeCommit, op.HasHooks, op.HasPushHook = onto, draft, hasHooks, hasPushHook
		// What has failed on an earlier draft spares this one no stage.
		op.FailedStage = ""
		if err := t.beginGroup(op, task); err != nil {
			return err
		}
		values := sqlite.Columns{"merge_onto": onto, "merge_commit": draft, "has_hooks": hasHooks, "has_push_hook": hasPushHook, "retry_at": nil, "remote_trouble": ""}
		return t.nextStage(op, task, forgetFailure(values))
	})
}

// MergeConflicted ends StageMerge by returning the task to its agent.
func (s *Store) MergeConflicted(ctx context.Context, operationID string, paths []string) error {
	const most = 50
	list := strings.Join(paths[:min(len(paths), most)], "\n")
	if len(paths) > most {
		list += fmt.Sprintf("\nand %d more", len(paths)-most)
	}
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if op.RestsOnOthers() {
			return t.stepOut(op)
		}
		cause := "its branch conflicts with "
		if op.Kind == model.KindRevert {
			cause = "that conflicts with later changes of "
		}
		return t.refuseMerge(op, task, cause+model.OrZero(task.Target)+" in "+paths[0]+more(len(paths)-1),
			"Resolve the conflicts that are marked in these files:\n\n"+model.Indented(list))
	})
}

func more(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", count)
}

// refuseMerge fails a merge for a fault of the work. Its agent gets it back,
// with the target's changes in its worktree, unless its rounds are used up.
func (t *Tx) refuseMerge(op *model.Operation, task model.Task, cause, details string) error {
	why := op.Refusal() + ": " + cause + "."
	if op.Kind == model.KindRevert {
		return t.CloseOperation(op, model.OperationFailed, why+" Revert it in git, or give that to an agent as a new task.")
	}
	if err := t.CloseOperation(op, model.OperationFailed, why); err != nil {
		return err
	}
	if err := worktrees.Update(t, task.ID, sqlite.Columns{"behind": true}); err != nil {
		return err
	}
	comment := why + " The latest changes of " + model.OrZero(task.Target) + " have been brought into your folder, and Agentco commits what you leave there. " + details
	return t.returnOrBlock(op, task, comment, "branch")
}

// maxMergeTries bounds how often a merge starts over because its target moved.
const maxMergeTries = 5

// TargetMoved ends StageLand or StagePush by starting over, since the target or the pull request's branch has moved.
func (s *Store) TargetMoved(ctx context.Context, operationID string) error {
	return s.releaseJobThen(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		inGroup := op.GroupID != nil
		if inGroup {
			oneMoreTry := func(member model.Operation) sqlite.Columns {
				return sqlite.Columns{"merge_tries": member.MergeTries + 1}
			}
			if err := t.breakUpGroup(*op, oneMoreTry); err != nil {
				return err
			}
		}
		if op.MergeTries+1 >= maxMergeTries {
			moved := map[bool]string{false: model.OrZero(task.Target), true: "its branch on the remote"}[op.Pushes]
			return t.CloseOperation(op, model.OperationFailed, fmt.Sprintf("%s: %s moved %d times meanwhile. Try again.", op.Refusal(), moved, maxMergeTries))
		}
		if inGroup {
			return nil
		}
		return t.moveOperation(op, sqlite.Columns{"stage": model.StageMerge, "epoch": op.Epoch + 1, "merge_tries": op.MergeTries + 1})
	})
}

// MergeLanded ends StageLand. The task is done even if a stop came too late to prevent that.
func (s *Store) MergeLanded(ctx context.Context, operationID string) error {
	return s.withOpenJob(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if op.GroupID != nil {
			return t.landGroup(*op)
		}
		return t.finishLanding(op, task)
	})
}

func (t *Tx) finishLanding(op *model.Operation, task model.Task) error {
	if err := t.Exec(`UPDATE worktrees SET tip = ?1 WHERE tip = ?2 AND id = (SELECT parent_id FROM worktrees WHERE id = ?3)`, op.MergeCommit, op.MergeOnto, task.ID); err != nil {
		return err
	}
	if op.MergeCommit != op.MergeOnto {
		if err := t.noteTargetWorks(task); err != nil {
			return err
		}
	}
	if op.Kind == model.KindRevert {
		return t.finishRevert(op, task)
	}
	// A subtask keeps its parent_id only if that is where it has landed.
	if err := t.Exec(`UPDATE worktrees SET merge_onto = ?, merge_commit = ?, merged_tip = tip, revert_commit = NULL, kept = NULL,
			parent_id = iif(`+parentBranch("worktrees")+` IS NULL, NULL, parent_id),
			merged_run = (SELECT coalesce(max(seq), 0) FROM runs WHERE task_id = worktrees.id) WHERE id = ?`, op.MergeOnto, op.MergeCommit, task.ID); err != nil {
		return err
	}
	return t.finishMerge(op, task)
}
