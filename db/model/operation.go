package model

import (
	"fmt"
	"time"
)

// OperationStatus says where an operation stands.
//
//agentco:enum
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
//
//agentco:enum
type OperationKind string

// The kinds of operation. One of KindWork goes on to its review.
const (
	KindWork   OperationKind = "work"
	KindReview OperationKind = "review"
	KindMerge  OperationKind = "merge"
	KindRevert OperationKind = "revert"
)

// MovesTarget reports whether an operation of this kind ends with a new commit on the target.
func (k OperationKind) MovesTarget() bool { return k == KindMerge || k == KindRevert }

// Operation is one go at taking a task through work and review, or through its merge.
type Operation struct {
	Record
	CompanyID    string          `json:"companyId"`
	TaskID       string          `json:"taskId"`
	TaskKey      string          `json:"taskKey"`
	TaskTitle    string          `json:"taskTitle"`
	BatchID      *string         `json:"batchId"`
	Kind         OperationKind   `json:"kind"`
	Status       OperationStatus `json:"status"`
	Stage        Stage           `json:"stage" doc:"queued waits for the task's earlier operations. setup, criteria, hooks and check run the workspace's set-up command, the task's commands, the repository's commit hooks and the workspace's check command. merge makes the merged result, commit its commits, and land moves the target to those. grouped waits for a check that it shares with other merges. For a pull request, push_hook and push take the place of land. target_setup and target_check try a command that has failed on the target alone."`
	Epoch        int64           `json:"epoch" doc:"Rises with a stop, with a resume, and when a merge starts anew in another folder. A run of an older epoch can no longer decide anything."`
	Deadline     *Time           `json:"deadline" format:"date-time"`
	Detail       string          `json:"detail" doc:"Why it stopped or failed."`
	RunID        *string         `json:"runId" doc:"Its live run."`
	ReviewStatus *ReviewStatus   `json:"reviewStatus" doc:"That of its review, if it got that far."`
	Pushes       bool            `json:"pushes" doc:"A merge whose result is pushed for a pull request. Its last stages are push_hook and push."`
	Flaky        bool            `json:"flaky" doc:"A set-up or a check has failed, and then passed on a second try."`

	// FailedStage is that of a command that has failed, while the blame for that is being found. Failure and FailureDetails say how.
	FailedStage    Stage  `json:"-"`
	Failure        string `json:"-"`
	FailureDetails string `json:"-"`
	// HeldBy is the approval that says that its target is broken. It waits until RetryAt.
	HeldBy  *string `json:"-"`
	RetryAt *Time   `json:"-"`

	// RemoteTrouble says why a merge that pushes waits until RetryAt, and RemoteTries how often in a row it has.
	RemoteTrouble string `json:"-"`
	RemoteTries   int    `json:"-"`
	HasPushHook   bool   `json:"-"`
	// BringsNothing is set if its pull request has all of its commit already.
	BringsNothing bool `json:"-"`

	// GroupID is set while it shares its check with other merges. Ahead counts those that it is made on top of.
	GroupID    *string `json:"-"`
	GroupPlace int     `json:"-"`
	Ahead      int     `json:"-"`
	// Committed is set once MergeCommit is its history and no draft, and Suspect if it was among those that have failed together.
	Committed bool `json:"-"`
	Suspect   bool `json:"-"`
	// Orphaned is set if one that it was made on top of has left while its run or job was under way.
	Orphaned bool `json:"-"`
	// Alone keeps it out of any group.
	Alone bool `json:"-"`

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

// RestsOnOthers reports whether the merged result has other tasks' work that has not landed, so that a failure need not be its own.
func (op Operation) RestsOnOthers() bool { return op.Ahead > 0 || op.Orphaned }

func (op Operation) About() Event {
	return Event{CompanyID: &op.CompanyID, TaskID: &op.TaskID, OperationID: &op.ID}
}

// OperationFilter narrows a list of operations. Empty fields match everything.
type OperationFilter struct {
	CompanyID, TaskID, BatchID string
	// Open selects those that have yet to end.
	Open bool
}

// OnBusy says what a request does when its task is busy.
//
//agentco:enum
type OnBusy string

// The choices.
const (
	OnBusyQueue     OnBusy = "queue"
	OnBusyReject    OnBusy = "reject"
	OnBusyInterrupt OnBusy = "interrupt"
	OnBusyRollback  OnBusy = "rollback"
)

// StartOptions say how to start an operation.
type StartOptions struct {
	Message  string     `json:"message,omitempty" text:"prose" doc:"Becomes a comment when the operation's turn comes."`
	Deadline *time.Time `json:"deadline,omitempty" doc:"Past it no agent starts, a live one is stopped, and the operation fails."`
	OnBusy   OnBusy     `json:"onBusy,omitempty" doc:"If the task has an operation already: wait for it (the default), refuse, stop it, or stop it and rewind its live run."`
}

// OperationBatch is the operations that one request started.
type OperationBatch struct {
	ID    string      `json:"id"`
	Items []Operation `json:"items"`
}

// Overdue says that an operation's deadline has passed.
func (op Operation) Overdue() string {
	return fmt.Sprintf("The deadline of %s, %s, has passed.", op.TaskKey, OrZero(op.Deadline))
}

// Resumption says how a task is to go on.
type Resumption struct {
	AssigneeAgentID string `json:"assigneeAgentId,omitempty" doc:"Another agent to take it over, which starts from the handoff."`
	Fresh           bool   `json:"fresh,omitempty" doc:"Leave the agent's conversation behind, and start a new one from the handoff."`
}

// ChecksInPlace reports whether an operation is at the check of a shared folder, and not at that of a merged result.
func (op Operation) ChecksInPlace() bool { return op.Stage == StageCheck && op.MergeCommit == "" }

// Refusal begins the sentence that says why a merge or a revert has failed.
func (op Operation) Refusal() string {
	if op.Kind == KindRevert {
		return op.TaskKey + " was not reverted"
	}
	if op.Pushes {
		return op.TaskKey + " was not pushed"
	}
	return op.TaskKey + " was not merged"
}

// LeaseLabel names the step of an operation for those who wait for what it holds.
func (op Operation) LeaseLabel() string {
	switch {
	case op.Stage == StageRollback:
		return "the rollback of " + op.TaskKey
	case op.ChecksInPlace():
		return "the check of " + op.TaskKey
	case op.Kind.MovesTarget():
		return "the " + string(op.Kind) + " of " + op.TaskKey
	default:
		return "the review of " + op.TaskKey
	}
}

func (op Operation) IsOverdue(now Time) bool { return op.Deadline != nil && *op.Deadline <= now }
