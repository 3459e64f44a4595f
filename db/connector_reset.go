package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// WaitsForReset reports whether a task, or its review, is up to an agent whose connector is held by something that
// passes by itself: a rate limit, a share of the quota or an outage. An agent that is paused, or whose
// company is, does not count, since no reset would start it.
func (s *Store) WaitsForReset(ctx context.Context) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		held, err := sqlite.All[string](t, "SELECT id FROM connectors WHERE paused_until > ?1 OR reserved_until > ?1 OR trouble = 'unavailable'", t.Now)
		if err != nil || len(held) == 0 {
			return false, err
		}
		return sqlite.Scalar[bool](t, `
			WITH waiting AS (SELECT a.id FROM agents a JOIN companies c ON c.id = a.company_id
				WHERE a.connector_id IN (SELECT value FROM json_each(?)) AND a.status = 'idle' AND c.status = 'active')
			SELECT EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_queue WHERE status = 'todo' AND assignee_agent_id IN waiting)
				OR EXISTS (SELECT 1 FROM operations INDEXED BY operations_open WHERE `+IsOpenOperation+` AND stage = 'review'
					AND (SELECT reviewer_agent_id FROM tasks WHERE id = task_id) IN waiting)`, model.Strings(held))
	})
}
