package importer

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// CreateCompanyFromTemplate stores a company with its workspace and its agents: all of them, or nothing.
func (s *Store) CreateCompanyFromTemplate(ctx context.Context, plan model.CompanyTemplate) (model.Company, error) {
	return db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.Company, error) {
		company, err := t.SaveCompany(model.NewCompany(), plan.Company)
		if err != nil {
			return company, err
		}
		if plan.Workspace != nil {
			if _, err := t.SaveWorkspace(model.NewWorkspace(company.ID), plan.Workspace); err != nil {
				return company, err
			}
		}
		ids := map[string]string{}
		for _, planned := range plan.Agents {
			blank := model.NewAgent(company.ID)
			blank.ReportsTo = model.OrNil(ids[planned.Manager])
			agent, err := t.SaveAgent(blank, planned.Agent)
			if err != nil {
				return company, err
			}
			ids[agent.Name] = agent.ID
		}
		return company, nil
	})
}
