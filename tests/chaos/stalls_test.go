//go:build linux

package chaos_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// unaccounted selects the open tasks that are not accounted for. A task is if it is in the inbox, given as a list, or has a live
// run. So is one whose agent or folder a live run has, and one that waits for a task that is accounted for.
const unaccounted = `WITH RECURSIVE
	waits (waiter, awaited) AS (SELECT task_id, blocker_id FROM blockers UNION ALL SELECT parent_id, id FROM tasks WHERE parent_id IS NOT NULL),
	open AS (SELECT * FROM tasks WHERE status NOT IN ('done', 'cancelled')),
	accounted (id) AS (
		SELECT value FROM json_each(?)
		UNION SELECT task_id FROM runs WHERE ended_at IS NULL
		UNION SELECT t.id FROM open t JOIN agents a ON a.id = t.assignee_agent_id JOIN workspaces w ON w.id = a.workspace_id
			WHERE t.status IN ('todo', 'in_review') AND a.status = 'idle' AND NOT EXISTS (SELECT 1 FROM waits JOIN open ON open.id = awaited WHERE waiter = t.id)
			AND EXISTS (SELECT 1 FROM runs r LEFT JOIN leases l ON l.holder = r.id WHERE r.ended_at IS NULL
				AND (r.agent_id = a.id AND t.status = 'todo' OR instr(l.resource, w.resource) = 1 OR instr(w.resource, l.resource) = 1))
		UNION SELECT waiter FROM waits JOIN accounted ON accounted.id = awaited)
	SELECT key FROM open WHERE status <> 'backlog' AND id NOT IN accounted`

// inbox returns the ids of the tasks that the person is shown, as a list in JSON.
func (c *company) inbox() string {
	printed := c.Exec(c.root, "inbox", "--json")
	var inbox client.Inbox
	require.NoError(c.T, json.Unmarshal([]byte(printed.Stdout), &inbox), printed.Stderr)
	var ids []string
	for _, task := range slices.Concat(inbox.Blocked, inbox.ToReview, inbox.Stalled) {
		ids = append(ids, strconv.Quote(task.ID))
	}
	return "[" + strings.Join(ids, ",") + "]"
}

// checkNothingStalls gives a task that is between two steps the time to reach the next.
func (c *company) checkNothingStalls() {
	silent := query[string](c, unaccounted, c.inbox())
	harness.Until(c.T, "a sign of life from "+strings.Join(silent, ", "), func() bool {
		if len(silent) > 0 {
			still := query[string](c, unaccounted, c.inbox())
			silent = slices.DeleteFunc(silent, func(key string) bool { return !slices.Contains(still, key) })
		}
		return len(silent) == 0
	})
}

// strand leaves tasks that nobody will take up, requires that the person learns of them, and then mends them as the person would.
func strand(c *company) {
	workspace := c.AddWorkspace(harness.TempDir(c.T))
	hire := func(status model.AgentStatus) model.Agent {
		return c.Hire(fields{"name": "Temp", "connectorId": "process", "workspaceId": workspace.ID, "status": status, "command": []string{"bash", "-c", c.command}})
	}
	leaver, stayer := hire(model.AgentPaused), hire(model.AgentPaused)
	orphan, parent := c.Assign(leaver), c.Assign(stayer)
	subtask := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Unassigned", "parentId": parent.ID})
	idea := c.Assign(stayer, fields{"status": model.TaskBacklog})
	c.Assign(stayer, fields{"blockerIds": []string{idea.ID}})
	harness.Patch[model.Agent](c, "/agents/"+leaver.ID, fields{"status": model.AgentTerminated})
	harness.Patch[model.Agent](c, "/agents/"+stayer.ID, fields{"status": model.AgentIdle})
	c.Settled(parent.ID, model.TaskTodo)
	c.checkNothingStalls()

	for _, task := range []model.Task{orphan, subtask, idea} {
		harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"assigneeAgentId": stayer.ID, "status": model.TaskTodo})
	}
}
