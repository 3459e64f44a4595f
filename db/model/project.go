package model

// ProjectStatus says how far a project has come.
//
//agentco:enum
type ProjectStatus string

// The statuses of a project.
const (
	ProjectPlanned   ProjectStatus = "planned"
	ProjectActive    ProjectStatus = "active"
	ProjectCompleted ProjectStatus = "completed"
	ProjectCancelled ProjectStatus = "cancelled"
)

// ProjectFields are the fields of a project that can be set.
type ProjectFields struct {
	Name        string        `json:"name"`
	Description string        `json:"description" text:"document"`
	GoalID      *string       `json:"goalId"`
	LeadAgentID *string       `json:"leadAgentId"`
	WorkspaceID *string       `json:"workspaceId"`
	TargetDate  *string       `json:"targetDate" doc:"A day, as YYYY-MM-DD."`
	Status      ProjectStatus `json:"status" doc:"It follows the project's tasks. You can also set it."`
}

// Project groups tasks, and gives them a goal and a workspace.
type Project struct {
	Record
	ProjectFields
	CompanyID string   `json:"companyId"`
	Progress  Progress `json:"progress"`

	StatusByHand bool `json:"-"`
}

// Progress counts tasks, leaving out the cancelled ones.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}
