package sessions

import (
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// Repository is what git says of a task's worktree when a run starts.
type Repository struct {
	// Unfinished is what an earlier run has left, each with its way out.
	Unfinished []string
	// Subjects are the first lines of the target's last commits.
	Subjects []string
}

// Prompt returns what a run's agent is told. It is whole on a resumed session
// too, because CLIs ignore new system text there and the task may have changed.
func Prompt(a model.Assignment, handoff string, repository Repository) string {
	var p page
	p.introduce(a)
	p.conversation(a)
	p.add("# Task %s: %s", a.Task.Key, a.Task.Title)
	p.addIf("", a.Task.Description)
	p.list("Acceptance criteria", criteriaOf(a.Task.Criteria, 1<<20))
	if a.Parent != nil {
		p.add("This is a subtask of %s: %s", a.Parent.Key, a.Parent.Title)
	}
	if a.Project != nil {
		p.add("## Project: %s", a.Project.Name)
		p.addIf("", a.Project.Description)
	}
	if a.Goal != nil {
		p.add("## Goal: %s", a.Goal.Title)
		p.addIf("", a.Goal.Description)
	}
	p.list("Related tasks", related(a.Related))
	p.comments("New comments", a.Comments)
	if handoff != "" {
		p.add("This task has been worked on before. Carry on from the handoff below, and do not redo what is done.")
		p.addIf("", handoff)
	}
	if a.Worktree != nil {
		p.worktree(repository)
	}
	if a.Task.GoalID != nil {
		p.planning(a)
	}
	if a.Task.NeedsPlan {
		p.add("No subtask starts until the person has approved your plan. Create the subtasks, describe the plan with `propose_plan`, and end your run.")
	}
	p.add("Work in the current folder. Nobody answers during this run: if you create subtasks or use `ask_person`, end your run, and you are woken " +
		"with the results. If you cannot go on, say why with `report_blocked`. When you have finished, " +
		"call the tool `submit_work` if you have it, and end with a short summary of what you did.")
	return p.String()
}

func (p *page) worktree(repository Repository) {
	var subjects, unfinished []string
	for _, subject := range repository.Subjects {
		subjects = append(subjects, "- "+strings.TrimSpace(subject))
	}
	for _, reason := range repository.Unfinished {
		unfinished = append(unfinished, "- "+reason)
	}
	p.add("## Git")
	p.add("The current folder is a git worktree for this task alone. Stay on its branch. Agentco commits what you leave there, and merges it once it is accepted. " +
		"Leave no rebase, bisect, stash or conflict behind. Submit a `commitMessage` for the whole change, in the style of the repository.")
	p.addIf("Its last commits:\n\n", strings.Join(subjects, "\n"))
	p.addIf("This is unfinished there:\n\n", strings.Join(unfinished, "\n"))
}

// planning tells the owner of a goal what a planning task is for.
func (p *page) planning(a model.Assignment) {
	if slices.ContainsFunc(a.Related, func(task model.RelatedTask) bool { return task.Relation == "Subtask" }) {
		p.add("You own this goal, and have delegated before. Compare the results above with the goal. " +
			"If something is missing, create subtasks for that alone. Otherwise finish, with a report for the person.")
		return
	}
	p.add("You own this goal. Look at the folder and at `get_org_chart`, then divide the goal into a few subtasks with `create_task`. " +
		"Give each an assignee, a description that stands alone, criteria that can be checked, a reviewer other than its assignee where there is one, " +
		"and blockers only where the order matters. If nobody fits, use `propose_hire`. Do yourself only what is too small to delegate.")
}
