package model

// MaxTries is how many tries of one piece of work can be open at once.
const MaxTries = 3

// TryFields say who makes one try.
type TryFields struct {
	AssigneeAgentID string `json:"assigneeAgentId"`
	Model           string `json:"model,omitempty" doc:"By default the agent's."`
	Effort          string `json:"effort,omitempty" doc:"By default the agent's."`
}

// Try is one of the tasks that do the same work, each on its own branch.
type Try struct {
	Task   Task   `json:"task"`
	Budget Budget `json:"budget" doc:"What it has spent, with its reviews and subtasks."`
}

// CheckCanTry refuses tries of a task that could not each have a branch, or that something else depends on by its id.
func CheckCanTry(task Task, w *Workspace) error {
	switch {
	case !task.Status.IsOpen():
		return Errorf(Conflict, "%s is %s. Reopen it, or make a new task.", task.Key, task.Status)
	case task.GoalID != nil || task.ContextID != nil:
		return Errorf(Conflict, "%s plans a goal or came over A2A, and such a task has no tries.", task.Key)
	case w == nil || w.Repository == "":
		return Errorf(Conflict, "Each try needs a branch of its own, and %s has no workspace that is in git.", task.Key)
	case task.LastRunID != nil && task.Branch == nil:
		return Errorf(Conflict, "%s has been worked on in the shared folder, so it has no branch of its own. Make a new task to try.", task.Key)
	}
	return nil
}
