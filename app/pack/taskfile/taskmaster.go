package taskfile

import "strings"

// Task Master keeps a list of tasks for each tag, and numbers the tasks of each list, and the
// subtasks of each task, from 1. Its ids become such as "2", "2.1" and "checkout/2.1", so that each names one row.

// defaultTag is the tag of a project that uses no others.
const defaultTag = "master"

// isTaskMasters reports whether a task has the fields that Task Master writes.
func isTaskMasters(task jsonObject) bool {
	return task.has("id") && task.has("dependencies") && (task.has("subtasks") || task.has("teststrategy"))
}

// taskMasterPlace is where a task stands in Task Master's file.
type taskMasterPlace struct {
	tag string
	// parent is the id of a subtask's task, and siblings are the ids of that task's subtasks, as the file writes them.
	parent   string
	siblings map[string]bool
}

// cell returns the text to keep for a field, given its folded name.
func (p taskMasterPlace) cell(name, text string) string {
	switch {
	case name == "parentid" || name == "parenttaskid":
		// The nesting says this, and Task Master often writes "undefined" here.
		return ""
	case (name != "id" && name != "dependencies") || isBlank(text):
		return text
	case p.project() != "":
		return p.project() + "/" + p.fullID(text)
	}
	return p.fullID(text)
}

// fullID takes a bare number in a subtask for a sibling, if there is such a one, and otherwise for a task.
func (p taskMasterPlace) fullID(id string) string {
	id = strings.TrimSpace(id)
	if p.siblings[id] && !strings.Contains(id, ".") {
		return p.parent + "." + id
	}
	return id
}

// project is the tag, since tags are separate lists that often have tasks of the same title.
func (p taskMasterPlace) project() string {
	if strings.EqualFold(p.tag, defaultTag) {
		return ""
	}
	return p.tag
}
