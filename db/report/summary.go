package report

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Summary returns a company's numbers, with its runs on the last days of a time zone.
func (s *Store) Summary(ctx context.Context, companyID string, days int, zone *time.Location) (model.Summary, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (summary model.Summary, err error) {
		count := func(status string) string {
			return "coalesce((SELECT tasks FROM task_counts WHERE company_id = ?1 AND status = '" + status + "'), 0) AS " + status
		}
		summary.Tasks, err = sqlite.Scalar[model.TaskCounts](t, "SELECT "+count("backlog")+", "+count("todo")+", "+count("in_progress")+", "+
			count("in_review")+", "+count("blocked")+", "+count("done")+", "+count("cancelled"), companyID)
		if err != nil {
			return summary, err
		}
		year, month, today := t.Now.Time().In(zone).Date()
		for n := today - days + 1; n <= today; n++ {
			span := spanOf(year, month, n, zone)
			day, err := sqlite.Scalar[model.Day](t, `
				SELECT count(*) FILTER (WHERE status IN ('queued', 'running')) AS live,
					count(*) FILTER (WHERE status = 'succeeded') AS succeeded, count(*) FILTER (WHERE status = 'failed') AS failed,
					count(*) FILTER (WHERE status = 'stopped') AS stopped, count(*) FILTER (WHERE status = 'expired') AS expired,
					count(*) FILTER (WHERE status = 'interrupted') AS interrupted,
					coalesce(sum(tokens), 0) AS tokens, sum(cost_usd) AS cost_usd,
					count(*) FILTER (WHERE cost_estimated) AS estimated, count(*) FILTER (WHERE cost_usd IS NULL AND costly) AS unpriced
				FROM (SELECT status, input_tokens + output_tokens AS tokens, cost_usd, cost_estimated, input_tokens IS NOT NULL
						OR started_at IS NOT NULL AND connector_id NOT IN (SELECT id FROM connectors WHERE kind = ?4) AS costly
					FROM runs WHERE company_id = ?1 AND kind <> 'command' AND created_at >= ?2 AND created_at < ?3
					UNION ALL SELECT '', input_tokens + output_tokens, cost_usd, cost_estimated, 1
					FROM spend WHERE company_id = ?1 AND at >= ?2 AND at < ?3 AND run_id NOT IN (SELECT id FROM runs))`,
				companyID, span.start, span.end, process.Kind)
			if err != nil {
				return summary, err
			}
			day.Date = span.date
			summary.Days = append(summary.Days, day)
		}
		return summary, nil
	})
}
