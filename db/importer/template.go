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
		if err == nil && plan.Workspace != nil {
			_, err = t.SaveWorkspace(model.NewWorkspace(company.ID), plan.Workspace)
		}
		ids := map[string]string{}
		for i := 0; err == nil && i < len(plan.Agents); i++ {
			agent := model.NewAgent(company.ID)
			agent.ReportsTo = model.OrNil(ids[plan.Agents[i].Manager])
			agent, err = t.SaveAgent(agent, plan.Agents[i].Agent)
			ids[agent.Name] = agent.ID
		}
		return company, err
	})
}
