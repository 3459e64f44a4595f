package report

import (
	"context"
	"maps"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Metrics returns the present figures. It reads only the events that came after earlier, which may be empty.
func (s *Store) Metrics(ctx context.Context, earlier model.Metrics) (model.Metrics, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Metrics, error) {
		now, err := sqlite.Scalar[model.Metrics](t, `SELECT
			(SELECT coalesce(max(id), 0) FROM events WHERE transcript = 0) AS last_event,
			(SELECT count(*) FROM runs WHERE ended_at IS NULL) AS live_runs,
			(SELECT count(*) FROM tasks WHERE status = 'todo' AND assignee_agent_id IS NOT NULL) AS queued,
			(SELECT count(*) FROM approvals WHERE status = 'pending') AS pending_approvals,
			coalesce(sum(micro_usd), 0) AS spent_micro_usd, coalesce(sum(tokens), 0) AS spent_tokens,
			coalesce(sum(unpriced_runs + unreported_runs), 0) AS unpriced_runs
			FROM spend_totals WHERE owner_id = company_id`)
		if err != nil {
			return now, err
		}
		ended, err := sqlite.All[struct {
			Status model.RunStatus
			Runs   int64
		}](t, `SELECT data ->> 'status' AS status, count(*) AS runs FROM events INDEXED BY events_state
			WHERE transcript = 0 AND id > ? AND type = 'run.ended' GROUP BY 1`, earlier.LastEvent)
		if err != nil {
			return now, err
		}
		now.Ended = map[model.RunStatus]int64{}
		maps.Copy(now.Ended, earlier.Ended)
		for _, row := range ended {
			now.Ended[row.Status] += row.Runs
		}
		return now, nil
	})
}
