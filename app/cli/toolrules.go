package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) toolRuleCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list AGENT", Aliases: []string{"ls"}, Short: "List the calls that an agent is always allowed", Args: takes(1, 1),
		Example: "  agentco rule list Ada", RunE: s.online(s.listToolRules),
	}
	remove := &cobra.Command{
		Use: "remove AGENT RULE", Aliases: []string{"rm", "delete"}, Short: "Make an agent ask again; RULE is an id, or the command or path", Args: takes(2, 2),
		Example: `  agentco rule remove Ada "make test"`, RunE: s.online(s.removeToolRule),
	}
	cmd := group("rule", "Tool calls that an agent may make without asking", list, remove)
	cmd.Aliases = []string{"rules", "tool-rule", "tool-rules"}
	s.addCompanyFlag(cmd)
	return cmd
}

func (s *session) toolRulesOf(agent string) ([]model.ToolRule, error) {
	id, err := s.idOf("agent", agent)
	if err != nil {
		return nil, err
	}
	return client.List[model.ToolRule](s.ctx, s.api, "/agents/"+id+"/tool-rules")
}

func (s *session) listToolRules(args []string) error {
	rules, err := s.toolRulesOf(args[0])
	if err != nil {
		return err
	}
	rows := [][]string{{"ID", "TOOL", "TARGET"}}
	for _, rule := range rules {
		rows = append(rows, []string{rule.ID, rule.Tool, terminal.Visible(rule.Target)})
	}
	if len(rules) > 0 || s.out.JSON {
		s.out.Result(model.List[model.ToolRule]{Items: append([]model.ToolRule{}, rules...)}, terminal.Table(rows))
	} else {
		s.out.Remark(`%s has no rules. Answering a tool call with "always" adds one.`, args[0])
	}
	return nil
}

func (s *session) removeToolRule(args []string) error {
	rules, err := s.toolRulesOf(args[0])
	if err != nil {
		return err
	}
	found := false
	for _, rule := range rules {
		if rule.ID != args[1] && rule.Target != args[1] {
			continue
		}
		if err := client.Delete(s.ctx, s.api, "/agents/"+rule.AgentID+"/tool-rules/"+rule.ID); err != nil {
			return err
		}
		found = true
		s.out.Result(record{"id": rule.ID, "removed": true}, fmt.Sprintf("%s asks again before: %s", s.label("agent", rule.AgentID), terminal.Visible(rule.Target)))
	}
	if !found {
		return model.Errorf(model.NotFound, `%s has no rule %q. "agentco rule list" shows an agent's rules.`, args[0], args[1])
	}
	return nil
}
