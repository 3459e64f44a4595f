package db

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Tries are copies of a task that different agents or models work on. Only the person
// chooses between them, and the one that is done cancels the others.

// openRivals selects the other open tries o of task r.
const openRivals = "tasks o INDEXED BY tasks_tries WHERE o.try_of = r.try_of AND o.id <> r.id AND o.status " + IsOpen

// isBeingMerged is a condition on task o.
const isBeingMerged = "(EXISTS (SELECT 1 FROM operations WHERE task_id = o.id AND kind = 'merge' AND " + IsOpenOperation + ")" +
	" OR EXISTS (SELECT 1 FROM pull_requests WHERE id = o.id AND state = 'open'))"

// rivalIsDone is the SQL for "another try of task k has been accepted".
const rivalIsDone = "EXISTS (SELECT 1 FROM tasks o INDEXED BY tasks_tries WHERE o.try_of = k.try_of AND o.id <> k.id AND o.status = 'done')"

// StartTries gives a task to several agents or models. A task that has not begun becomes
// the first of them, and one that has stays as it is, and counts as one more.
func (s *Store) StartTries(ctx context.Context, taskID string, wanted []model.TryFields) ([]model.Try, error) {
	return WritingOnce(ctx, s, func(t *Tx) ([]model.Try, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return nil, err
		}
		unbegun := task.LastRunID == nil && task.TryOf == nil
		if err := t.checkTries(task, wanted, unbegun); err != nil {
			return nil, err
		}
		if task.TryOf == nil {
			task.TryOf, task.WorkspaceID = &task.ID, task.EffectiveWorkspaceID
			if err := Tasks.Update(t, task.ID, sqlite.Columns{"try_of": task.TryOf, "workspace_id": task.WorkspaceID}); err != nil {
				return nil, err
			}
		}
		for i, try := range wanted {
			if i == 0 && unbegun {
				err = t.assignTry(task.ID, try)
			} else {
				err = t.copyForTry(task, try)
			}
			if err != nil {
				return nil, refusalOfTry(i, err)
			}
		}
		return t.triesOf(task)
	})
}

// refusalOfTry says which try a refused field is in, as in tries[1].model.
func refusalOfTry(index int, err error) error {
	refusal, ok := errors.AsType[*model.Error](err)
	if !ok || refusal.Fault.Field == "" {
		return err
	}
	return model.ErrorAt(fmt.Sprintf("tries[%d].%s", index, refusal.Fault.Field), "", err)
}

func (t *Tx) checkTries(task model.Task, wanted []model.TryFields, unbegun bool) error {
	w, err := Workspaces.Optional(t, task.EffectiveWorkspaceID)
	if err != nil {
		return err
	}
	if w != nil {
		if err := t.refreshWorkspace(w); err != nil {
			return err
		}
	}
	if err := model.CheckCanTry(task, w); err != nil {
		return err
	}
	// The merge would cancel the new tries, also one that no person has asked for.
	if err := t.RefuseIfAny(model.Busy, `SELECT o.key FROM tasks r JOIN tasks o ON o.id = r.id OR o.try_of = r.try_of
		WHERE r.id = ? AND `+isBeingMerged, task.ID, "%s is being merged. Stop that first."); err != nil {
		return err
	}
	total, err := sqlite.Scalar[int](t, "SELECT (SELECT count(*) FROM "+openRivals+") + ? FROM tasks r WHERE r.id = ?", len(wanted), task.ID)
	if err != nil {
		return err
	}
	if !unbegun {
		total++
	}
	if len(wanted) == 0 || total < 2 || total > model.MaxTries {
		return model.Errorf(model.Invalid, "That would leave %s with %d open tries, and it can have 2 to %d. Work that has begun counts as one.", task.Key, total, model.MaxTries)
	}
	for i, try := range wanted {
		if err := t.checkAvailable("assigneeAgentId", try.AssigneeAgentID, task.CompanyID); err != nil {
			return refusalOfTry(i, err)
		}
	}
	return nil
}

func (t *Tx) assignTry(taskID string, try model.TryFields) error {
	// The assignee goes first, so that the model counts as chosen for the new one.
	if err := Tasks.Update(t, taskID, sqlite.Columns{"assignee_agent_id": nil}); err != nil {
		return err
	}
	task, err := Tasks.Get(t, taskID)
	if err != nil {
		return err
	}
	if model.OrZero(task.ReviewerAgentID) == try.AssigneeAgentID {
		return model.ErrorAt("assigneeAgentId", "is the task's reviewer, and no agent reviews its own work.",
			model.Errorf(model.Invalid, "That agent is the reviewer of %s, and no agent reviews its own work. Name another.", task.Key))
	}
	_, err = t.SaveTask(task, func(f *model.TaskFields) error {
		f.Status, f.AssigneeAgentID, f.Model, f.Effort = model.TaskTodo, &try.AssigneeAgentID, try.Model, try.Effort
		return nil
	})
	return err
}

// copyForTry copies what the person has asked for, and nothing that an agent has made of it.
func (t *Tx) copyForTry(original model.Task, try model.TryFields) error {
	added, err := t.SaveTask(model.NewTask(original.CompanyID), func(f *model.TaskFields) error {
		*f = original.TaskFields
		f.Status, f.AssigneeAgentID, f.Criteria = model.TaskBacklog, nil, slices.Clone(original.Criteria)
		return nil
	})
	if err != nil {
		return err
	}
	// A try of an agent's subtask starts from the same work, goes into the same branch, and counts against the same budgets.
	if err := t.Exec(`UPDATE tasks SET (try_of, created_by, created_by_run_id, delegated_from, delegation, root_id, issue_url) =
		(SELECT try_of, created_by, created_by_run_id, delegated_from, delegation, root_id, issue_url FROM tasks WHERE id = ?) WHERE id = ?`, original.ID, added.ID); err != nil {
		return err
	}
	said, err := comments.Where(t, "r.task_id = ? AND r.author = 'user' AND r.path = '' ORDER BY r.seq", original.ID)
	if err != nil {
		return err
	}
	for _, comment := range said {
		if err := t.addComment(added, model.User, comment.Body); err != nil {
			return err
		}
	}
	attachmentIDs, err := sqlite.All[string](t, "SELECT id FROM attachments WHERE task_id = ? AND author = 'user' ORDER BY seq", original.ID)
	if err != nil {
		return err
	}
	for _, id := range attachmentIDs {
		if err := t.Exec(`INSERT INTO attachments (id, task_id, created_at, updated_at, company_id, name, size, author, author_name, searchable, content, name_parts, searchable_parts)
			SELECT ?1, ?2, ?3, ?3, company_id, name, size, author, author_name, searchable, content, name_parts, searchable_parts
			FROM attachments WHERE id = ?4`, sqlite.NewID(), added.ID, t.Now, id); err != nil {
			return err
		}
	}
	return t.assignTry(added.ID, try)
}

// Tries returns a task's tries, itself among them, oldest first. Most tasks have none.
func (s *Store) Tries(ctx context.Context, taskID string) ([]model.Try, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Try, error) {
		task, err := Tasks.Get(t, taskID)
		if err != nil {
			return nil, err
		}
		return t.triesOf(task)
	})
}

func (t *Tx) triesOf(task model.Task) ([]model.Try, error) {
	tasks, err := Tasks.Where(t, "r.try_of = ? ORDER BY r.seq", task.TryOf)
	if err != nil {
		return nil, err
	}
	budgets, err := t.budgetsWhere("false", "false", "try_of = ?2", "ORDER BY b.position", task.TryOf)
	if err != nil {
		return nil, err
	}
	tries := make([]model.Try, len(tasks))
	for i := range tasks {
		tries[i] = model.Try{Task: tasks[i], Budget: budgets[i]}
	}
	return tries, nil
}

// closeTry cancels the rivals of a try that is done. What waited for one that is cancelled waits for the others.
func (t *Tx) closeTry(task model.Task, status model.TaskStatus) error {
	if task.TryOf == nil {
		return nil
	}
	if status == model.TaskCancelled {
		return t.passOnDependents(task)
	}
	rivals, err := Tasks.Where(t, "r.try_of = ? AND "+notTakenOver+" AND r.status "+IsOpen, task.TryOf)
	if err != nil {
		return err
	}
	for _, rival := range rivals {
		if err := t.addComment(rival, model.System, "This try is cancelled, since "+task.Key+" was accepted."); err != nil {
			return err
		}
		if err := t.CancelTask(rival); err != nil {
			return err
		}
	}
	return nil
}

// hasLost reports whether another try was accepted in a task's place. The task is still open if the person held it then, or has reopened it.
func (t *Tx) hasLost(task model.Task) (bool, error) {
	return sqlite.Scalar[bool](t, "SELECT "+rivalIsDone+" FROM tasks k WHERE k.id = ?", task.ID)
}

func (t *Tx) passOnDependents(task model.Task) error {
	return t.Exec(`INSERT OR IGNORE INTO blockers SELECT b.task_id, o.id FROM blockers b JOIN tasks o ON o.try_of = ?2
		WHERE b.blocker_id = ?1 AND o.id <> ?1 AND o.status <> 'cancelled' AND b.task_id NOT IN (SELECT id FROM tasks WHERE try_of = ?2)`, task.ID, task.TryOf)
}

// refuseSecondWinner keeps two tries from both being merged.
func (t *Tx) refuseSecondWinner(task model.Task) error {
	return t.RefuseIfAny(model.Busy, `SELECT (SELECT o.key FROM `+openRivals+` AND `+isBeingMerged+`) AS rival
		FROM tasks r WHERE r.id = ? AND rival IS NOT NULL`, task.ID,
		"%s is not merged while its rival %s is. Stop or cancel that one first.", task.Key)
}
