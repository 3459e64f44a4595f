package model

// FiringCause says why a routine fired.
//
//agentco:enum
type FiringCause string

// The causes.
const (
	FiredBySchedule FiringCause = "schedule"
	FiredToCatchUp  FiringCause = "catch_up"
	FiredByWebhook  FiringCause = "webhook"
	FiredByHand     FiringCause = "manual"
)

// FiringOutcome says what came of a firing.
//
//agentco:enum
type FiringOutcome string

// The outcomes. Only FiringCreated makes a task.
const (
	FiringCreated FiringOutcome = "created"
	FiringSkipped FiringOutcome = "skipped"
	FiringMissed  FiringOutcome = "missed"
	FiringFailed  FiringOutcome = "failed"
)

// Firing is one time that a routine fired, or should have.
type Firing struct {
	Record
	RoutineID  string        `json:"routineId"`
	Cause      FiringCause   `json:"cause"`
	Outcome    FiringOutcome `json:"outcome"`
	DueAt      *Time         `json:"dueAt" format:"date-time" doc:"Its time in the schedule; for missed ones, that of the first."`
	TaskID     *string       `json:"taskId" doc:"The task that it made."`
	TaskKey    *string       `json:"taskKey"`
	TaskStatus *TaskStatus   `json:"taskStatus"`
	Detail     string        `json:"detail" doc:"Why it made no task."`
}

// MaxWebhookText is how much of a webhook's body goes into its task.
const MaxWebhookText = 64 << 10

// RoutineStatus says whether a routine fires by itself.
//
//agentco:enum
type RoutineStatus string

// The statuses of a routine.
const (
	RoutineActive RoutineStatus = "active"
	RoutinePaused RoutineStatus = "paused"
)

// RoutineFields are the fields of a routine that can be set.
type RoutineFields struct {
	Title           string              `json:"title" doc:"Its own, and that of its tasks."`
	Description     string              `json:"description" text:"document"`
	Status          RoutineStatus       `json:"status" doc:"A paused routine fires only by hand."`
	Schedule        string              `json:"schedule" doc:"A cron expression of five fields, or a word such as @daily; empty for none."`
	TimeZone        string              `json:"timeZone" doc:"The IANA zone of the schedule; by default UTC."`
	CatchUp         bool                `json:"catchUp" doc:"Fire once for any number of missed firings, as by default, or not at all. A firing is missed if it is over two minutes late."`
	Overlap         bool                `json:"overlap" doc:"Make a task even while the last one is open."`
	Priority        Priority            `json:"priority"`
	AssigneeAgentID *string             `json:"assigneeAgentId" doc:"Without one, its tasks go to the backlog."`
	ReviewerAgentID *string             `json:"reviewerAgentId"`
	ProjectID       *string             `json:"projectId"`
	WorkspaceID     *string             `json:"workspaceId"`
	Criteria        JSONList[Criterion] `json:"criteria"`
}

// Routine makes a task on a schedule, or when its webhook is called.
type Routine struct {
	Record
	RoutineFields
	CompanyID      string      `json:"companyId"`
	HasWebhook     bool        `json:"hasWebhook" doc:"Whether a token for its webhook has been issued."`
	NextAt         *Time       `json:"nextAt" format:"date-time" doc:"Null while it is paused or has no schedule."`
	LastTaskID     *string     `json:"lastTaskId"`
	LastTaskKey    *string     `json:"lastTaskKey"`
	LastTaskStatus *TaskStatus `json:"lastTaskStatus"`
	TokenHash      *string     `json:"-"`
}

func (r Routine) Label() string { return "Routine " + r.Title }
