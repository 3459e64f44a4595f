package model

// ExportedTask is a task that names other records as people do, and so means something in any company.
type ExportedTask struct {
	Key               string                    `json:"key"`
	Title             string                    `json:"title"`
	Status            TaskStatus                `json:"status"`
	Priority          Priority                  `json:"priority"`
	Assignee          string                    `json:"assignee"`
	Reviewer          string                    `json:"reviewer"`
	Project           string                    `json:"project"`
	Parent            string                    `json:"parent"`
	BlockedBy         Strings                   `json:"blockedBy"`
	Description       string                    `json:"description"`
	Criteria          Strings                   `json:"criteria"`
	CriterionCommands Strings                   `json:"criterionCommands"`
	Comments          JSONList[ExportedComment] `json:"comments"`
	CreatedAt         Time                      `json:"createdAt"`
	UpdatedAt         Time                      `json:"updatedAt"`
	ID                string                    `json:"id"`
}

// ExportedComment is a comment of an ExportedTask.
type ExportedComment struct {
	Author    string `json:"author"`
	CreatedAt Time   `json:"createdAt"`
	Body      string `json:"body"`
}
