package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

// Found stores a company with its workspace and its agents: all of them, or nothing.
func (s *Store) Found(ctx context.Context, plan model.CompanyTemplate) (model.Company, error) {
	return writingOnce(ctx, s, func(t *tx) (model.Company, error) {
		company, err := t.saveCompany(model.NewCompany(), plan.Company)
		if err == nil && plan.Workspace != nil {
			_, err = t.saveWorkspace(model.NewWorkspace(company.ID), plan.Workspace)
		}
		ids := map[string]string{}
		for i := 0; err == nil && i < len(plan.Agents); i++ {
			agent := model.NewAgent(company.ID)
			agent.ReportsTo = model.OrNil(ids[plan.Agents[i].Manager])
			agent, err = t.saveAgent(agent, plan.Agents[i].Agent)
			ids[agent.Name] = agent.ID
		}
		return company, err
	})
}
