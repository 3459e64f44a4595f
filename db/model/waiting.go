package model

// WaitKind is what keeps a todo task from starting.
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
	For  WaitKind `json:"for" enum:"assignee,company,agent_paused,blockers,subtasks,parent,rate_limit,budget,answer,plan,agent,folder,operation,slot"`
	Text string   `json:"text"`
}
