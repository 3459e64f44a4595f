package sessions

import (
	"fmt"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// The most bytes that a prompt has of one related task's result, and of the whole section.
const (
	maxResult  = 4 << 10
	maxRelated = 64 << 10
)

// related says what a task's blockers and subtasks have delivered, and where that is.
func (p *page) related(tasks []model.RelatedTask) {
	if len(tasks) == 0 {
		return
	}
	// Many tasks share half the room for their results, so that none crowds the others out.
	resultLimit := min(maxResult, maxRelated/2/len(tasks))
	var items []string
	for _, task := range tasks {
		item := fmt.Sprintf("%s %s (%s): %s", task.Relation, task.Key, task.Status, line(task.Title, 300))
		if task.Result != "" && task.Status != model.TaskCancelled {
			item += ". Result: " + line(task.Result, resultLimit)
		}
		items = append(items, strings.Join(append([]string{item}, deliveryOf(task)...), "\n  - "))
	}
	items = fitting(items, maxRelated)
	p.list("Related tasks", items)
	p.leftOut("Related tasks", tasks[0].Total-len(items))
}

func deliveryOf(task model.RelatedTask) []string {
	facts := []string{whereaboutsOf(task)}
	if task.Status == model.TaskCancelled {
		return facts
	}
	if task.Status == model.TaskBlocked && task.BlockedReason != "" {
		facts = append(facts, "Why it is blocked: "+line(task.BlockedReason, 500))
	}
	if task.OtherWorkspace != "" {
		facts = append(facts, "Its workspace is not yours, but "+code(task.OtherWorkspace, 200)+".")
	}
	if task.PullRequest != "" {
		facts = append(facts, "Its pull request: "+code(task.PullRequest, 300))
	}
	if len(task.Attachments) > 0 {
		facts = append(facts, "Its attachments: "+line(strings.Join(task.Attachments, ", "), 500))
	}
	return facts
}

// whereaboutsOf says where the changes of a task are.
func whereaboutsOf(task model.RelatedTask) string {
	switch {
	case task.RevertCommit != "":
		return fmt.Sprintf("It was merged into %s, and commit %s has taken that back.", code(task.Target, 300), code(task.RevertCommit, 100))
	case task.MergeCommit != "":
		return fmt.Sprintf("It was merged into %s with commit %s.", code(task.Target, 300), code(task.MergeCommit, 100))
	case task.Status == model.TaskCancelled:
		return "It was cancelled, and delivered nothing. Do not count on its work."
	case task.Status != model.TaskDone:
		return "It has delivered nothing yet."
	case task.Folder == "":
		return "It was marked as done, and no agent worked on it."
	case task.Branch != "":
		return "Nothing of it was merged. Any changes are on the branch " + code(task.Branch, 300) + "."
	case task.Target != "":
		return "Nothing of it was merged."
	default:
		return "It worked directly in " + code(task.Folder, 500) + ", so any changes are there."
	}
}
