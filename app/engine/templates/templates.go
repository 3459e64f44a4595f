// Package templates has the companies that a person can start from.
package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// Template is a company that is ready for its first goal.
type Template struct {
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Agents      []TemplateMember `json:"agents"`
}

// TemplateMember is an agent of a Template.
type TemplateMember struct {
	Name         string `json:"name"`
	Role         string `json:"role"`
	ReportsTo    string `json:"reportsTo" doc:"The name of its manager, or empty."`
	Capabilities string `json:"capabilities"`
	Instructions string `json:"instructions"`
	ReadOnly     bool   `json:"readOnly" doc:"Its autonomy is read_only, whatever the others have."`
}

// Founding is what a person chooses for a company from a template.
type Founding struct {
	Name             string              `json:"name"`
	Mission          string              `json:"mission,omitempty" text:"document"`
	LocalPath        string              `json:"localPath,omitempty" text:"line" doc:"A folder, which becomes the primary workspace. In git each task gets a worktree."`
	ConnectorID      string              `json:"connectorId,omitempty" doc:"For every agent. By default the first CLI that is ready, else claude_local."`
	Autonomy         connectors.Autonomy `json:"autonomy,omitempty" except:"read_only" doc:"For the agents that change files; by default sandboxed, or ask on a computer that has no sandbox."`
	AutoAccept       bool                `json:"autoAccept,omitempty" doc:"Merge work whose review passed, unasked. Without it a goal waits for you at each finished task."`
	BudgetMonthlyUSD *float64            `json:"budgetMonthlyUsd,omitempty"`
}

// Company returns the company that a template and the person's choices make. ready are the connectors that could run now.
func Company(id string, choice Founding, ready []string) (model.CompanyTemplate, error) {
	all, ids := All(), []string{}
	for _, template := range all {
		ids = append(ids, template.ID)
	}
	i := slices.Index(ids, id)
	if i < 0 {
		return model.CompanyTemplate{}, model.Errorf(model.NotFound, "There is no template %q. Use one of %s.", id, strings.Join(ids, ", "))
	}
	plan := model.CompanyTemplate{Company: func(c *model.CompanyFields) error {
		c.Name, c.Mission, c.Description = choice.Name, choice.Mission, all[i].Description
		c.AutoAccept, c.AutoSendBack, c.BudgetMonthlyUSD = choice.AutoAccept, true, choice.BudgetMonthlyUSD
		return nil
	}}
	if choice.LocalPath != "" {
		plan.Workspace = func(w *model.WorkspaceFields) error {
			w.LocalPath, w.IsPrimary, w.Isolation = choice.LocalPath, true, model.IsolationWorktree
			return nil
		}
	}
	for _, member := range all[i].Agents {
		plan.Agents = append(plan.Agents, model.TemplateAgent{Manager: member.ReportsTo, Agent: func(a *model.AgentFields) error {
			a.Name, a.Role, a.Capabilities, a.Instructions = member.Name, member.Role, member.Capabilities, member.Instructions
			a.ConnectorID, a.Autonomy, a.AutoResume = cmp.Or(choice.ConnectorID, cmp.Or(ready...)), cmp.Or(choice.Autonomy, a.Autonomy), true
			if member.ReadOnly {
				a.Autonomy = connectors.ReadOnly
			}
			return nil
		}})
	}
	return plan, nil
}
