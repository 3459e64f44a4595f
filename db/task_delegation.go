package db

import (
	"cmp"
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// These select tasks r: the open ones that the plan of task ?1 covers, and of any those that were never worked on.
const (
	inPlan  = "(r.parent_id = ?1 OR r.delegated_from = ?1) AND r.status " + IsOpen
	unbegun = " AND r.status IN ('backlog', 'todo') AND last_run_id IS NULL"
)

// delegationOf returns how many agents' runs lie between a run and something that the person asked for.
func (t *Tx) delegationOf(run model.Run) (int, error) {
	return sqlite.Scalar[int](t, `SELECT max(coalesce((SELECT delegation FROM tasks WHERE id = ?), 0),
		coalesce((SELECT max(delegation) FROM wakes WHERE run_id = ?), 0))`, run.TaskID, run.ID)
}

// noteOrigin adds to values who makes a new task. If that is an agent it
// enforces the limits, and lets a subtask take after its parent.
func (t *Tx) noteOrigin(task model.Task, values sqlite.Columns) error {
	values["created_by"] = t.Actor
	by, err := t.actingRun()
	if err != nil || by == nil {
		return err
	}
	from := cmp.Or(by.ForTask(), by.ID)
	if err := model.CheckCommandsBy(*by, task.Criteria); err != nil {
		return err
	}
	if task.Model != "" || task.Effort != "" {
		return model.Errorf(model.Forbidden, "Only the person chooses a task's model and effort. Leave them out.")
	}
	if err := t.checkStaffing(task); err != nil {
		return err
	}
	depth, err := t.delegationOf(*by)
	if err != nil {
		return err
	}
	made, err := sqlite.Scalar[int](t, "SELECT count(*) FROM tasks WHERE delegated_from = ?", from)
	if err != nil {
		return err
	}
	parent, err := Tasks.Optional(t, task.ParentID)
	if err != nil {
		return err
	}
	switch {
	case task.Status != model.TaskBacklog && task.Status != model.TaskTodo:
		return model.Errorf(model.Forbidden, "status is %s, and an agent's new task is backlog or todo. Only work on it, or the person, takes it further.", task.Status)
	case depth >= model.MaxDelegation:
		return model.Errorf(model.Conflict, "This work has been delegated %d times over, which is the limit. Do it yourself, or ask the person.", model.MaxDelegation)
	case made >= model.MaxFanOut:
		return model.Errorf(model.Conflict, "%d tasks have been made from %s, which is the limit. Finish with those, or ask the person.", model.MaxFanOut, cmp.Or(by.TaskKey, "the work that this run is for"))
	}
	root, err := t.rootOf(*by)
	if err != nil {
		return err
	}
	if err := t.checkTasksFrom(root); err != nil {
		return err
	}
	values.With("root_id", root).With("created_by_run_id", by.ID).With("delegated_from", from).With("delegation", depth+1).
		With("workspace_id", cmp.Or(task.WorkspaceID, model.OrZero(parent).WorkspaceID))
	return nil
}

func (t *Tx) checkStaffing(task model.Task) error {
	if task.AssigneeAgentID != nil {
		if err := t.checkAvailable("assigneeAgentId", *task.AssigneeAgentID, task.CompanyID); err != nil {
			return err
		}
	}
	if task.ReviewerAgentID == nil {
		return nil
	}
	return t.checkAvailable("reviewerAgentId", *task.ReviewerAgentID, task.CompanyID)
}

// checkAvailable refuses an id that is not that of an agent who could still work for a company.
func (t *Tx) checkAvailable(field, agentID, companyID string) error {
	if agentID == "" {
		return model.FieldErrorf(field, "is required.")
	}
	if err := Agents.CheckRef(t, field, new(&agentID), companyID); err != nil {
		return err
	}
	return model.ErrorAt(field, "is terminated. Choose another agent.",
		t.RefuseIfAny(model.Conflict, "SELECT name FROM agents WHERE id = ? AND status = 'terminated'", agentID, field+": %s is terminated. Name another agent."))
}

// Delegate gives a task that has not begun to an agent. A run can pass on only
// one that has no assignee, that its agent made, or that it or one of its reports has.
func (s *Store) Delegate(ctx context.Context, taskID, agentID string) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Task, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return task, err
		}
		if err := t.checkDelegable(task); err != nil {
			return task, err
		}
		if err := t.checkAvailable("assigneeAgentId", agentID, task.CompanyID); err != nil {
			return task, err
		}
		return t.SaveTask(task, func(f *model.TaskFields) error { f.AssigneeAgentID, f.Status = &agentID, model.TaskTodo; return nil })
	})
}

func (t *Tx) checkDelegable(task model.Task) error {
	if (task.Status != model.TaskBacklog && task.Status != model.TaskTodo) || task.LastRunID != nil {
		return model.Errorf(model.Conflict, "%s is %s or has been worked on, and only a task that has not begun can be delegated.", task.Key, task.Status)
	}
	by, err := t.actingRun()
	if err != nil || by == nil || task.AssigneeAgentID == nil || task.CreatedBy == t.Actor {
		return err
	}
	own, err := sqlite.Scalar[bool](t, "SELECT 1 FROM agents WHERE id = ?1 AND ?2 IN (id, reports_to)", task.AssigneeAgentID, by.AgentID)
	if err != nil {
		return err
	}
	if !own {
		return model.Errorf(model.Forbidden, "%s belongs to an agent that does not report to you. Ask its manager, or the person.", task.Key)
	}
	return nil
}

// awaitsOthers reports whether a work run that ended well leaves its task to be woken
// again: by its subtasks' results, or by the person's answer. Either may have come
// already, unseen by the run. Only a question that it submitted its work after is settled.
func (t *Tx) awaitsOthers(run model.Run) (bool, error) {
	return sqlite.Scalar[bool](t, `SELECT EXISTS (SELECT 1 FROM tasks WHERE parent_id = ?1 AND (status `+IsOpen+` OR created_by_run_id = ?2))
		OR (SELECT held_by IS NOT NULL FROM tasks WHERE id = ?1)
		OR (SELECT needs_plan FROM tasks WHERE id = ?1) AND EXISTS (SELECT 1 FROM tasks r WHERE `+inPlan+`)
		OR EXISTS (SELECT 1 FROM approvals a WHERE run_id = ?2 AND holds_task AND (status = 'pending' OR status <> 'withdrawn' AND kind IN ('question', 'hire', 'plan')
			AND NOT (kind = 'question' AND EXISTS (SELECT 1 FROM submissions WHERE run_id = ?2 AND updated_at >= a.updated_at))))`, run.TaskID, run.ID)
}

// openUnassignedSubtasks lets the subtasks that agents left to nobody wait for an
// assignee, which the inbox shows. In the backlog they would hold their parent up unseen.
func (t *Tx) openUnassignedSubtasks(parentID string) error {
	found, err := Tasks.Where(t, "r.parent_id = ? AND r.status = 'backlog' AND r.assignee_agent_id IS NULL AND r.created_by <> 'user'", parentID)
	if err != nil {
		return err
	}
	for _, subtask := range found {
		if err := t.MoveTask(subtask, model.TaskTodo, "", nil, sqlite.Columns{}); err != nil {
			return err
		}
	}
	return nil
}

// dropDelegated cancels what agents made for a task that is closed or removed: all
// of it if the task was given up, and what its plan holds back if that was never approved.
func (t *Tx) dropDelegated(task model.Task, givenUp bool) error {
	if task.NeedsPlan {
		if err := t.cancelDelegated(inPlan+unbegun, task.ID); err != nil {
			return err
		}
	}
	if !givenUp {
		return nil
	}
	return t.cancelDelegated("r.parent_id = ?", task.ID)
}

// cancelDelegated cancels the open tasks r that agents made and that meet a condition, which takes id.
func (t *Tx) cancelDelegated(condition, id string) error {
	for {
		// One by one, since each takes its own subtasks with it.
		task, err := Tasks.Find(t, "r.status "+IsOpen+" AND r.created_by <> 'user' AND "+notTakenOver+" AND "+condition+" ORDER BY r.seq", id)
		if err != nil || task == nil {
			return err
		}
		if err := t.CancelTask(*task); err != nil {
			return err
		}
	}
}
