package model

// CommentFields are the fields of a comment that can be set.
type CommentFields struct {
	Body  string `json:"body" maxLength:"100000"`
	Path  string `json:"path" doc:"For a comment on a line of the task's diff: the file."`
	Line  int    `json:"line" minimum:"0" doc:"The number of that line; 0 for none."`
	Quote string `json:"quote" doc:"The text of that line, by which the agent finds it."`
}

// Comment is a remark on a task. The task's next run is shown it.
type Comment struct {
	Record
	CommentFields
	CompanyID  string `json:"companyId"`
	TaskID     string `json:"taskId"`
	Author     Actor  `json:"author"`
	AuthorName string `json:"authorName"`
}

func (c Comment) About() Event { return Event{CompanyID: &c.CompanyID, TaskID: &c.TaskID} }
