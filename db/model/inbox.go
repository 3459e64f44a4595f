package model

import "cmp"

// InboxKind says what an item of the inbox is about.
//
//agentco:enum
type InboxKind string

// The kinds of item.
const (
	// InboxApproval is dealt with by answering its approval.
	InboxApproval InboxKind = "approval"

	// These are about one task. A stalled one waits for something that does not come by itself.
	InboxBlocked InboxKind = "blocked"
	InboxReview  InboxKind = "review"
	InboxStalled InboxKind = "stalled"

	// These are one cause, with the tasks that it holds up: a company or an agent that takes no work, a
	// login, a spent budget, a task in the backlog, the lack of an assignee, and one failure that has hit several.
	InboxCompany    InboxKind = "company"
	InboxAgent      InboxKind = "agent"
	InboxConnector  InboxKind = "connector"
	InboxBudget     InboxKind = "budget"
	InboxBacklog    InboxKind = "backlog"
	InboxUnassigned InboxKind = "unassigned"
	InboxFailure    InboxKind = "failure"

	// InboxMessages is a channel with unread messages.
	InboxMessages InboxKind = "messages"
)

// TasksOfItem is how many of an item's tasks it has in full.
const TasksOfItem = 10

// InboxItem is one thing that needs the person.
type InboxItem struct {
	ID        string    `json:"id" doc:"It stays the same for as long as the cause lasts."`
	Kind      InboxKind `json:"kind"`
	SubjectID string    `json:"subjectId" doc:"The record of its kind: the approval, task, company, agent, connector, owner of the budget, task in the backlog, or channel. It is empty for unassigned and failure."`
	CompanyID string    `json:"companyId"`
	Company   string    `json:"company"`
	Title     string    `json:"title"`
	Why       string    `json:"why" doc:"Why it needs the person, in plain text."`
	Since     Time      `json:"since" format:"date-time"`
	Approval  *Approval `json:"approval,omitempty"`
	Channel   *Channel  `json:"channel,omitempty"`
	TaskIDs   []string  `json:"taskIds" doc:"All the tasks that it holds up, oldest first."`
	Tasks     []Task    `json:"tasks" doc:"The first ten of them, or fewer if they are large."`
}

// Inbox is a page of the inbox, with the most pressing item first.
type Inbox struct {
	List[InboxItem]
	Total int `json:"total" doc:"The items on all pages."`
}

// Cause is what holds some tasks up. The tasks and the approvals that have one cause are one item.
type Cause struct {
	Kind InboxKind
	ID   string
}

// Holdup is an open task that does not move, with the facts that tell why.
type Holdup struct {
	TaskID, CompanyID string
	Status            TaskStatus
	Urgency           int
	Since             Time
	// NeedsYou is unset if an approval asks about its wait, or the wait ends by itself.
	NeedsYou    bool
	WithManager bool

	// Wait is empty for a task that is blocked, or waits for the person's decision.
	Wait WaitKind
	// AgentID is the agent that it waits for or whose run has ended, and ConnectorID is that agent's.
	AgentID, ConnectorID string
	// BacklogID is a task in the backlog that it waits for, BudgetID the owner of a spent budget
	// that it is under, and ApprovalID the approval that its merge waits behind.
	BacklogID, BudgetID, ApprovalID string

	// These are set if the end of its last run has left it so. Program stands for what that run started.
	Reason               Reason
	Step                 Step
	Program, WorkspaceID string
}

// CompareAge sorts holdups with the oldest first.
func (h Holdup) CompareAge(other Holdup) int {
	return cmp.Or(cmp.Compare(h.Since, other.Since), cmp.Compare(h.TaskID, other.TaskID))
}

// Cause returns what holds the task up.
func (h Holdup) Cause() Cause {
	switch {
	case h.Wait == WaitCompany:
		return Cause{InboxCompany, h.CompanyID}
	case h.Wait == WaitAgentPaused:
		return Cause{InboxAgent, h.AgentID}
	case h.Wait == WaitAssignee:
		return Cause{InboxUnassigned, h.CompanyID}
	case h.Wait == WaitSignIn || h.Wait == WaitProvider:
		return Cause{InboxConnector, h.ConnectorID}
	case h.ApprovalID != "":
		return Cause{InboxApproval, h.ApprovalID}
	case h.BudgetID != "":
		return Cause{InboxBudget, h.BudgetID}
	case h.BacklogID != "":
		return Cause{InboxBacklog, h.BacklogID}
	case h.Reason == ReasonNotInstalled || h.Reason == ReasonAuthRequired:
		return Cause{InboxFailure, string(h.Reason) + ":" + h.Program}
	case h.Reason == ReasonFolderMissing && h.WorkspaceID != "":
		return Cause{InboxFailure, "folder:" + h.WorkspaceID}
	case h.Reason == ReasonAgentError && h.Step == StepSetup:
		return Cause{InboxFailure, "setup:" + h.WorkspaceID}
	case h.Reason == ReasonDiskFull || h.Reason == ReasonBudgetSpent:
		return Cause{InboxFailure, string(h.Reason) + ":" + h.CompanyID}
	}
	return h.OwnCause()
}

// OwnCause returns the cause of a task that shares it with no other.
func (h Holdup) OwnCause() Cause {
	switch {
	case h.Wait != "":
		return Cause{InboxStalled, h.TaskID}
	case h.Status == TaskBlocked:
		return Cause{InboxBlocked, h.TaskID}
	}
	return Cause{InboxReview, h.TaskID}
}

// Cause returns what an approval asks about.
func (a Approval) Cause() Cause {
	switch a.Kind {
	case ApprovalConnector:
		return Cause{InboxConnector, a.SubjectID}
	case ApprovalBudget:
		return Cause{InboxBudget, a.SubjectID}
	case ApprovalHire:
		return Cause{InboxAgent, a.SubjectID}
	case ApprovalResume:
		return Cause{InboxBlocked, OrZero(a.TaskID)}
	default:
		return Cause{InboxApproval, a.ID}
	}
}

// IsTwinOf reports whether two approvals tell two companies of one trouble. One answer holds for both.
func (a Approval) IsTwinOf(other Approval) bool {
	shared := a.Kind == ApprovalConnector || a.Kind == ApprovalGitHub
	return shared && a.Kind == other.Kind && a.SubjectID == other.SubjectID && a.Title == other.Title
}
