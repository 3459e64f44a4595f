package db

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// CreateTask stores a new task.
func (s *Store) CreateTask(ctx context.Context, companyID string, edit model.Edit[model.TaskFields]) (model.Task, error) {
	task, err := Creating(ctx, s, companyID, model.NewTask(companyID), edit, (*Tx).SaveTask)
	return task, s.askForMoreIfRefused(ctx, err)
}

// UpdateTask changes a task.
func (s *Store) UpdateTask(ctx context.Context, id string, edit model.Edit[model.TaskFields]) (model.Task, error) {
	return Updating(ctx, s, Tasks, id, edit, (*Tx).SaveTask)
}

// SaveTask applies an edit to a task, or to a blank one, and stores it.
func (t *Tx) SaveTask(task model.Task, edit model.Edit[model.TaskFields]) (model.Task, error) {
	// An edit may write through the task's pointers and into its lists.
	before := task
	before.ProjectID, before.ReviewerAgentID, before.Criteria = model.OrNil(model.OrZero(task.ProjectID)), model.OrNil(model.OrZero(task.ReviewerAgentID)), slices.Clone(task.Criteria)
	oldStatus, oldAssignee, oldWorkspace := task.Status, model.OrZero(task.AssigneeAgentID), model.OrZero(task.WorkspaceID)
	oldBlockers := len(task.BlockerIDs)
	task.Status = ""
	if err := edit(&task.TaskFields); err != nil {
		return task, err
	}
	if err := model.CheckBlockerCount(len(task.BlockerIDs), oldBlockers); err != nil {
		return task, err
	}
	if err := t.checkTask(&task); err != nil {
		return task, err
	}
	if err := t.joinParentsProject(&task); err != nil {
		return task, err
	}
	if err := model.CheckReviewer(before, task); err != nil {
		return task, err
	}
	if err := t.retarget(before, task); err != nil {
		return task, err
	}
	reassigned := model.OrZero(task.AssigneeAgentID) != oldAssignee
	if task.Status == "" {
		task.Status = oldStatus
		if oldStatus == model.TaskBacklog && reassigned && task.AssigneeAgentID != nil {
			task.Status = model.TaskTodo
		}
	}
	values := sqlite.ColumnsOf(task.TaskFields).With("company_id", task.CompanyID)
	switch {
	case task.TakenOver && (task.Status != oldStatus || model.OrZero(task.WorkspaceID) != oldWorkspace):
		return task, task.RefuseIfTakenOver()
	case task.Branch != nil && model.OrZero(task.WorkspaceID) != oldWorkspace:
		return task, model.Errorf(model.Conflict, "%s has work on the branch %s, so its workspace cannot change. Make a new task instead.", task.Key, *task.Branch)
	case task.Status != oldStatus:
		if err := t.setStatusByHand(task, values); err != nil {
			return task, err
		}
	case reassigned && task.Status == model.TaskInProgress:
		return task, model.Errorf(model.Busy, "%s is being worked on. Stop it before you reassign it.", task.Key)
	}
	if reassigned {
		if err := t.keepFolder(task, values); err != nil {
			return task, err
		}
	}
	if reassigned && task.Model == before.Model && task.Effort == before.Effort {
		if err := t.dropModel(oldAssignee, model.OrZero(task.AssigneeAgentID), values); err != nil {
			return task, err
		}
	}
	if err := t.noteModelChange("task_id", task.ID, before.Model, task.Model); err != nil {
		return task, err
	}
	if task.ID == "" {
		key, err := t.nextTaskKey(task.CompanyID)
		if err != nil {
			return task, err
		}
		task.Key = key
		if err := t.noteOrigin(task, values.With("key", key).With("goal_id", task.GoalID)); err != nil {
			return task, err
		}
	}
	return t.storeTask(before, task, values)
}

// storeTask writes an edit that has been checked, and does what follows from it. task has no ID if it is new.
func (t *Tx) storeTask(before, task model.Task, values sqlite.Columns) (model.Task, error) {
	about := model.OfCompany(task.CompanyID)
	about.Data = model.PayloadOf(model.Transition{Status: string(task.Status)})
	text := task.Key + " was updated"
	if task.ID == "" {
		text = task.Key + " was created"
	} else if task.Status != before.Status {
		text = task.Status.InWords(task.Key)
	}
	saved, err := Tasks.SaveSaying(t, task.ID, values, text, about)
	if err != nil {
		return saved, err
	}
	if task.ID != "" {
		if err := t.afterEdit(saved, before.Status); err != nil {
			return saved, err
		}
	}
	if err := t.followTask(before, saved); err != nil {
		return saved, err
	}
	outdates := task.ID != "" && model.AsksForSomethingElse(before, saved)
	if outdates {
		if err := t.outdateReviews(saved); err != nil {
			return saved, err
		}
	}
	if !outdates && saved.ParentID == nil && len(saved.BlockerIDs)+len(task.BlockerIDs) == 0 {
		return saved, nil
	}
	if err := t.setBlockers(saved, task.BlockerIDs); err != nil {
		return saved, err
	}
	return Tasks.Get(t, saved.ID)
}

// joinParentsProject puts a new subtask that names no project in its parent's, whose status and goal then count it.
func (t *Tx) joinParentsProject(task *model.Task) error {
	if task.ID != "" || task.ProjectID != nil {
		return nil
	}
	parent, err := Tasks.Optional(t, task.ParentID)
	task.ProjectID = model.OrZero(parent).ProjectID
	return err
}

func (t *Tx) afterEdit(task model.Task, oldStatus model.TaskStatus) error {
	if task.Status != oldStatus {
		if err := t.afterStatusChange(task, task.Status); err != nil {
			return err
		}
	}
	if !task.NeedsPlan {
		if err := t.withdrawApprovals("r.task_id = ? AND r.kind = 'plan'", task.ID); err != nil {
			return err
		}
	}
	return t.budgetChanged(task.ID)
}

func (t *Tx) checkTask(task *model.Task) error {
	if err := model.CheckName("title", &task.Title); err != nil {
		return err
	}
	if err := model.CheckEnum("priority", task.Priority); err != nil {
		return err
	}
	if err := Projects.CheckRef(t, "projectId", &task.ProjectID, task.CompanyID); err != nil {
		return err
	}
	if err := Workspaces.CheckRef(t, "workspaceId", &task.WorkspaceID, task.CompanyID); err != nil {
		return err
	}
	if err := Agents.CheckRef(t, "assigneeAgentId", &task.AssigneeAgentID, task.CompanyID); err != nil {
		return err
	}
	if err := Agents.CheckRef(t, "reviewerAgentId", &task.ReviewerAgentID, task.CompanyID); err != nil {
		return err
	}
	if err := model.CheckBudget("budget", task.BudgetUSD, task.BudgetTokens); err != nil {
		return err
	}
	if err := model.CheckCriteria(task.Criteria); err != nil {
		return err
	}
	if err := cmp.Or(model.CheckBaseBranch(&task.BaseBranch), model.CheckModel(&task.Model), model.CheckEffort(&task.Effort)); err != nil {
		return err
	}
	if err := Tasks.CheckRef(t, "parentId", &task.ParentID, task.CompanyID); err != nil {
		return err
	}
	return Tasks.checkAncestry(t, "parentId", "parent_id", "key", task.ID, task.ParentID)
}

// retarget lets a task that has begun follow a new baseBranch of its own. Only its own change goes there.
func (t *Tx) retarget(before, task model.Task) error {
	switch {
	case task.BaseBranch == before.BaseBranch:
		return nil
	case t.Actor.IsAgent():
		return model.Errorf(model.Forbidden, "Only the person sets a baseBranch. A subtask goes into its parent's branch.")
	case task.Branch == nil || task.BaseBranch == "":
		return nil
	case task.PullRequest.IsOpen():
		return model.ErrorAt("baseBranch", "", model.Errorf(model.Conflict, "%s has an open pull request. Change the base of that on GitHub, and the task follows.", task.Key))
	case task.OperationID != nil:
		return model.ErrorAt("baseBranch", "", model.Errorf(model.Busy, "%s has a job under way, so its base branch cannot change. Wait for it, or stop it.", task.Key))
	}
	return worktrees.Update(t, task.ID, sqlite.Columns{"target": "", "upstream_remote": "", "upstream_branch": "", "parent_id": nil})
}

// setStatusByHand adds to values what goes with a status that someone chose,
// and stops the operations that it overrules.
func (t *Tx) setStatusByHand(task model.Task, values sqlite.Columns) error {
	if task.Status == model.TaskInProgress {
		return model.ErrorAt("status", "cannot be set to In progress. Assign the task and set it to To do, and it starts by itself.",
			model.Errorf(model.Invalid, "status cannot be set to in_progress. Assign the task and set it to todo, and it starts by itself."))
	}
	if err := model.CheckEnum("status", task.Status, model.TaskInProgress); err != nil {
		return err
	}
	values.With("blocked_reason", nil).With("auto_resumes", 0).With("awaits_subtasks", false).With("rounds", 0).With("stopped", "")
	if task.Status == model.TaskBlocked {
		earlier, err := t.reasonItWasBlocked(task.ID)
		if err != nil {
			return err
		}
		values["blocked_reason"] = cmp.Or(earlier, "It was set to blocked by hand. Resume it to carry on.")
	}
	return t.stopOperations(task.ID, fmt.Sprintf("It was stopped because %s was set to %s.", task.Key, task.Status))
}

// reasonItWasBlocked returns why a task was last blocked, unless a run has begun since.
// So a task that is put back, as by an undo, has its reason again.
func (t *Tx) reasonItWasBlocked(taskID string) (string, error) {
	return sqlite.Scalar[string](t, `SELECT coalesce(data ->> 'reason', '') FROM events
		WHERE subject_type = 'task' AND subject_id = ?1 AND data ->> 'status' = 'blocked' AND data ->> 'reason' <> ''
			AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = ?1 AND kind <> 'reply' AND created_at > events.at)
		ORDER BY id DESC LIMIT 1`, taskID)
}

// keepFolder pins a task that changes hands to the workspace of its last run,
// so that the next agent carries on where the work so far is.
func (t *Tx) keepFolder(task model.Task, values sqlite.Columns) error {
	if task.WorkspaceID != nil || task.LastRunID == nil {
		return nil
	}
	var err error
	values["workspace_id"], err = sqlite.Scalar[*string](t, "SELECT workspace_id FROM runs WHERE id = ?", task.LastRunID)
	return err
}

// dropModel clears the model and the effort of a task that goes to an agent on another connector, where they mean nothing.
func (t *Tx) dropModel(fromAgentID, toAgentID string, values sqlite.Columns) error {
	differ, err := sqlite.Scalar[bool](t, "SELECT count(DISTINCT connector_id) > 1 FROM agents WHERE id IN (?, ?)", fromAgentID, toAgentID)
	if differ {
		values.With("model", "").With("effort", "")
	}
	return err
}

func (t *Tx) nextTaskKey(companyID string) (string, error) {
	return sqlite.Scalar[string](t, `UPDATE companies SET last_task_number = last_task_number + 1 WHERE id = ?
		RETURNING key_prefix || '-' || last_task_number`, companyID)
}
