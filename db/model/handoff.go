package model

// Brief is a task with what surrounds it.
type Brief struct {
	Company Company
	// Task is blank for a reply that is not on one.
	Task Task
	// Parent, Project and Goal are nil where the task has none.
	Parent  *Task
	Project *Project
	Goal    *Goal
}

// HandoffFacts is what a handoff is built from. Its lists are oldest first, and bounded.
type HandoffFacts struct {
	Brief
	// Run is the run that the handoff follows, and Session that of the last work up to it.
	Run     Run
	Session Session
	// Steps are the last texts, tool calls and errors of the task's last runs.
	Steps []Event
	// UnknownCalls are the tool calls that were cut off since a run last succeeded.
	UnknownCalls []Event
	Comments     []Comment
}
