package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The dispatcher and the inbox look at the todo tasks after every change, and there can be tens of thousands.
// So the table todo_tasks sorts them by what holds them back, and whole groups are passed over unread: the
// tasks of an agent that can take no run, those that need a folder which is held, and those with a stored obstacle.
//
// Triggers note in todo_changes whose row may have changed, and each write brings those up to date before
// it commits. The table only says which tasks are worth a look. model.WaitRules still decides about each of those.

// storedObstacles can last for days and hold back any number of tasks. Each table and column that their
// SQL reads needs a trigger that fills todo_changes. None may depend on the time, the agent or the workspace.
var storedObstacles = []model.Obstacle{
	model.OpenQuestion, model.UnapprovedPlan, model.TaskOverBudget, model.OpenBlocker, model.EarlierA2ATask, model.OpenSubtask,
}

// laneSQL is all that folderHeldBy reads of task r, apart from its agent.
const laneSQL = "concat(" + ownWorkspace + ", ' ', r.try_of IS NOT NULL, " + hasWorktree + ")"

// todoRows returns the query for what todo_tasks should have of the tasks r in a FROM clause.
func todoRows(from string) string {
	wait := firstWaitSQL(func(rule model.WaitRule) bool { return slices.Contains(storedObstacles, rule.Obstacle) })
	return `WITH waits AS MATERIALIZED (SELECT r.seq, coalesce(` + wait + `, '') AS wait FROM ` + from + ` WHERE +r.status = 'todo')
		SELECT r.seq, r.company_id, r.assignee_agent_id, wait, ` + laneSQL + `, r.urgency,
			wait = 'budget' OR wait IN ('blockers', 'subtasks', 'plan') AND EXISTS (SELECT 1 FROM ` + heldInBacklog + `)
		FROM waits CROSS JOIN tasks r USING (seq)`
}

// updateQueueSQL turns todo_changes into rows of todo_tasks.
var updateQueueSQL = []string{
	`WITH RECURSIVE below (id) AS (SELECT task_id FROM todo_changes WHERE and_below
		UNION SELECT k.id FROM below JOIN tasks k ON k.parent_id = below.id UNION SELECT k.id FROM below JOIN tasks k ON k.delegated_from = below.id)
	INSERT INTO todo_changes (task_id) SELECT id FROM below`,
	"DELETE FROM todo_tasks WHERE seq IN (SELECT k.seq FROM todo_changes CROSS JOIN tasks k ON k.id = task_id)",
	"INSERT INTO todo_tasks " + todoRows("(SELECT DISTINCT task_id AS id FROM todo_changes) CROSS JOIN tasks r USING (id)"),
	"DELETE FROM todo_changes",
}

func (t *Tx) queueHasChanges() (bool, error) {
	return sqlite.Scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM todo_changes)")
}

// updateQueue ends every write.
func (t *Tx) updateQueue() error {
	changed, err := t.queueHasChanges()
	if err != nil || !changed {
		return err
	}
	for _, statement := range updateQueueSQL {
		if err := t.Exec(statement); err != nil {
			return err
		}
	}
	return nil
}

// catchUpQueue takes in the changes that a migration or another program has left.
func (s *Store) catchUpQueue(ctx context.Context) error {
	changed, err := Reading(ctx, s, (*Tx).queueHasChanges)
	if err != nil || !changed {
		return err
	}
	return s.Write(ctx, (*Tx).updateQueue)
}

// MisplacedInQueue returns the query for the seq of each task whose row in todo_tasks is wrong or missing.
// Changes that another program has left are no fault, since the next write takes them in.
func MisplacedInQueue() string {
	return `WITH wanted AS MATERIALIZED (` + todoRows("tasks r") + `)
		SELECT seq FROM (SELECT seq FROM (SELECT * FROM wanted EXCEPT SELECT * FROM todo_tasks) UNION SELECT seq FROM todo_tasks WHERE seq NOT IN (SELECT seq FROM wanted))
		WHERE NOT EXISTS (SELECT 1 FROM todo_changes)`
}

// RebuildQueue has every row of todo_tasks made anew.
func (t *Tx) RebuildQueue() error {
	t.MarkStateChanged()
	return t.Exec("INSERT INTO todo_changes (task_id) SELECT id FROM tasks WHERE status = 'todo' OR seq IN (SELECT seq FROM todo_tasks)")
}

// unhindered selects the rows q of todo_tasks that are agent a's and have no stored obstacle.
const unhindered = "q.company_id = a.company_id AND q.agent_id = a.id AND q.wait = ''"

// nextReadySQL has each agent that can take a run offer the first ready task of each of its lanes. Any one task tells whether a lane's folder is held.
var nextReadySQL = `WITH RECURSIVE lanes (agent_id, lane) AS (
		SELECT a.id, (SELECT min(lane) FROM todo_tasks q WHERE ` + unhindered + `) FROM agents a
		WHERE CASE WHEN EXISTS (SELECT 1 FROM todo_tasks q WHERE ` + unhindered + `) THEN ` + agentWait + ` IS NULL END
		UNION ALL
		SELECT a.id, (SELECT min(lane) FROM todo_tasks q WHERE ` + unhindered + ` AND q.lane > lanes.lane)
		FROM lanes CROSS JOIN agents a ON a.id = lanes.agent_id WHERE lanes.lane IS NOT NULL)
	SELECT head.id FROM lanes CROSS JOIN agents a ON a.id = lanes.agent_id CROSS JOIN tasks head ON head.seq = CASE
		WHEN NOT (SELECT EXISTS (SELECT 1 FROM leases l WHERE ` + folderHeldBy + `) FROM ` + tasksOfLane + ` LIMIT 1)
		THEN (SELECT q.seq FROM ` + tasksOfLane + ` AND ` + taskWait + ` IS NULL AND r.id NOT IN (SELECT value FROM json_each(?)) ORDER BY q.urgency, q.seq LIMIT 1) END
	ORDER BY head.urgency, head.seq LIMIT 1`

const tasksOfLane = "todo_tasks q CROSS JOIN tasks r ON r.seq = q.seq AND +r.status = 'todo' " + joinWorkspace + " WHERE " + unhindered + " AND q.lane = lanes.lane"

// NextReady returns the id of the task that should start next, or "". It
// leaves out the tasks in skip.
func (s *Store) NextReady(ctx context.Context, skip []string) (string, error) {
	return Reading(ctx, s, func(t *Tx) (string, error) { return sqlite.Scalar[string](t, nextReadySQL, model.Strings(skip)) })
}
