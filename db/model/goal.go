package model

// GoalStatus says how far a goal has come.
//
//agentco:enum
type GoalStatus string

// The statuses of a goal.
const (
	GoalPlanned   GoalStatus = "planned"
	GoalActive    GoalStatus = "active"
	GoalAchieved  GoalStatus = "achieved"
	GoalCancelled GoalStatus = "cancelled"
)

// GoalFields are the fields of a goal that can be set.
type GoalFields struct {
	Title        string     `json:"title"`
	Description  string     `json:"description" text:"document"`
	ParentID     *string    `json:"parentId"`
	OwnerAgentID *string    `json:"ownerAgentId"`
	Status       GoalStatus `json:"status" doc:"It follows the goal's planning task, its projects and the goals below it. You can also set it."`
}

// Goal is what projects work towards.
type Goal struct {
	Record
	GoalFields
	CompanyID string   `json:"companyId"`
	TaskID    *string  `json:"taskId" doc:"The planning task of its last launch."`
	Progress  Progress `json:"progress" doc:"Of its projects, and those of the goals below it."`

	StatusByHand bool `json:"-"`
}

// LaunchProposal is what Agentco proposes for the launch of a goal.
type LaunchProposal struct {
	BudgetUSD float64 `json:"budgetUsd" doc:"One and a half times what the dearest of the company's last five launches has spent, and at least 25."`
}

// ProposeLaunch returns the proposal for a company whose dearest recent launch has spent so many dollars.
func ProposeLaunch(dearest float64) LaunchProposal {
	const least = 25
	return LaunchProposal{BudgetUSD: max(least, BudgetLimit{Gauge: Gauge{Spent: dearest}, Unit: UnitUSD}.ProposedLimit())}
}

// Launch says how work on a goal begins.
type Launch struct {
	OwnerAgentID string   `json:"ownerAgentId,omitempty" doc:"By default the goal's owner, else the CEO, else the agent at the top of the org chart."`
	WorkspaceID  string   `json:"workspaceId,omitempty"`
	ApprovePlan  bool     `json:"approvePlan,omitempty" doc:"Start no subtask until you have approved the plan."`
	BudgetUSD    *float64 `json:"budgetUsd,omitempty" doc:"For the planning task with all its subtasks."`
	BudgetTokens *int64   `json:"budgetTokens,omitempty"`
}
