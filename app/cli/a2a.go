package cli

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/a2a"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) a2aCommands() []*cobra.Command {
	published := group("a2a", "Agents that other programs can call over A2A", &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the published agents, with the addresses of their cards", Args: takes(0, 0),
		Example: "  agentco agent edit Ada --published\n  agentco a2a list", RunE: s.online(s.listPublished),
	})
	list := &cobra.Command{
		Use: "list [AGENT]", Aliases: []string{"ls"}, Short: "List the contexts, the one with the newest task first", Args: takes(0, 1),
		Example: "  agentco context list Ada", RunE: s.online(s.listContexts),
	}
	remove := &cobra.Command{
		Use: "remove CONTEXT", Aliases: []string{"rm", "delete"}, Short: "Stop what is under way in a context, and delete its tasks", Args: takes(1, 1),
		Example: "  agentco context remove release-notes --yes",
	}
	yes := remove.Flags().BoolP("yes", "y", false, "confirm that this also deletes its tasks and their runs")
	remove.RunE = s.online(func(args []string) error { return s.removeContext(args[0], *yes) })
	contexts := group("context", "Conversations that programs have with agents over A2A", list, remove)
	contexts.Aliases = []string{"contexts"}
	s.addCompanyFlag(published)
	s.addCompanyFlag(list)
	return []*cobra.Command{published, contexts}
}

func (s *session) listPublished([]string) error {
	agents, err := s.list(nounNamed("agent"), s.companyID, "")
	if err != nil {
		return err
	}
	served := []model.AgentStatus{model.AgentIdle, model.AgentRunning, model.AgentPaused}
	items, rows := []record{}, [][]string{{"NAME", "COMPANY", "CARD"}}
	for _, agent := range agents {
		if agent["published"] == true && slices.Contains(served, model.AgentStatus(agent.text("status"))) {
			address := s.api.URL() + a2a.Prefix + agent.text("id")
			items = append(items, record{"id": agent["id"], "name": agent["name"], "companyId": agent["companyId"], "url": address, "cardUrl": address + a2a.CardPath})
			rows = append(rows, []string{agent.text("name"), s.label("company", agent.text("companyId")), address + a2a.CardPath})
		}
	}
	if len(items) > 0 || s.out.JSON {
		s.out.Result(model.List[record]{Items: items}, terminal.Table(rows))
	} else {
		s.out.Remark(`No agent is published. "agentco agent edit NAME --published" publishes one.`)
	}
	return nil
}

func (s *session) listContexts(args []string) (err error) {
	var agentID string
	if len(args) > 0 {
		agentID, err = s.idOf("agent", args[0])
		if err != nil {
			return err
		}
	}
	found, err := client.List[model.Conversation](s.ctx, s.api, "/contexts?"+url.Values{"companyId": {s.companyID}, "agentId": {agentID}}.Encode())
	if err != nil {
		return err
	}
	rows := [][]string{{"ID", "AGENT", "TASKS", "LAST", "CHANGED", "BEGAN WITH"}}
	for _, c := range found {
		var agent string
		if c.AgentID != nil {
			agent = s.label("agent", *c.AgentID)
		}
		rows = append(rows, []string{c.ID, agent, strconv.Itoa(c.TaskCount), c.LastTaskKey, withLocalTimes(string(c.UpdatedAt)), c.Title})
	}
	if len(found) > 0 || s.out.JSON {
		s.out.Result(model.List[model.Conversation]{Items: append([]model.Conversation{}, found...)}, terminal.Table(rows))
	} else {
		s.out.Remark("There are no contexts. A program begins one by sending a published agent a message.")
	}
	return nil
}

func (s *session) removeContext(id string, confirmed bool) error {
	if !confirmed {
		return usagef("Removing context %s deletes its tasks and their runs for good. Add --yes to do that.", id)
	}
	err := client.Delete(s.ctx, s.api, "/contexts/"+url.PathEscape(id))
	if err != nil {
		return err
	}
	s.out.Result(record{"id": id, "removed": true}, fmt.Sprintf("Removed context %s.", id))
	return nil
}
