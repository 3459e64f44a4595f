package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// These follow an operation's alias in SQL.
const (
	IsOpenOperation   = "status IN ('running', 'stopping')"
	IsActiveOperation = IsOpenOperation + " AND stage <> 'queued'"
)

var Operations = NewTable[model.Operation]("operations", "operation", `
	SELECT r.*, (SELECT key FROM tasks WHERE id = r.task_id) AS task_key, (SELECT title FROM tasks WHERE id = r.task_id) AS task_title,
		(SELECT `+shownReviewStatus+` FROM reviews WHERE operation_id = r.id) AS review_status,
		(SELECT id FROM runs WHERE operation_id = r.id AND ended_at IS NULL) AS run_id,
		(SELECT count(*) FROM operations WHERE group_id = r.group_id AND group_place < r.group_place) AS ahead
	FROM operations r`)

// Operation returns one operation.
func (s *Store) Operation(ctx context.Context, id string) (model.Operation, error) {
	return Operations.Read(ctx, s, id)
}

// Operations lists operations, newest first.
func (s *Store) Operations(ctx context.Context, by model.OperationFilter, page model.Page) (model.List[model.Operation], error) {
	f := sqlite.Filter{NewestFirst: true}
	if by.Open {
		f.Conditions = []string{"r." + IsOpenOperation}
	}
	return Operations.Page(ctx, s, f.And("r.company_id = ?", by.CompanyID).
		And("r.task_id = ?", by.TaskID).And("r.batch_id = ?", by.BatchID), page)
}

func (t *Tx) activeOperation(taskID string) (*model.Operation, error) {
	return Operations.Find(t, "r.task_id = ? AND r."+IsActiveOperation, taskID)
}

func (t *Tx) hasOpenOperation(taskID string) (bool, error) {
	return sqlite.Scalar[bool](t, "SELECT 1 FROM operations WHERE task_id = ? AND "+IsOpenOperation, taskID)
}

func (t *Tx) insertOperation(task model.Task, kind model.OperationKind, stage model.Stage, values sqlite.Columns) (model.Operation, error) {
	id, err := Operations.Insert(t, values.With("company_id", task.CompanyID).With("task_id", task.ID).
		With("kind", kind).With("stage", stage).With("status", model.OperationRunning).With("requested_by", t.Actor))
	if err != nil {
		return model.Operation{}, err
	}
	op, err := Operations.Get(t, id)
	if err != nil {
		return op, err
	}
	return op, t.announceOperation(op, "created")
}

// moveOperation changes an operation, and updates op to match.
func (t *Tx) moveOperation(op *model.Operation, values sqlite.Columns) (err error) {
	if err := Operations.Update(t, op.ID, values); err != nil {
		return err
	}
	*op, err = Operations.Get(t, op.ID)
	if err != nil {
		return err
	}
	return t.announceOperation(*op, "updated")
}

func (t *Tx) announceOperation(op model.Operation, verb string) error {
	about := op.About()
	about.Data = model.PayloadOf(model.Transition{Status: string(op.Status), Stage: op.Stage, Reason: op.Detail})
	return t.Announce("operation", op.ID, verb, op.InWords(), about)
}

// CloseOperation ends an operation and frees what it holds. The caller moves
// the task, and then calls advanceQueue.
func (t *Tx) CloseOperation(op *model.Operation, status model.OperationStatus, detail string) error {
	if err := t.release(op.ID); err != nil {
		return err
	}
	if err := t.Exec("UPDATE reviews SET status = 'incomplete', updated_at = ? WHERE operation_id = ? AND status = 'running'", t.Now, op.ID); err != nil {
		return err
	}
	if err := t.leaveTarget(*op); err != nil {
		return err
	}
	values := sqlite.Columns{"status": status, "detail": detail, "alone": false, "in_job": false, "retry_at": nil, "remote_tries": 0}
	if err := t.moveOperation(op, forgetFailure(values)); err != nil {
		return err
	}
	if op.GroupID == nil {
		return nil
	}
	return t.leaveGroup(op.ID)
}

func (t *Tx) operationAndTask(id string) (model.Operation, model.Task, error) {
	op, err := Operations.Get(t, id)
	if err != nil {
		return op, model.Task{}, err
	}
	task, err := Tasks.Get(t, op.TaskID)
	return op, task, err
}
