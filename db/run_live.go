package db

import (
	"context"

	"github.com/agentco/agentco/db/sqlite"
)

// HasLiveWork reports whether a run is live or a job runs.
func (s *Store) HasLiveWork(ctx context.Context) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		return sqlite.Scalar[bool](t, `SELECT EXISTS (SELECT 1 FROM runs WHERE ended_at IS NULL)
			OR EXISTS (SELECT 1 FROM operations INDEXED BY operations_open WHERE `+IsOpenOperation+` AND in_job)`)
	})
}
