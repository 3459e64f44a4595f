package db

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A task is stalled if its wait does not end by itself, and no approval asks about it. A task that
// waits for another is not, unless that one is in the backlog or waits for it in turn: the other moves on, or is in the inbox itself.

// heldInBacklog selects the tasks o in the backlog that task r waits for.
const heldInBacklog = `tasks o WHERE +o.status = 'backlog' AND o.id IN (SELECT blocker_id FROM blockers WHERE task_id = r.id
	UNION ALL SELECT id FROM tasks WHERE r.awaits_subtasks AND parent_id = r.id
	UNION ALL SELECT id FROM tasks WHERE id IN (r.parent_id, r.delegated_from) AND needs_plan)`

// blocksItsPlan is the SQL for "the task whose plan task r waits for cannot make that before r has ended".
const blocksItsPlan = `r.id IN (WITH RECURSIVE awaited (id) AS (
	SELECT o.id FROM ` + unplanned + ` AND o.status = 'todo' AND NOT EXISTS (SELECT 1 FROM approvals WHERE task_id = o.id AND status = 'pending' AND kind = 'plan')
	UNION SELECT o.id FROM awaited JOIN blockers ON task_id = awaited.id JOIN tasks o ON o.id = blocker_id WHERE o.status ` + IsOpen + `) SELECT id FROM awaited)`

// stallSQL has the condition under which each kind of wait stalls task r, whose agent is a.
var stallSQL = map[model.WaitKind]string{
	model.WaitAssignee:    "1",
	model.WaitAgentPaused: "1",
	model.WaitCompany:     "1",
	model.WaitBlockers:    "EXISTS (SELECT 1 FROM " + heldInBacklog + ")",
	model.WaitSubtasks:    "EXISTS (SELECT 1 FROM " + heldInBacklog + ")",
	model.WaitPlan:        "EXISTS (SELECT 1 FROM " + heldInBacklog + ") OR " + blocksItsPlan,
	model.WaitBudget:      "NOT " + raiseIsPending,
	model.WaitSignIn:      "NOT EXISTS (SELECT 1 FROM approvals WHERE company_id = r.company_id AND status = 'pending' AND kind = 'connector' AND subject_id = a.connector_id)",
}

// todoStalled returns the SQL for "task r, with its agent a and its workspace w, is todo and stalled".
func todoStalled() string { return "r.status = 'todo' AND " + stalledBy(todoWait) }

// stalledBy returns the SQL for "a wait, which is itself SQL, stalls task r".
func stalledBy(wait string) string {
	var arms strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(stallSQL)) {
		fmt.Fprintf(&arms, " WHEN '%s' THEN %s", kind, stallSQL[kind])
	}
	return "CASE " + wait + arms.String() + " END"
}

// noteStall sets whether a wait needs the person, and adds to its text what they have to do if that is not plain.
func (t *Tx) noteStall(waiting *model.Waiting, task model.Task, agentID *string) (err error) {
	condition, can := stallSQL[waiting.For]
	if !can {
		return nil
	}
	waiting.NeedsYou, err = sqlite.Scalar[bool](t, "SELECT "+condition+" FROM tasks r LEFT JOIN agents a ON a.id = ? WHERE r.id = ?", agentID, task.ID)
	if err != nil || !waiting.NeedsYou || !strings.Contains(condition, heldInBacklog) {
		return err
	}
	first, err := sqlite.Scalar[*string](t, "SELECT (SELECT o.key FROM "+heldInBacklog+" ORDER BY o.seq) FROM tasks r WHERE r.id = ?", task.ID)
	if first == nil {
		waiting.Text += " That task waits for this one: change its blockers."
	} else {
		waiting.Text += " " + *first + " is in the backlog: start it, or cancel it."
	}
	return err
}
