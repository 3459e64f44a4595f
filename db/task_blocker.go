package db

import (
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// setBlockers replaces the blockers of a stored task, and refuses a cycle that
// they or its parent would close.
func (t *Tx) setBlockers(task model.Task, blockerIDs []string) error {
	if err := t.Exec("DELETE FROM blockers WHERE task_id = ?", task.ID); err != nil {
		return err
	}
	cameFrom := map[string]string{}
	for _, id := range blockerIDs {
		if id == "" {
			return model.FieldErrorf("blockerIds", "contains an empty id.")
		}
		if err := Tasks.CheckRef(t, "blockerIds", new(&id), task.CompanyID); err != nil {
			return err
		}
		if err := t.refuseWaitCycle("blockerIds", task, id, cameFrom); err != nil {
			return err
		}
		if err := t.Exec("INSERT OR IGNORE INTO blockers VALUES (?, ?)", task.ID, id); err != nil {
			return err
		}
	}
	parent, err := Tasks.Optional(t, task.ParentID)
	if err != nil || parent == nil {
		return err
	}
	return t.refuseWaitCycle("parentId", *parent, task.ID, map[string]string{})
}

// refuseWaitCycle refuses to let task wait for another that already waits for
// it. A task waits for its blockers, and for its subtasks before it is done.
// Calls for one task can share cameFrom, so that no task is looked at twice.
func (t *Tx) refuseWaitCycle(field string, task model.Task, otherID string, cameFrom map[string]string) error {
	if _, seen := cameFrom[otherID]; seen {
		return nil
	}
	if impossible, err := t.cannotAwait(otherID, task.ID); impossible || err != nil {
		return err
	}
	cameFrom[otherID] = ""
	for queue := []string{otherID}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == task.ID {
			return t.cycleError(field, task, cameFrom)
		}
		awaited, err := sqlite.All[string](t, "SELECT blocker_id FROM blockers WHERE task_id = ?1 UNION SELECT id FROM tasks WHERE parent_id = ?1", queue[0])
		if err != nil {
			return err
		}
		for _, id := range awaited {
			if _, seen := cameFrom[id]; !seen {
				cameFrom[id] = queue[0]
				queue = append(queue, id)
			}
		}
	}
	return nil
}

// cannotAwait reports whether few tasks wait for one, directly or not, and another is none of them. That
// is so for a task that joins the end of a chain, which then need not be followed to its start.
func (t *Tx) cannotAwait(otherID, taskID string) (bool, error) {
	const few = 50
	waiters, err := sqlite.All[string](t, `WITH RECURSIVE waiters (id) AS (SELECT ?1
		UNION SELECT task_id FROM waiters JOIN blockers ON blocker_id = waiters.id
		UNION SELECT parent_id FROM waiters JOIN tasks USING (id) WHERE parent_id IS NOT NULL LIMIT ?2) SELECT id FROM waiters`, taskID, few)
	return len(waiters) < few && !slices.Contains(waiters, otherID), err
}

func (t *Tx) cycleError(field string, task model.Task, cameFrom map[string]string) error {
	var keys []string
	for id := task.ID; id != ""; id = cameFrom[id] {
		key, err := sqlite.Scalar[string](t, "SELECT key FROM tasks WHERE id = ?", id)
		if err != nil {
			return err
		}
		keys = append(keys, key)
	}
	slices.Reverse(keys)
	return model.FieldErrorf(field, "would make a cycle: %s waits for %s. (A task waits for its blockers and its subtasks.)", task.Key, strings.Join(keys, ", which waits for "))
}
