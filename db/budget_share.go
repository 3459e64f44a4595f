package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Share returns how far a live run's totals may go while no app adds up the spend of all: what
// it has spent, and an equal part of what is left for each live run of its company's agents.
func (s *Store) Share(ctx context.Context, run model.Run) (model.Allowance, error) {
	return Reading(ctx, s, func(t *Tx) (share model.Allowance, err error) {
		limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.ForTask())
		if err != nil || len(limits) == 0 {
			return share, err
		}
		live, err := sqlite.Scalar[int64](t, `SELECT max(count(*), 1) FROM runs INDEXED BY runs_live_by_agent
			WHERE ended_at IS NULL AND agent_id IS NOT NULL AND company_id = ?`, run.CompanyID)
		if err != nil {
			return share, err
		}
		own, _, err := sqlite.First[ledgerEntry](t, "SELECT * FROM spend WHERE run_id = ?", run.ID)
		if err != nil {
			return share, err
		}
		left := model.AllowanceUnder(limits)
		if left.Tokens != nil {
			share.Tokens = new(own.Tokens() + *left.Tokens/live)
		}
		if left.USD != nil {
			share.USD = new(model.OrZero(own.CostUSD) + *left.USD/float64(live))
		}
		return share, nil
	})
}
