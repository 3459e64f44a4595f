package model

import "slices"

// MaxBlockers is the most blockers that an edit can give a task. Each is checked while every other write waits.
const MaxBlockers = 500

// CheckBlockerCount lets a task keep as many as it had, which an import may have given it.
func CheckBlockerCount(count, had int) error {
	if count > max(MaxBlockers, had) {
		return ErrorAt("blockerIds", "is one too many. Make them subtasks of one task, and wait for that.",
			Errorf(Invalid, "blockerIds has %d entries, and the limit is %d. Make them subtasks of one task, and wait for that.", count, MaxBlockers))
	}
	return nil
}

// TaskStatus says where a task stands.
//
//agentco:enum
type TaskStatus string

// The statuses of a task.
const (
	TaskBacklog    TaskStatus = "backlog"
	TaskTodo       TaskStatus = "todo"
	TaskInProgress TaskStatus = "in_progress"
	TaskInReview   TaskStatus = "in_review"
	TaskBlocked    TaskStatus = "blocked"
	TaskDone       TaskStatus = "done"
	TaskCancelled  TaskStatus = "cancelled"
)

// Priority orders the tasks that are ready to start.
//
//agentco:enum
type Priority string

// The priorities, highest first.
const (
	PriorityUrgent Priority = "urgent"
	PriorityHigh   Priority = "high"
	PriorityMedium Priority = "medium"
	PriorityLow    Priority = "low"
)

// TaskFields are the fields of a task that can be set. An Edit finds Status
// empty, and by leaving it so lets the assignee decide it.
type TaskFields struct {
	Title           string              `json:"title"`
	Status          TaskStatus          `json:"status" doc:"By default todo with an assignee, else backlog. Only a run sets in_progress, and changing that stops the run."`
	Description     string              `json:"description" text:"document"`
	Priority        Priority            `json:"priority"`
	ProjectID       *string             `json:"projectId"`
	ParentID        *string             `json:"parentId"`
	WorkspaceID     *string             `json:"workspaceId" doc:"When null: its project's, else its agent's, else the company's primary one."`
	AssigneeAgentID *string             `json:"assigneeAgentId"`
	Model           string              `json:"model" doc:"Replaces its assignee's. It is dropped when the task goes to an agent on another connector."`
	Effort          string              `json:"effort" doc:"Likewise."`
	BlockerIDs      Strings             `json:"blockerIds" db:"blocker_ids" stored:"apart" doc:"Tasks that must be done or cancelled before this one starts."`
	ReviewerAgentID *string             `json:"reviewerAgentId" doc:"The agent that judges the criteria that are sentences."`
	NeedsPlan       bool                `json:"needsPlan" doc:"Its subtasks do not start until the person has approved its plan."`
	BudgetUSD       *float64            `json:"budgetUsd" doc:"What it and its subtasks may spend in all; null for no limit."`
	BudgetTokens    *int64              `json:"budgetTokens" doc:"The same in input and output tokens."`
	BaseBranch      string              `json:"baseBranch" doc:"The branch that it starts from and is merged into. By default its workspace's. In a shared folder the task starts only while that branch is checked out."`
	Criteria        JSONList[Criterion] `json:"criteria" doc:"What the work must meet. With any, or with a reviewer, finished work goes to in_review."`
}

// Task is a piece of work for one agent.
type Task struct {
	Record
	TaskFields
	CompanyID            string        `json:"companyId"`
	Key                  string        `json:"key" doc:"A short name such as ACME-12, accepted wherever a path takes a task's id."`
	BlockedReason        *string       `json:"blockedReason"`
	CheckoutRunID        *string       `json:"checkoutRunId" doc:"The live run that holds the task."`
	LastRunID            *string       `json:"lastRunId"`
	EffectiveWorkspaceID *string       `json:"effectiveWorkspaceId" doc:"Where its next run works; null for the agent's own folder."`
	Waiting              *Waiting      `json:"waiting,omitempty" db:"-" doc:"What a todo task, or the next step of its review or merge, waits for."`
	SpentBudget          *SpentBudget  `json:"spentBudget,omitempty" db:"-" doc:"The widest spent budget that it waits for, or that it would wait for if it were resumed."`
	OperationID          *string       `json:"operationId" doc:"The operation that is under way."`
	Stage                *Stage        `json:"stage" except:"queued" doc:"That operation's stage."`
	SubmissionID         *string       `json:"submissionId" doc:"The submission of its last work run."`
	ReviewStatus         *ReviewStatus `json:"reviewStatus" doc:"That of the submission's last review."`
	ReviewText           string        `json:"reviewText,omitempty" db:"-" doc:"That status as a sentence, once the review has ended."`
	Setback              *string       `json:"setback" doc:"For a task in review: why its last operation stopped or failed."`
	Branch               *string       `json:"branch" doc:"The branch of its worktree, while it has one."`
	Target               *string       `json:"target" doc:"What that branch is merged into."`
	MergeCommit          *string       `json:"mergeCommit" doc:"The commit with which it was last merged."`
	RevertCommit         *string       `json:"revertCommit" doc:"The commit that has taken that merge back."`
	PullRequestURL       *string       `json:"pullRequestUrl" db:"pull_request_url"`
	PullRequest          *PullRequest  `json:"pullRequest,omitempty" db:"-" doc:"Its last pull request, once its branch has been pushed."`
	HasPullRequest       bool          `json:"-"`
	Pushes               bool          `json:"pushes" doc:"Accepting it pushes its branch for a pull request, and merges nothing here."`
	IssueURL             *string       `json:"issueUrl" db:"issue_url" doc:"The GitHub issue that it was made from, and that its pull request closes."`
	Rounds               int           `json:"rounds" doc:"How often in a row it has gone back to its agent unasked."`
	GoalID               *string       `json:"goalId" doc:"The goal whose launch made it."`
	CreatedBy            Actor         `json:"createdBy" doc:"user, system or agent:<id>."`
	WithManagerID        *string       `json:"withManagerId" doc:"The manager that looks at this blocked task before the person needs to."`
	TryOf                *string       `json:"tryOf" doc:"Set on each try of one piece of work: the task that they were made from."`
	HasRivals            bool          `json:"hasRivals" doc:"Another of its tries is still open. Accepting this one cancels that."`
	Folder               *string       `json:"folder" doc:"The folder that has its work, if that exists."`
	TakenOver            bool          `json:"takenOver" doc:"You hold it. It is blocked, and nothing starts on it until you hand it back."`
	TakeoverRunID        *string       `json:"-"`
	ContextID            *string       `json:"contextId,omitempty" doc:"The A2A context of a task that was sent to a published agent."`
	ContextAgentID       *string       `json:"-"`
	CreatedByRunID       *string       `json:"-"`
	Delegation           int           `json:"-"`
	DelegatedFrom        *string       `json:"-"`
	Stopped              string        `json:"-"`
	WakeChain            int           `json:"-"`
	TitleParts           string        `json:"-"`
	DescriptionParts     string        `json:"-"`
	Obstacles            Obstacles     `json:"-"`
	WaitsFor             WaitKind      `json:"-" db:"-"`
	Urgency              int           `json:"-"`
	AwaitsSubtasks       bool          `json:"-"`
	AutoResumes          int           `json:"-"`
	FalseAlarms          int           `json:"-"`
	RetryAt              *Time         `json:"-"`
	HeldBy               *string       `json:"-"`
	RootID               *string       `json:"-"`
}

func (task Task) About() Event { return Event{CompanyID: &task.CompanyID, TaskID: &task.ID} }

// TaskFilter narrows a list of tasks. Empty fields match everything.
type TaskFilter struct {
	Statuses []TaskStatus
	// WaitingFor selects the todo tasks that wait for any of these.
	WaitingFor []WaitKind
	// Stalled selects the todo tasks whose Waiting has NeedsYou.
	Stalled bool
	// AssigneeAgentID can be NoAssignee.
	AssigneeAgentID, ProjectID, ParentID string
	Priority                             Priority
	// BlockerID selects the tasks that it blocks, and Text those that have all its words.
	BlockerID, Text string
	NewestFirst     bool
}

// NoAssignee selects the tasks that have none.
const NoAssignee = "none"

// Narrowest returns the way to the tasks that passes over the fewest. SQLite has
// no statistics to choose by, and does not know that most tasks are done.
func (by TaskFilter) Narrowest() string {
	index := "tasks_company"
	switch {
	case by.BlockerID != "":
		return "tasks r INDEXED BY sqlite_autoindex_tasks_1"
	case by.ParentID != "":
		index = "tasks_parent"
	case len(by.WaitingFor) > 0, by.Stalled, len(by.Statuses) > 0 && !slices.Contains(by.Statuses, TaskDone):
		index = "tasks_status"
	case by.ProjectID != "":
		index = "tasks_project"
	case by.AssigneeAgentID != "":
		index = "tasks_assignee"
	case by.Priority != "":
		index = "tasks_priority"
	case len(by.Statuses) > 0:
		index = "tasks_status"
	}
	return "tasks r INDEXED BY " + index
}

// Why a task was stopped, where that decides how it goes on.
const (
	StoppedWaiting = "waiting"
	StoppedWithAll = "all"
)

func (s TaskStatus) IsOpen() bool { return s != TaskDone && s != TaskCancelled }

func NewTask(companyID string) Task {
	return Task{CompanyID: companyID, TaskFields: TaskFields{Status: TaskBacklog, Priority: PriorityMedium}}
}

// CheckReviewer refuses to make a task's assignee its reviewer.
func CheckReviewer(before, task Task) error {
	if reviewer := OrZero(task.ReviewerAgentID); reviewer != "" && reviewer != OrZero(before.ReviewerAgentID) && reviewer == OrZero(task.AssigneeAgentID) {
		return FieldErrorf("reviewerAgentId", "is the task's assignee, and no agent reviews its own work. Name another agent, or none.")
	}
	return nil
}
