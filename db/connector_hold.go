package db

import (
	"context"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A connector holds back all its agents while it is rate limited, while it is past the
// person's weekly limit, and while it is in trouble (connector_trouble.go).

// connectorUsable is the SQL for "connector c can take a run now".
const connectorUsable = "coalesce(c.paused_until, '') <= " + sqlNow + " AND coalesce(c.reserved_until, '') <= " + sqlNow + `
	AND (c.trouble = '' OR c.probe_at <= ` + sqlNow + " AND NOT EXISTS (SELECT 1 FROM runs WHERE id = c.probe_run_id AND ended_at IS NULL))"

// heldBecause returns the SQL for "the connector c of agent a meets a condition, and neither it nor the fallback can take a run".
func heldBecause(condition string) string {
	return "EXISTS (SELECT 1 FROM connectors c WHERE c.id = a.connector_id AND " + condition + `)
		AND NOT EXISTS (SELECT 1 FROM connectors c WHERE c.id IN (a.connector_id, a.fallback_connector_id) AND ` + connectorUsable + ")"
}

func (t *Tx) noteRateLimit(run model.Run, ending model.Ending) error {
	if ending.Reason == model.ReasonRateLimited {
		return t.pauseConnector(run.ConnectorID, ending.ResetAt)
	}
	return t.Exec("UPDATE connectors SET rate_limits = 0 WHERE id = ? AND rate_limits > 0 AND ?", run.ConnectorID, ending.Reason == "")
}

// pauseConnector holds back every agent of a rate-limited connector until the
// reset. Where the CLI named none, the pause doubles with each limit in a row.
func (t *Tx) pauseConnector(id string, resetAt time.Time) error {
	c, err := Connectors.Optional(t, &id)
	if err != nil || c == nil {
		return err
	}
	if !resetAt.After(t.Now.Time()) {
		if c.PausedUntil != nil {
			return nil
		}
		resetAt = t.Now.Time().Add(t.outagePause().AfterRateLimit(c.RateLimits))
	}
	until := max(model.At(resetAt), model.OrZero(c.PausedUntil))
	if err := Connectors.Update(t, id, sqlite.Columns{"paused_until": until, "rate_limits": c.RateLimits + 1}); err != nil {
		return err
	}
	return t.Announce("connector", id, "updated", c.Name+" is rate limited until "+string(until), model.Event{})
}

// noteQuota stores what a run's CLI has said of its subscription.
func (t *Tx) noteQuota(connectorID string, reported []connectors.QuotaWindow) error {
	if len(reported) == 0 {
		return nil
	}
	c, err := Connectors.Optional(t, &connectorID)
	if err != nil || c == nil {
		return err
	}
	c.Quota = model.MergeQuota(c.Quota, reported, t.Now)
	before := c.ReservedUntil
	c.ReservedUntil = c.ReservedTill()
	if err := Connectors.Update(t, c.ID, sqlite.Columns{"quota": c.Quota, "reserved_until": c.ReservedUntil}); err != nil {
		return err
	}
	switch {
	case before == nil && c.ReservedUntil != nil:
		return t.Announce("connector", c.ID, "updated", c.Name+" has reached your limit for the week", model.Event{})
	case before != nil && c.ReservedUntil == nil:
		return t.Announce("connector", c.ID, "updated", c.Name+" is below your limit for the week again", model.Event{})
	}
	return nil
}

// TryConnectorNow ends the wait for a connector's rate limit and for its next probe, since the person may have mended it.
func (t *Tx) TryConnectorNow(id string) error {
	t.MarkStateChanged()
	if err := t.Exec("UPDATE connectors SET paused_until = NULL, probe_at = iif(trouble = '', NULL, ?) WHERE id = ?", t.Now, id); err != nil {
		return err
	}
	return t.Exec(`UPDATE tasks SET retry_at = NULL WHERE retry_at IS NOT NULL
		AND EXISTS (SELECT 1 FROM agents WHERE id IN (assignee_agent_id, reviewer_agent_id) AND connector_id = ?)`, id)
}

// NextUnpause returns the first time after another at which something that waits for a time is free again, or the zero time.
func (s *Store) NextUnpause(ctx context.Context, after time.Time) (time.Time, error) {
	return Reading(ctx, s, func(t *Tx) (time.Time, error) {
		next, err := sqlite.Scalar[model.Time](t, `SELECT at FROM (SELECT paused_until AS at FROM connectors
			UNION ALL SELECT reserved_until FROM connectors UNION ALL SELECT probe_at FROM connectors
			UNION ALL SELECT retry_at FROM tasks WHERE retry_at > ?1 UNION ALL SELECT retry_at FROM operations WHERE retry_at > ?1) WHERE at > ?1 ORDER BY 1`, model.At(after))
		return next.Time(), err
	})
}
