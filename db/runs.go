package db

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// RunStatus says whether a run is live, or how it ended.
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
	case ReasonStopRequested, ReasonRateLimited, ReasonDiskFull, ReasonBudgetSpent, ReasonApprovalWait:
		return RunStopped
	default:
		return RunFailed
	}
}

// Step says what a run is for.
type Step string

// The steps. Those after StepReply are shell commands.
const (
	StepWork      Step = "work"
	StepReview    Step = "review"
	StepReply     Step = "reply"
	StepSetup     Step = "setup"
	StepCriterion Step = "criterion"
	StepCheck     Step = "check"
	StepHooks     Step = "hooks"
)

// Usage is what one run consumed. What the CLI never reported is nil.
type Usage struct {
	InputTokens   *int64   `json:"inputTokens"`
	OutputTokens  *int64   `json:"outputTokens"`
	CachedTokens  *int64   `json:"cachedTokens" doc:"A part of inputTokens."`
	CostUSD       *float64 `json:"costUsd"`
	CostEstimated bool     `json:"costEstimated,omitempty" doc:"The CLI reported no cost, and this one comes from the price table."`
}

// Run is one worker's job.
type Run struct {
	Record
	CompanyID   string              `json:"companyId"`
	Kind        string              `json:"kind" enum:"work,review,reply,command"`
	Step        Step                `json:"step" enum:"work,review,reply,setup,criterion,check,hooks"`
	Command     string              `json:"command" doc:"The shell command of a run of kind command."`
	TaskID      string              `json:"taskId" doc:"Empty for a reply that is not on a task."`
	TaskKey     string              `json:"taskKey"`
	OperationID string              `json:"operationId" doc:"Empty for a reply."`
	ChannelID   *string             `json:"channelId" doc:"Where a reply that is not on a task goes. A heartbeat has neither."`
	Autonomy    connectors.Autonomy `json:"autonomy" doc:"A review and a reply are read_only. It is empty for a command."`
	SessionID   *string             `json:"sessionId" doc:"Only a work run has one."`
	AgentID     *string             `json:"agentId" doc:"Null for a command, and once the agent has been removed."`
	AgentName   string              `json:"agentName"`
	WorkspaceID *string             `json:"workspaceId"`
	Folder      string              `json:"folder"`
	ConnectorID string              `json:"connectorId"`
	Model       string              `json:"model"`
	Status      RunStatus           `json:"status" enum:"queued,running,succeeded,failed,stopped,expired,interrupted"`
	Reason      *Reason             `json:"reason" doc:"Why it did not succeed: process_lost, lease_lost, app_away, time_limit, idle_limit, deadline, stop_requested, rate_limited, disk_full, budget_spent, approval_wait, agent_error, auth_required, session_lost, not_installed, folder_missing, start_failed or git_failed."`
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
	// Checkout is the commit of the throwaway worktree that Folder is in.
	Checkout string `json:"-"`
	Deadline *Time  `json:"-"`
}

// Live reports whether the run still holds its task and its folder.
func (run Run) Live() bool { return run.EndedAt == nil }

// forTask returns the id of the task that a run counts against: its own, or else the one whose run asked for it.
func (run Run) forTask() string { return cmp.Or(run.TaskID, run.ChargedTaskID) }

func (run Run) about() Event {
	return Event{CompanyID: &run.CompanyID, TaskID: orNull(run.TaskID), OperationID: orNull(run.OperationID)}
}

// liveTaskKeys selects what the live runs r are on that meet a condition, which follows.
const liveTaskKeys = "SELECT coalesce(k.key, 'a reply') FROM runs r LEFT JOIN tasks k ON k.id = r.task_id WHERE r.ended_at IS NULL AND "

var runs = table[Run]{
	name: "runs", noun: "run",
	query: `SELECT r.seq, r.id, r.created_at, r.updated_at, r.company_id, r.kind, coalesce(r.task_id, '') AS task_id, coalesce(k.key, '') AS task_key,
		coalesce(r.operation_id, '') AS operation_id, r.channel_id, r.autonomy, r.obstacle, r.session_id, r.agent_id, r.agent_name, r.workspace_id, r.folder, r.connector_id, r.model,
		r.status, r.reason, r.detail, r.exit_code, r.stderr, r.result, r.worker_pid, r.started_at, r.ended_at,
		r.input_tokens AS "usage.input_tokens", r.output_tokens AS "usage.output_tokens",
		r.cached_tokens AS "usage.cached_tokens", r.cost_usd AS "usage.cost_usd", r.cost_estimated AS "usage.cost_estimated", r.stop_reason, r.pruned,
		iif(r.handoff IS NULL OR r.rewind_id IS NOT NULL, NULL, '') AS handoff_path, r.step, r.command, r.rewind_id,
		r.end_commit, r.origin, r.store, coalesce(r.moved_to, r.folder) AS current_folder, r.found_underway, r.from_elsewhere, r.checkout, (SELECT deadline FROM operations WHERE id = r.operation_id) AS deadline,
		r.epoch, r.charged_task_id, r.stop_request, r.attempt, r.lease_ttl_ms, r.last_comment, r.journal_offset, r.base_commit
		FROM runs r LEFT JOIN tasks k ON k.id = r.task_id`,
	fill: func(t *tx, run *Run) error {
		if run.HandoffPath != nil {
			run.HandoffPath = new(t.store.HandoffPath(run.ID))
		}
		return nil
	},
}

// HandoffDir is the folder of the handoff files.
func (s *Store) HandoffDir() string { return filepath.Join(s.dir, "handoffs") }

// HandoffPath is where the handoff of a run is kept. It is derived, not stored,
// so that a data folder can be moved.
func (s *Store) HandoffPath(runID string) string { return filepath.Join(s.HandoffDir(), runID+".md") }

// Run returns one run.
func (s *Store) Run(ctx context.Context, id string) (Run, error) { return runs.read(ctx, s, id) }

// RunFilter narrows a list of runs. Empty fields match everything.
type RunFilter struct {
	CompanyID, TaskID, AgentID string
	Status                     RunStatus
	// Rewound also selects the runs that a rewind took back.
	Rewound bool
}

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, by RunFilter, page Page) (List[Run], error) {
	f := filter{newestFirst: true}
	if !by.Rewound {
		f.conditions = []string{"r.rewind_id IS NULL"}
	}
	switch {
	case by.TaskID != "":
		f.from = "runs r INDEXED BY runs_task"
	case by.Status != "" && by.Status != RunSucceeded:
		f.from = "runs r INDEXED BY runs_status"
	case by.AgentID != "":
		f.from = "runs r INDEXED BY runs_agent"
	}
	return runs.page(ctx, s, f.and("r.company_id = ?", by.CompanyID).
		and("r.task_id = ?", by.TaskID).and("r.agent_id = ?", by.AgentID).and("r.status = ?", string(by.Status)), page)
}

// LiveRuns returns every run that has not ended.
func (s *Store) LiveRuns(ctx context.Context) ([]Run, error) {
	return reading(ctx, s, func(t *tx) ([]Run, error) { return runs.where(t, "r.ended_at IS NULL") })
}

// LiveRun is as much of a run as the dispatcher reads after every change.
type LiveRun struct {
	ID       string
	Stopping bool
}

// LiveRunStates is LiveRuns in brief.
func (s *Store) LiveRunStates(ctx context.Context) ([]LiveRun, error) {
	return reading(ctx, s, func(t *tx) ([]LiveRun, error) {
		return all[LiveRun](t, "SELECT id, stop_request IS NOT NULL AS stopping FROM runs WHERE ended_at IS NULL")
	})
}

// NoteFoundUnderway sets a run's FoundUnderway.
func (s *Store) NoteFoundUnderway(ctx context.Context, runID string) error {
	return s.write(ctx, func(t *tx) error { return runs.update(t, runID, columns{"found_underway": true}) })
}

// announceRun writes the event of a run's new status.
func (t *tx) announceRun(run Run, verb, text string) error {
	about := run.about()
	about.Data = PayloadOf(transition{Status: string(run.Status), Reason: string(orZero(run.Reason))})
	return t.announce("run", run.ID, verb, text, about)
}

// transcribe appends events to the transcript of a run.
func (t *tx) transcribe(run Run, actor Actor, events ...Event) error {
	return t.append(Event{
		Transcript: true, Actor: actor, SubjectType: "run", SubjectID: run.ID, CompanyID: &run.CompanyID, TaskID: orNull(run.TaskID), RunID: &run.ID,
	}, events...)
}
