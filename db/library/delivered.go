package library

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// What a run is given of other tasks' attachments is bounded, since each run gets its own copy.
const (
	maxDeliveredFiles = 50
	maxDeliveredBytes = model.MaxAttachmentBytes
)

// DeliveredFiles returns the attachments of a task's blockers and subtasks that are done: as many as fit, smallest first.
func (s *Store) DeliveredFiles(ctx context.Context, taskID string) ([]model.DeliveredFile, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.DeliveredFile, error) {
		return sqlite.All[model.DeliveredFile](t, `
			WITH chosen AS (SELECT a.seq, k.key, sum(a.size) OVER (ORDER BY a.size, a.seq) AS total
				FROM tasks k CROSS JOIN attachments a ON a.task_id = k.id
				WHERE k.id IN (SELECT blocker_id FROM blockers WHERE task_id = ?1 UNION SELECT id FROM tasks WHERE parent_id = ?1) AND +k.status = 'done'
				ORDER BY a.size, a.seq LIMIT ?2)
			SELECT chosen.key AS task_key, a.name, a.content FROM chosen CROSS JOIN attachments a USING (seq) WHERE total <= ?3`,
			taskID, maxDeliveredFiles, maxDeliveredBytes)
	})
}
