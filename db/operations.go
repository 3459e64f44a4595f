package db

import "context"

// OperationStatus says where an operation stands.
type OperationStatus string

// The statuses of an operation.
const (
	OperationRunning   OperationStatus = "running"
	OperationStopping  OperationStatus = "stopping"
	OperationStopped   OperationStatus = "stopped"
	OperationCompleted OperationStatus = "completed"
	OperationFailed    OperationStatus = "failed"
)

// OperationKind says where an operation begins.
type OperationKind string

// The kinds of operation. One of KindWork goes on to its review.
const (
	KindWork   OperationKind = "work"
	KindReview OperationKind = "review"
	KindMerge  OperationKind = "merge"
	KindRevert OperationKind = "revert"
)

// movesTarget reports whether an operation of this kind ends with a new commit on the target.
func (k OperationKind) movesTarget() bool { return k == KindMerge || k == KindRevert }

// Stage is what an operation does next, or was doing when it ended.
type Stage string

// The stages. The app itself does StageRollback, StageMerge, StageCommit and
// StageLand; the others, but for StageQueued, are runs.
const (
	StageQueued   Stage = "queued"
	StageRollback Stage = "rollback"
	StageWork     Stage = "work"
	StageSetup    Stage = "setup"
	StageCriteria Stage = "criteria"
	StageReview   Stage = "review"
	StageMerge    Stage = "merge"
	StageHooks    Stage = "hooks"
	StageCheck    Stage = "check"
	StageCommit   Stage = "commit"
	StageLand     Stage = "land"
)

// IsJob reports whether the app itself does a stage, with no run.
func (s Stage) IsJob() bool {
	return s == StageRollback || s == StageMerge || s == StageCommit || s == StageLand
}

// Operation is one go at taking a task through work and review, or through its merge.
type Operation struct {
	Record
	CompanyID    string          `json:"companyId"`
	TaskID       string          `json:"taskId"`
	TaskKey      string          `json:"taskKey"`
	TaskTitle    string          `json:"taskTitle"`
	BatchID      *string         `json:"batchId"`
	Kind         OperationKind   `json:"kind" enum:"work,review,merge,revert"`
	Status       OperationStatus `json:"status" enum:"running,stopping,stopped,completed,failed"`
	Stage        Stage           `json:"stage" enum:"queued,rollback,work,setup,criteria,review,merge,hooks,check,commit,land" doc:"queued waits for the task's earlier operations. setup, criteria, hooks and check run the workspace's set-up command, the task's commands, the repository's commit hooks and the workspace's check command. merge makes the merged result, commit its commits, and land moves the target to those."`
	Epoch        int64           `json:"epoch" doc:"Rises with a stop and with a resume. A run of an older epoch can no longer decide anything."`
	Deadline     *Time           `json:"deadline" format:"date-time"`
	Detail       string          `json:"detail" doc:"Why it stopped or failed."`
	RunID        *string         `json:"runId" doc:"Its live run."`
	ReviewStatus *ReviewStatus   `json:"reviewStatus" enum:"running,passed,failed,undecided,incomplete,outdated" doc:"That of its review, if it got that far."`

	StopReason    Reason  `json:"-"`
	Message       string  `json:"-"`
	RequestedBy   Actor   `json:"-"`
	RollbackRunID *string `json:"-"`
	InJob         bool    `json:"-"`
	SetUp         bool    `json:"-"`
	HasHooks      bool    `json:"-"`
	MergeOnto     string  `json:"-"`
	MergeCommit   string  `json:"-"`
	MergeTries    int     `json:"-"`
}

// Open reports whether the operation has yet to end.
func (op Operation) Open() bool {
	return op.Status == OperationRunning || op.Status == OperationStopping
}

func (op Operation) about() Event {
	return Event{CompanyID: &op.CompanyID, TaskID: &op.TaskID, OperationID: &op.ID}
}

// These follow an operation's alias in SQL.
const (
	isOpenOperation   = "status IN ('running', 'stopping')"
	isActiveOperation = isOpenOperation + " AND stage <> 'queued'"
)

var operations = table[Operation]{name: "operations", noun: "operation", query: `
	SELECT r.*, (SELECT key FROM tasks WHERE id = r.task_id) AS task_key, (SELECT title FROM tasks WHERE id = r.task_id) AS task_title,
		(SELECT ` + shownReviewStatus + ` FROM reviews WHERE operation_id = r.id) AS review_status,
		(SELECT id FROM runs WHERE operation_id = r.id AND ended_at IS NULL) AS run_id
	FROM operations r`}

// Operation returns one operation.
func (s *Store) Operation(ctx context.Context, id string) (Operation, error) {
	return operations.read(ctx, s, id)
}

// OperationFilter narrows a list of operations. Empty fields match everything.
type OperationFilter struct {
	CompanyID, TaskID, BatchID string
	// Open selects those that have yet to end.
	Open bool
}

// Operations lists operations, newest first.
func (s *Store) Operations(ctx context.Context, by OperationFilter, page Page) (List[Operation], error) {
	f := filter{newestFirst: true}
	if by.Open {
		f.conditions = []string{"r." + isOpenOperation}
	}
	return operations.page(ctx, s, f.and("r.company_id = ?", by.CompanyID).
		and("r.task_id = ?", by.TaskID).and("r.batch_id = ?", by.BatchID), page)
}

func (t *tx) activeOperation(taskID string) (*Operation, error) {
	return operations.find(t, "r.task_id = ? AND r."+isActiveOperation, taskID)
}

func (t *tx) hasOpenOperation(taskID string) (bool, error) {
	return scalar[bool](t, "SELECT 1 FROM operations WHERE task_id = ? AND "+isOpenOperation, taskID)
}

func (t *tx) insertOperation(task Task, kind OperationKind, stage Stage, values columns) (Operation, error) {
	id, err := operations.insert(t, values.with("company_id", task.CompanyID).with("task_id", task.ID).
		with("kind", kind).with("stage", stage).with("status", OperationRunning).with("requested_by", t.actor))
	if err != nil {
		return Operation{}, err
	}
	op, err := operations.get(t, id)
	if err != nil {
		return op, err
	}
	return op, t.announceOperation(op, "created")
}

// moveOperation changes an operation, and updates op to match.
func (t *tx) moveOperation(op *Operation, values columns) (err error) {
	if err := operations.update(t, op.ID, values); err != nil {
		return err
	}
	if *op, err = operations.get(t, op.ID); err != nil {
		return err
	}
	return t.announceOperation(*op, "updated")
}

func (t *tx) announceOperation(op Operation, verb string) error {
	about := op.about()
	about.Data = PayloadOf(transition{Status: string(op.Status), Stage: op.Stage, Reason: op.Detail})
	return t.announce("operation", op.ID, verb, op.inWords(), about)
}

// closeOperation ends an operation and frees what it holds. The caller moves
// the task, and then calls advanceQueue.
func (t *tx) closeOperation(op *Operation, status OperationStatus, detail string) error {
	if err := t.release(op.ID); err != nil {
		return err
	}
	if err := t.exec("UPDATE reviews SET status = 'incomplete', updated_at = ? WHERE operation_id = ? AND status = 'running'", t.now, op.ID); err != nil {
		return err
	}
	return t.moveOperation(op, columns{"status": status, "detail": detail, "in_job": false})
}
