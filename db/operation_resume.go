package db

import (
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Resume lets a task go on. Work that was submitted is not done again: a review
// or merge that was cut short goes on. Resuming a task that is already on its
// way changes nothing, except that a connector or a broken target for which it waits is tried again.
func (s *Store) Resume(ctx context.Context, taskID string, how model.Resumption) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Task, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return task, err
		}
		assignee := task.AssigneeAgentID
		if how.AssigneeAgentID != "" {
			assignee = &how.AssigneeAgentID
		}
		if err := Agents.CheckRef(t, "assigneeAgentId", &assignee, task.CompanyID); err != nil {
			return task, err
		}
		if how.Fresh {
			if err := t.dropSession(task); err != nil {
				return task, err
			}
		}
		if err := t.resumeTask(task, assignee); err != nil {
			return task, err
		}
		return Tasks.Get(t, task.ID)
	})
}

func (t *Tx) resumeTask(task model.Task, assignee *string) error {
	if err := task.RefuseIfTakenOver(); err != nil {
		return err
	}
	reassigned := model.OrZero(assignee) != model.OrZero(task.AssigneeAgentID)
	terminated, err := sqlite.Scalar[string](t, "SELECT name FROM agents WHERE id = ? AND status = 'terminated'", assignee)
	if err != nil {
		return err
	}
	last, err := Operations.Find(t, "r.task_id = ? AND r.stage <> 'queued' ORDER BY r."+IsOpenOperation+" DESC, r.seq DESC", task.ID)
	if err != nil {
		return err
	}
	op := model.OrZero(last)
	unfinished, err := t.leftUnfinished(op, task)
	if err != nil {
		return err
	}
	switch {
	case task.Status == model.TaskDone || task.Status == model.TaskCancelled:
		return model.Errorf(model.Conflict, "%s is %s. Reopen it to have it run again.", task.Key, task.Status)
	case assignee == nil:
		return model.Errorf(model.Conflict, "%s has no assignee. Name the agent that should resume it.", task.Key)
	case op.Status == model.OperationStopping:
		return model.Errorf(model.Busy, "%s is still stopping. Resume it once it has stopped.", task.Key)
	case op.Open() && task.Status != model.TaskTodo:
		if reassigned {
			return model.Errorf(model.Busy, "%s is being worked on. Stop it before you reassign it.", task.Key)
		}
		return t.tryStageNow(op, task)
	case unfinished && !reassigned:
		return t.reopen(last, task, nil)
	case terminated != "":
		return model.Errorf(model.Conflict, "%s is terminated. Name another agent to resume %s.", terminated, task.Key)
	case task.Status != model.TaskTodo || reassigned:
		return t.requeueTask(task, *assignee)
	case task.WaitsFor == model.WaitSetUp:
		t.MarkStateChanged()
		return Tasks.Update(t, task.ID, sqlite.Columns{"retry_at": nil})
	case isForConnector(task.WaitsFor):
		return t.tryConnectorOf(*assignee)
	default:
		return nil
	}
}

// leftUnfinished reports whether a task's last operation was cut short in the
// review or merge of work that has not been sent back or rewound since.
func (t *Tx) leftUnfinished(last model.Operation, task model.Task) (bool, error) {
	switch {
	case task.Status == model.TaskTodo || task.Stopped == model.StoppedWaiting:
		return false, nil
	case last.Kind == model.KindMerge || last.Stage == model.StageCheck:
		return task.Status == model.TaskInReview && last.Status != model.OperationCompleted, nil
	}
	review, err := t.reviewOf(last.ID)
	return model.OrZero(review).Status == model.ReviewIncomplete, err
}

func (t *Tx) requeueTask(task model.Task, agentID string) error {
	values := sqlite.Columns{"assignee_agent_id": agentID, "auto_resumes": 0, "rounds": 0}
	if agentID != model.OrZero(task.AssigneeAgentID) {
		if err := t.keepFolder(task, values); err != nil {
			return err
		}
		if err := t.dropModel(model.OrZero(task.AssigneeAgentID), agentID, values); err != nil {
			return err
		}
	}
	return t.MoveTask(task, model.TaskTodo, "", nil, values)
}

// isForConnector reports whether a wait is one that trying the connector again may end.
func isForConnector(kind model.WaitKind) bool {
	return kind == model.WaitRateLimit || kind == model.WaitProvider || kind == model.WaitSignIn
}

// tryStageNow ends the wait of a review for its reviewer's connector, or of a merge for its target.
func (t *Tx) tryStageNow(op model.Operation, task model.Task) error {
	if task.ReviewerAgentID != nil && isForConnector(model.OrZero(task.Waiting).For) {
		return t.tryConnectorOf(*task.ReviewerAgentID)
	}
	return t.retryMerges("id = ?", op.ID)
}

func (t *Tx) tryConnectorOf(agentID string) error {
	id, err := sqlite.Scalar[string](t, "SELECT connector_id FROM agents WHERE id = ?", agentID)
	if err != nil {
		return err
	}
	if err := t.TryConnectorNow(id); err != nil {
		return err
	}
	return t.Announce("connector", id, "updated", id+" is tried again", model.Event{})
}

// ResumeOperation reopens an operation that was cut short, at a new epoch,
// where that repeats no work. deadline, if set, replaces its own.
func (s *Store) ResumeOperation(ctx context.Context, id string, deadline *time.Time) (model.Operation, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Operation, error) {
		op, err := Operations.Get(t, id)
		if err != nil || op.Status == model.OperationRunning {
			return op, err
		}
		task, err := Tasks.Get(t, op.TaskID)
		if err != nil {
			return op, err
		}
		until := op.Deadline
		if deadline != nil {
			if err := model.CheckYear("deadline", *deadline); err != nil {
				return op, err
			}
			until = new(model.At(*deadline))
		}
		if err := t.refuseResume(op, task, until); err != nil {
			return op, err
		}
		if err := t.reopen(&op, task, until); err != nil {
			return op, err
		}
		return Operations.Get(t, id)
	})
}

func (t *Tx) refuseResume(op model.Operation, task model.Task, deadline *model.Time) error {
	facts, err := sqlite.Scalar[struct{ Started, Submitted, Overtaken bool }](t, `SELECT
		EXISTS (SELECT 1 FROM runs WHERE operation_id = ?1 AND kind = 'work' AND started_at IS NOT NULL) AS started,
		EXISTS (SELECT 1 FROM runs r JOIN submissions s ON s.run_id = r.id WHERE r.operation_id = ?1) AS submitted,
		EXISTS (SELECT 1 FROM operations WHERE task_id = ?2 AND seq > ?3 AND stage <> 'queued')
			OR EXISTS (SELECT 1 FROM runs WHERE operation_id = ?1 AND rewind_id IS NOT NULL) AS overtaken`, op.ID, task.ID, op.Seq)
	switch {
	case err != nil:
		return err
	case op.Status == model.OperationStopping:
		return model.Errorf(model.Busy, "The job on %s is still stopping. Resume it once it has stopped.", task.Key)
	case op.Kind == model.KindRevert:
		return model.Errorf(model.Conflict, "A revert is not resumed. Revert %s again instead.", task.Key)
	case op.Status == model.OperationCompleted:
		return model.Errorf(model.Conflict, "The job on %s has completed, so there is nothing to resume.", task.Key)
	case facts.Started && (!facts.Submitted || op.Stage == model.StageWork):
		return model.Errorf(model.ResumeNotSafe, "The work on %s began and was not submitted, so its effects are unknown. Resume the task instead, which starts from its progress notes.", task.Key)
	case task.OperationID != nil:
		return model.Errorf(model.Busy, "%s has another job under way.", task.Key)
	case facts.Overtaken || task.Status == model.TaskDone || task.Status == model.TaskCancelled:
		return model.Errorf(model.Conflict, "%s has moved on since this job. Start a new one.", task.Key)
	case deadline != nil && *deadline <= t.Now:
		return model.ErrorAt("deadline", "", model.Errorf(model.Conflict, "The deadline, %s, has passed. Resume it with a later one.", *deadline))
	}
	return t.refuseIfReserved(task)
}

// reopen puts an operation back in its task's queue. One that got as far as its
// review comes back to that review, with the verdicts that it has.
func (t *Tx) reopen(op *model.Operation, task model.Task, deadline *model.Time) error {
	if err := t.refuseIfReserved(task); err != nil {
		return err
	}
	if op.Kind == model.KindMerge {
		if err := t.refuseSecondWinner(task); err != nil {
			return err
		}
	}
	if err := t.Exec("UPDATE tasks SET stopped = '', auto_resumes = 0 WHERE id = ?", task.ID); err != nil {
		return err
	}
	_, reviewing, err := sqlite.First[string](t, "SELECT id FROM reviews WHERE operation_id = ?", op.ID)
	if err != nil {
		return err
	}
	values := sqlite.Columns{"status": model.OperationRunning, "epoch": op.Epoch + 1, "deadline": deadline, "detail": "", "stop_reason": "", "set_up": false, "merge_tries": 0}
	if reviewing || (op.Kind == model.KindWork && (op.Stage == model.StageReview || op.Stage == model.StageCheck)) {
		if err := t.moveOperation(op, values); err != nil {
			return err
		}
		if err := t.beginReview(op, task); err != nil {
			return err
		}
		return t.AdvanceQueue(task.ID)
	}
	if err := t.moveOperation(op, values.With("stage", model.StageQueued)); err != nil {
		return err
	}
	return t.AdvanceQueue(task.ID)
}
