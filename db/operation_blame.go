package db

import (
	"context"
	"fmt"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A set-up or a check that fails is tried once more, and in a merge then on the target alone. Only
// if the target passes does the work go back to its agent. The merges into a broken target wait behind one
// approval. Each is tried again when the target moves, and the oldest also now and then, in case the cause lies outside git.

// forgetFailure adds to an operation's values that no command is in doubt.
func forgetFailure(values sqlite.Columns) sqlite.Columns {
	return values.With("failed_stage", "").With("failure", "").With("failure_details", "")
}

func (t *Tx) tryAgain(op *model.Operation, evidence string) error {
	return t.moveOperation(op, sqlite.Columns{"failed_stage": op.Stage, "failure_details": evidence})
}

// tryAgainCold is tryAgain for a check that had an earlier set-up or build. Its new epoch gets neither.
func (t *Tx) tryAgainCold(op *model.Operation, task model.Task, evidence string) error {
	op.FailedStage = op.Stage
	facts, err := t.stageFacts(*op, task)
	if err != nil {
		return err
	}
	evidence += "\n\nThat try had an earlier set-up or build, and the second had not. If this happens again, see whether the workspace's set-up inputs lack a file, or its set-up does something outside its folder."
	return t.moveOperation(op, sqlite.Columns{
		"stage": model.StageAfter(model.RouteMerge, model.StageMerge, facts), "epoch": op.Epoch + 1, "failed_stage": op.FailedStage, "failure_details": evidence,
	})
}

// noteFlaky follows a command that has passed. It does nothing unless that was its second try.
func (t *Tx) noteFlaky(op *model.Operation, task model.Task, run model.Run) error {
	if op.FailedStage != op.Stage {
		return nil
	}
	comment := fmt.Sprintf("%s is flaky: it failed, and then passed on the same files. That does not count against %s.\n\n%s\n\nThe first try ended like this:\n\n%s",
		run.AgentName, task.Key, model.Indented(run.Command), model.Indented(op.FailureDetails))
	if err := t.addComment(task, model.System, comment); err != nil {
		return err
	}
	return t.moveOperation(op, forgetFailure(sqlite.Columns{"flaky": true}))
}

// tryTarget raises the epoch, which gives the target a throwaway that the work has left nothing in.
func (t *Tx) tryTarget(op *model.Operation, task model.Task, cause, details string) error {
	op.FailedStage = op.Stage
	facts, err := t.stageFacts(*op, task)
	if err != nil {
		return err
	}
	stage := model.StageAfter(model.RouteTarget, "", facts)
	if stage == "" {
		// The command has been removed meanwhile.
		return t.startOver(op, sqlite.Columns{})
	}
	return t.moveOperation(op, sqlite.Columns{"stage": stage, "epoch": op.Epoch + 1, "failed_stage": op.FailedStage, "failure": cause, "failure_details": details})
}

func (t *Tx) mergeUnchecked(op *model.Operation, task model.Task) error {
	comment := fmt.Sprintf("For %s %s, and on its parent's branch without it too. So it is merged there, and the whole must pass when the parent is merged.", task.Key, op.Failure)
	if err := t.addComment(task, model.System, comment); err != nil {
		return err
	}
	next := model.StageCommit
	if op.Committed {
		next = model.StageLand
	}
	return t.moveOperation(op, forgetFailure(sqlite.Columns{"stage": next}))
}

// brokenTarget returns the pending approval that says that a task's target is broken, or nil.
func (t *Tx) brokenTarget(task model.Task) (*model.Approval, error) {
	return Approvals.Find(t, `r.company_id = ? AND r.status = 'pending' AND r.kind = 'target' AND r.details ->> 'target' = ?
		AND r.subject_id = (SELECT workspace_id FROM worktrees WHERE id = ?)`, task.CompanyID, task.Target, task.ID)
}

// awaitTarget frees the repository, and lets a merge wait. run is the target's, which has failed.
func (t *Tx) awaitTarget(op *model.Operation, task model.Task, run model.Run, evidence string) error {
	a, err := t.brokenTarget(task)
	if err != nil {
		return err
	}
	if a == nil {
		asked, err := t.requestApproval(model.TargetApproval(run, model.OrZero(task.Target), op.MergeOnto, evidence))
		if err != nil {
			return err
		}
		a = &asked
	}
	hasOlder, err := sqlite.Scalar[bool](t, "SELECT 1 FROM operations WHERE held_by = ? AND seq < ?", a.ID, op.Seq)
	if err != nil {
		return err
	}
	// A merge that leaves the trying to an older one is not tried by the clock.
	retryAt := model.Never
	if !hasOlder {
		retryAt = model.At(t.Now.Time().Add(t.outagePause().Recheck()))
	}
	if err := t.release(op.ID); err != nil {
		return err
	}
	values := sqlite.Columns{"stage": model.StageMerge, "epoch": op.Epoch + 1, "set_up": false, "merge_tries": 0, "held_by": a.ID, "retry_at": retryAt, "remote_trouble": ""}
	if err := t.moveOperation(op, values); err != nil {
		return err
	}
	return t.leaveGroup(op.ID)
}

// noteTargetWorks takes back the approval of a task's target, which has passed, and lets its merges go on.
func (t *Tx) noteTargetWorks(task model.Task) error {
	a, err := t.brokenTarget(task)
	if err != nil || a == nil {
		return err
	}
	if err := t.withdrawApprovals("r.id = ?", a.ID); err != nil {
		return err
	}
	return t.Exec("UPDATE operations SET held_by = NULL, retry_at = NULL WHERE held_by = ?", a.ID)
}

// leaveTarget follows the end of an operation. The approval that it waited for goes with the last that does.
func (t *Tx) leaveTarget(op model.Operation) error {
	if op.HeldBy == nil {
		return nil
	}
	if err := Operations.Update(t, op.ID, sqlite.Columns{"held_by": nil, "retry_at": nil}); err != nil {
		return err
	}
	if err := t.Exec("UPDATE operations SET retry_at = min(retry_at, ?) WHERE seq = (SELECT min(seq) FROM operations WHERE held_by = ?)",
		model.At(t.Now.Time().Add(t.outagePause().Recheck())), op.HeldBy); err != nil {
		return err
	}
	return t.withdrawApprovals("r.id = ?1 AND NOT EXISTS (SELECT 1 FROM operations WHERE held_by = ?1)", op.HeldBy)
}

// applyTargetAnswer tries the merges again, or on a denial gives their work back to its agents.
func (t *Tx) applyTargetAnswer(a model.Approval) error {
	held, err := Operations.Where(t, "r.held_by = ? ORDER BY r.seq", a.ID)
	if err != nil {
		return err
	}
	if err := t.Exec("UPDATE operations SET held_by = NULL, retry_at = NULL WHERE held_by = ?", a.ID); err != nil || a.Status != model.ApprovalDenied {
		return err
	}
	for _, op := range held {
		// One that is being tried again just now comes to its own end.
		if op.Stage != model.StageMerge || op.InJob {
			continue
		}
		task, err := Tasks.Get(t, op.TaskID)
		if err != nil {
			return err
		}
		if err := t.refuseMerge(&op, task, op.Failure, op.FailureDetails); err != nil {
			return err
		}
		if err := t.addComment(task, model.User, a.Answer); err != nil {
			return err
		}
		if err := t.AdvanceQueue(task.ID); err != nil {
			return err
		}
	}
	return nil
}

// HeldMerges returns the merges that wait for a broken target.
func (s *Store) HeldMerges(ctx context.Context) ([]model.Operation, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Operation, error) {
		return Operations.Where(t, "r.held_by IS NOT NULL AND r.retry_at > ? AND r.remote_trouble = ''", model.At(time.Now()))
	})
}

// RetryMerge ends the wait of a merge whose target has moved.
func (s *Store) RetryMerge(ctx context.Context, operationID string) error {
	return s.Write(ctx, func(t *Tx) error { return t.retryMerges("id = ?", operationID) })
}

func (t *Tx) retryMerges(condition string, args ...any) error {
	t.MarkStateChanged()
	return t.Exec("UPDATE operations SET retry_at = NULL WHERE retry_at IS NOT NULL AND "+condition, args...)
}

func (t *Tx) failedSetUps(operationID string) (int, error) {
	return sqlite.Scalar[int](t, "SELECT count(*) FROM runs WHERE operation_id = ? AND step = 'setup' AND status = 'failed'", operationID)
}

// setUpLater lets a task whose folder could not be set up wait. Its next try gets the target as it is then.
func (e *runEnd) setUpLater() error {
	failures, err := e.failedSetUps(e.op.ID)
	if err != nil {
		return err
	}
	if err := e.Exec("UPDATE worktrees SET behind = 1 WHERE id = ?", e.task.ID); err != nil {
		return err
	}
	return e.toTodo(sqlite.Columns{"retry_at": model.At(e.Now.Time().Add(e.outagePause().After(failures - 1)))})
}
