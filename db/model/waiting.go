package model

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
	For  WaitKind `json:"for"`
	Text string   `json:"text"`
}
