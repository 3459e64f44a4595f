package model

import (
	"cmp"

	"github.com/agentco/agentco/connectors"
)

// RunStatus says whether a run is live, or how it ended.
//
//agentco:enum
type RunStatus string

// The statuses of a run.
const (
	RunQueued      RunStatus = "queued"
	RunRunning     RunStatus = "running"
	RunSucceeded   RunStatus = "succeeded"
	RunFailed      RunStatus = "failed"
	RunStopped     RunStatus = "stopped"
	RunExpired     RunStatus = "expired"
	RunInterrupted RunStatus = "interrupted"
)

// Reason says why a run did not succeed.
//
//agentco:enum
type Reason string

// The reasons, grouped by the status that they give a run.
const (
	ReasonProcessLost Reason = "process_lost"
	ReasonLeaseLost   Reason = "lease_lost"
	ReasonAppAway     Reason = "app_away"

	ReasonTimeLimit Reason = "time_limit"
	ReasonIdleLimit Reason = "idle_limit"
	ReasonDeadline  Reason = "deadline"

	ReasonStopRequested Reason = "stop_requested"
	ReasonRateLimited   Reason = "rate_limited"
	ReasonUnavailable   Reason = "provider_unavailable"
	ReasonDiskFull      Reason = "disk_full"
	ReasonBudgetSpent   Reason = "budget_spent"
	ReasonApprovalWait  Reason = "approval_wait"

	ReasonAgentError    Reason = "agent_error"
	ReasonAuthRequired  Reason = "auth_required"
	ReasonSessionLost   Reason = "session_lost"
	ReasonNotInstalled  Reason = "not_installed"
	ReasonFolderMissing Reason = "folder_missing"
	ReasonStartFailed   Reason = "start_failed"
	ReasonGitFailed     Reason = "git_failed"
)

// Status returns the status of a run that ended for this reason; for none, success.
func (r Reason) Status() RunStatus {
	switch r {
	case "":
		return RunSucceeded
	case ReasonProcessLost, ReasonLeaseLost, ReasonAppAway:
		return RunInterrupted
	case ReasonTimeLimit, ReasonIdleLimit, ReasonDeadline:
		return RunExpired
	case ReasonStopRequested, ReasonRateLimited, ReasonUnavailable, ReasonDiskFull, ReasonBudgetSpent, ReasonApprovalWait:
		return RunStopped
	default:
		return RunFailed
	}
}

// RunKind says who does a run: an agent, for one of three purposes, or a shell.
//
//agentco:enum
type RunKind string

// The kinds of run.
const (
	RunOfWork    RunKind = "work"
	RunOfReview  RunKind = "review"
	RunOfReply   RunKind = "reply"
	RunOfCommand RunKind = "command"
)

// Usage is what one run consumed. What the CLI never reported is nil.
type Usage struct {
	InputTokens   *int64   `json:"inputTokens"`
	OutputTokens  *int64   `json:"outputTokens"`
	CachedTokens  *int64   `json:"cachedTokens" doc:"A part of inputTokens."`
	CostUSD       *float64 `json:"costUsd"`
	CostEstimated bool     `json:"costEstimated,omitempty" doc:"The CLI reported no cost, and this one comes from the price table or, for a model with no price under a dollar limit, from the dearest known rate."`
}

// Run is one worker's job.
type Run struct {
	Record
	CompanyID   string              `json:"companyId"`
	Kind        RunKind             `json:"kind"`
	Step        Step                `json:"step"`
	Command     string              `json:"command" doc:"The shell command of a run of kind command."`
	TaskID      string              `json:"taskId" doc:"Empty for a reply that is not on a task."`
	TaskKey     string              `json:"taskKey"`
	OperationID string              `json:"operationId" doc:"Empty for a reply."`
	ChannelID   *string             `json:"channelId" doc:"Where a reply that is not on a task goes. A heartbeat has neither."`
	Autonomy    connectors.Autonomy `json:"autonomy" enum:"" doc:"A review and a reply are read_only. It is empty for a command."`
	Sandboxed   bool                `json:"sandboxed" doc:"Set once it has started in a sandbox."`
	ByPerson    bool                `json:"byPerson" doc:"It is the record of a takeover: a work run with no agent, which is never live."`
	SessionID   *string             `json:"sessionId" doc:"Only a work run has one."`
	AgentID     *string             `json:"agentId" doc:"Null for a command, and once the agent has been removed."`
	AgentName   string              `json:"agentName"`
	WorkspaceID *string             `json:"workspaceId"`
	Folder      string              `json:"folder"`
	ConnectorID string              `json:"connectorId"`
	Model       string              `json:"model"`
	Effort      string              `json:"effort"`
	Status      RunStatus           `json:"status"`
	Reason      *Reason             `json:"reason" doc:"Why it did not succeed."`
	Detail      string              `json:"detail" doc:"The reason in words, with the way out."`
	ExitCode    *int                `json:"exitCode"`
	Stderr      string              `json:"stderr" doc:"The end of the agent's standard error, if it did not succeed."`
	Result      string              `json:"result" doc:"The last text of a run that succeeded."`
	Usage       Usage               `json:"usage" db:"usage"`
	WorkerPID   *int                `json:"workerPid"`
	HandoffPath *string             `json:"handoffPath"`
	StartedAt   *Time               `json:"startedAt" format:"date-time"`
	EndedAt     *Time               `json:"endedAt" format:"date-time"`
	Pruned      bool                `json:"pruned" doc:"Retention has removed its transcript and its checkpoints."`
	RewindID    *string             `json:"rewindId" doc:"The rewind that took it back. Its transcript and handoff are hidden until that is undone."`

	Epoch         int64   `json:"-"`
	StopRequest   *string `json:"-"`
	StopReason    Reason  `json:"-"`
	Obstacle      string  `json:"-"`
	ChargedTaskID string  `json:"-"`
	Attempt       int     `json:"-"`
	LeaseTTLMs    int64   `json:"-" db:"lease_ttl_ms"`
	LastComment   int64   `json:"-"`
	JournalOffset int64   `json:"-"`
	// BaseCommit and EndCommit are a work run's checkpoints of a work tree of the repository in Origin. Store has them.
	BaseCommit string `json:"-"`
	EndCommit  string `json:"-"`
	Origin     string `json:"-"`
	Store      string `json:"-"`
	// CurrentFolder is where Folder is now, after a move of the data folder or the workspace.
	CurrentFolder string `json:"-"`
	// FoundUnderway is set if it began in a shared folder in the middle of one of the person's git operations.
	FoundUnderway bool `json:"-"`
	// FromElsewhere is set if it was live when the database came from another data folder, whose app may still have it.
	FromElsewhere bool `json:"-"`
	// Checkout is the commit of the throwaway worktree that Folder is in, and Throwaway its name.
	Checkout  string `json:"-"`
	Throwaway string `json:"-"`
	Deadline  *Time  `json:"-"`
}

// Live reports whether the run still holds its task and its folder.
func (run Run) Live() bool { return run.EndedAt == nil }

// ForTask returns the id of the task that a run counts against: its own, or else the one whose run asked for it.
func (run Run) ForTask() string { return cmp.Or(run.TaskID, run.ChargedTaskID) }

func (run Run) About() Event {
	return Event{CompanyID: &run.CompanyID, TaskID: OrNil(run.TaskID), OperationID: OrNil(run.OperationID)}
}

// RunFilter narrows a list of runs. Empty fields match everything.
type RunFilter struct {
	CompanyID, TaskID, AgentID string
	Status                     RunStatus
	// Rewound also selects the runs that a rewind took back.
	Rewound bool
}

// LiveRun is as much of a run as the dispatcher reads after every change.
type LiveRun struct {
	ID       string
	Stopping bool
}

// UsageReport is all that a process agent has used in its run so far.
type UsageReport struct {
	InputTokens  int64    `json:"inputTokens,omitempty" minimum:"0" maximum:"1000000000000"`
	OutputTokens int64    `json:"outputTokens,omitempty" minimum:"0" maximum:"1000000000000"`
	CachedTokens int64    `json:"cachedTokens,omitempty" minimum:"0" doc:"A part of inputTokens."`
	CostUSD      *float64 `json:"costUsd,omitempty" minimum:"0" maximum:"1000000" doc:"Without it the cost is estimated from the price table, or is unknown."`
	Model        string   `json:"model,omitempty" maxLength:"200" doc:"By default the agent's."`
	Final        bool     `json:"final,omitempty" doc:"The work is finished, so the run is not stopped if this spends a budget."`
}

func (u Usage) Tokens() int64 { return OrZero(u.InputTokens) + OrZero(u.OutputTokens) }

// OperationStatus is that of an operation which ends for this reason.
func (r Reason) OperationStatus() OperationStatus {
	switch {
	case r == "":
		return OperationCompleted
	case r == ReasonDeadline || r.Status() == RunFailed:
		return OperationFailed
	default:
		return OperationStopped
	}
}
