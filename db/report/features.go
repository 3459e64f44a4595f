package report

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Features returns which optional parts of the app a company uses.
func (s *Store) Features(ctx context.Context, companyID string) (model.Features, error) {
	has := func(table string) string { return "EXISTS (SELECT 1 FROM " + table + " WHERE company_id = ?1)" }
	const budgeted = "(budget_monthly_usd IS NOT NULL OR budget_monthly_tokens IS NOT NULL)"
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Features, error) {
		return sqlite.Scalar[model.Features](t, `
			SELECT `+has("messages")+` AS messages,
				`+has("projects")+` OR `+has("goals")+` AS projects,
				`+has("routines")+` AS routines,
				`+has("documents")+` AS documents,
				`+has("skills")+` AS skills,
				EXISTS (SELECT 1 FROM companies WHERE id = ?1 AND `+budgeted+`)
					OR EXISTS (SELECT 1 FROM agents WHERE company_id = ?1 AND `+budgeted+`) AS budgets`, companyID)
	})
}
