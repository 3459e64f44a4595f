package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var toolRules = NewTable[model.ToolRule]("tool_rules", "toolRule", "SELECT r.* FROM tool_rules r")

// ToolRules lists what an agent is always allowed.
func (s *Store) ToolRules(ctx context.Context, agentID string, page model.Page) (model.List[model.ToolRule], error) {
	return toolRules.Page(ctx, s, sqlite.Filter{Conditions: []string{"r.agent_id = ?"}, Args: []any{agentID}}, page)
}

// RemoveToolRule makes an agent ask again, in a live run too.
func (s *Store) RemoveToolRule(ctx context.Context, agentID, id string) error {
	return s.Write(ctx, func(t *Tx) error {
		rule, err := toolRules.Find(t, "r.id = ? AND r.agent_id = ?", id, agentID)
		if err != nil {
			return err
		}
		if rule == nil {
			return model.Errorf(model.NotFound, "This agent has no tool rule %q.", id)
		}
		return toolRules.Remove(t, id, "The rule \""+model.CallTitle(rule.Tool, rule.Target)+"\"", model.OfCompany(rule.CompanyID))
	})
}

func (t *Tx) addToolRule(a model.Approval) error {
	tool, err := sqlite.Scalar[string](t, "SELECT details ->> 'tool' FROM approvals WHERE id = ?", a.ID)
	if err != nil || a.AgentID == nil {
		return err
	}
	if same, err := toolRules.Find(t, "r.agent_id = ? AND r.tool = ? AND r.target = ?", a.AgentID, tool, a.Body); err != nil || same != nil {
		return err
	}
	_, err = toolRules.SaveSaying(t, "", sqlite.Columns{"company_id": a.CompanyID, "agent_id": a.AgentID, "tool": tool, "target": a.Body},
		"Always allowed for "+a.AgentName+": "+a.Title, model.OfCompany(a.CompanyID))
	return err
}
