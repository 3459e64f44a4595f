package api

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

type toolRuleRef struct {
	Ref
	RuleID string `path:"ruleId"`
}

func (a *api) toolRuleRoutes() {
	handle(a, route{"GET /agents/{id}/tool-rules", "list-agents-tool-rules", "List the calls that an agent is always allowed", readers, 0},
		func(ctx context.Context, in *pageOf) (model.List[model.ToolRule], error) {
			return a.Store.ToolRules(ctx, target(ctx), in.page())
		})
	handleEmpty(a, route{"DELETE /agents/{id}/tool-rules/{ruleId}", "remove-tool-rule", "Make the agent ask about that call again", approvers, 0},
		func(ctx context.Context, in *toolRuleRef) error {
			return a.Store.RemoveToolRule(ctx, target(ctx), in.RuleID)
		})
}
