package model

import (
	"slices"
	"strings"
)

// WaitKind is what keeps a todo task from starting.
//
//agentco:enum
type WaitKind string

// What a task can wait for. Only with WaitSlot is it ready.
const (
	WaitAssignee    WaitKind = "assignee"
	WaitCompany     WaitKind = "company"
	WaitAgentPaused WaitKind = "agent_paused"
	WaitBlockers    WaitKind = "blockers"
	WaitSubtasks    WaitKind = "subtasks"
	WaitParent      WaitKind = "parent"
	WaitRateLimit   WaitKind = "rate_limit"
	WaitProvider    WaitKind = "provider"
	WaitSignIn      WaitKind = "sign_in"
	WaitQuota       WaitKind = "quota"
	WaitTarget      WaitKind = "target"
	WaitMergeQueue  WaitKind = "merge_queue"
	WaitRemote      WaitKind = "remote"
	WaitSetUp       WaitKind = "setup"
	WaitBudget      WaitKind = "budget"
	WaitAnswer      WaitKind = "answer"
	WaitPlan        WaitKind = "plan"
	WaitAgent       WaitKind = "agent"
	WaitFolder      WaitKind = "folder"
	WaitOperation   WaitKind = "operation"
	WaitSlot        WaitKind = "slot"
)

// Waiting says why a todo task, or the next step of its review or merge, has not started.
type Waiting struct {
	For      WaitKind `json:"for"`
	Text     string   `json:"text"`
	NeedsYou bool     `json:"needsYou" doc:"The wait does not end by itself, and no approval asks about it. The inbox lists such a task as stalled."`
}

// Obstacle is one fact that keeps a todo task from starting. The database finds them all, with the SQL in db/task_waiting.go.
type Obstacle string

// The obstacles.
const (
	NoAgent         Obstacle = "no_agent"
	AgentNotIdle    Obstacle = "agent_not_idle"
	OpenQuestion    Obstacle = "open_question"
	UnapprovedPlan  Obstacle = "unapproved_plan"
	TaskOverBudget  Obstacle = "task_over_budget"
	OpenBlocker     Obstacle = "open_blocker"
	EarlierA2ATask  Obstacle = "earlier_a2a_task"
	OpenSubtask     Obstacle = "open_subtask"
	ParentAtWork    Obstacle = "parent_at_work"
	OtherStage      Obstacle = "other_stage"
	FolderHeld      Obstacle = "folder_held"
	CompanyInactive Obstacle = "company_inactive"
	AgentOverBudget Obstacle = "agent_over_budget"
	SignedOut       Obstacle = "signed_out"
	ProviderDown    Obstacle = "provider_down"
	QuotaReserved   Obstacle = "quota_reserved"
	AllRateLimited  Obstacle = "all_rate_limited"
	SetUpFailed     Obstacle = "set_up_failed"
	OthersFirst     Obstacle = "others_first"
	AgentBusy       Obstacle = "agent_busy"
)

// WaitRule says what a task waits for because of an obstacle.
type WaitRule struct {
	Obstacle Obstacle
	Wait     WaitKind
	// OfAgent is set if it holds back every run of the agent, reviews and replies too.
	OfAgent bool
}

// WaitRules is the one rule for when a task may start: when none of them applies. Otherwise
// it waits for the first. Those that only a person can mend come early, so that a wait
// which ends by itself does not hide them.
var WaitRules = []WaitRule{
	{Obstacle: NoAgent, Wait: WaitAssignee},
	{Obstacle: AgentNotIdle, Wait: WaitAgentPaused, OfAgent: true},
	{Obstacle: OpenQuestion, Wait: WaitAnswer},
	{Obstacle: UnapprovedPlan, Wait: WaitPlan},
	{Obstacle: TaskOverBudget, Wait: WaitBudget},
	{Obstacle: OpenBlocker, Wait: WaitBlockers},
	{Obstacle: EarlierA2ATask, Wait: WaitBlockers},
	{Obstacle: OpenSubtask, Wait: WaitSubtasks},
	{Obstacle: ParentAtWork, Wait: WaitParent},
	{Obstacle: OtherStage, Wait: WaitOperation},
	{Obstacle: FolderHeld, Wait: WaitFolder},
	{Obstacle: CompanyInactive, Wait: WaitCompany, OfAgent: true},
	{Obstacle: AgentOverBudget, Wait: WaitBudget, OfAgent: true},
	{Obstacle: SignedOut, Wait: WaitSignIn, OfAgent: true},
	{Obstacle: QuotaReserved, Wait: WaitQuota, OfAgent: true},
	{Obstacle: AllRateLimited, Wait: WaitRateLimit, OfAgent: true},
	{Obstacle: ProviderDown, Wait: WaitProvider, OfAgent: true},
	{Obstacle: SetUpFailed, Wait: WaitSetUp},
	{Obstacle: OthersFirst, Wait: WaitProvider},
	{Obstacle: AgentBusy, Wait: WaitAgent, OfAgent: true},
}

// DecideWait returns what a task with some obstacles waits for: WaitSlot if it is ready, and "" if it is not todo.
func DecideWait(status TaskStatus, obstacles []Obstacle) WaitKind {
	if status != TaskTodo {
		return ""
	}
	for _, rule := range WaitRules {
		if slices.Contains(obstacles, rule.Obstacle) {
			return rule.Wait
		}
	}
	return WaitSlot
}

// Obstacles is a list that is read from its names with spaces between them.
type Obstacles []Obstacle

// Scan implements sql.Scanner.
func (o *Obstacles) Scan(src any) error {
	names, _ := src.(string)
	*o = nil
	for name := range strings.FieldsSeq(names) {
		*o = append(*o, Obstacle(name))
	}
	return nil
}
