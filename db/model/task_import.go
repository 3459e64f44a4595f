package model

// SourceIDs are a task's ids in a file, by their form.
type SourceIDs struct {
	// Unique is a long one, such as a UUID.
	Unique string `json:"unique,omitempty"`
	URL    string `json:"url,omitempty"`
	// Key is like WEB-12.
	Key string `json:"key,omitempty"`
	// Number is a short one, which means something only within its list.
	Number string `json:"number,omitempty"`
}

// TaskSource is what a task was called in the file that it came from.
type TaskSource struct {
	SourceIDs
	SourceTitle string `json:"title"`
	// SourceProject stands for its project in the file, or for none. It is empty if that is not known.
	SourceProject string `json:"project,omitempty"`
	// List is the same for tasks whose Numbers are of one list.
	List string `json:"list,omitempty"`
}

// KnownTask is as much of a task as an import needs to recognise it and to link to it.
type KnownTask struct {
	ID, Key, Title, ParentID string
	// Project is a name.
	Project    string
	BlockerIDs Strings `db:"blocker_ids"`
	TaskSource `db:"-"`
}

// ImportTarget is a company as an import finds it, with its records oldest first.
type ImportTarget struct {
	Tasks            []KnownTask
	Agents, Projects []Named
}

// ImportedTask is a new task, with its id. Its links may be to tasks of the same import.
type ImportedTask struct {
	ID, Title                                   string
	Description                                 string `text:"document"`
	Status                                      TaskStatus
	Priority                                    Priority
	AssigneeID, ReviewerID, ProjectID, ParentID string
	BlockerIDs                                  []string
	Criteria                                    []Criterion
	Comments                                    []string `text:"document"`
}

// WouldStart reports whether the task would start by itself, which an imported one must not.
func (task *ImportedTask) WouldStart() bool { return task.Status == TaskTodo && task.AssigneeID != "" }

// Check refuses a title, a text or criteria that no task can have.
func (task *ImportedTask) Check() error {
	if err := CheckName("title", &task.Title); err != nil {
		return err
	}
	if err := CheckTexts(task); err != nil {
		return err
	}
	return CheckCriteria(task.Criteria)
}

// TaskImport is what an import adds. Whoever plans it keeps it free of cycles, and within the company.
type TaskImport struct {
	Projects []Named
	Tasks    []ImportedTask
	// Sources are by the id of a task, new or not.
	Sources map[string]TaskSource
}
