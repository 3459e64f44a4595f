package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "inbox", Short: "List what waits for you: approvals, blocked and stalled tasks, work to review and messages", Args: takes(0, 0),
		Example: "  agentco inbox\n  agentco inbox --company Acme --json",
	}
	s.addCompanyFlag(cmd)
	cmd.RunE = s.online(func([]string) error {
		companies, err := s.openCompanies()
		if err != nil {
			return err
		}
		inbox, err := client.ReadInbox(s.ctx, s.api, companies...)
		if err != nil {
			return err
		}
		s.out.Data(inbox)
		if !s.out.JSON {
			s.out.Text(cmp.Or(s.inboxText(inbox, len(companies) > 1), "Nothing waits for you."))
		}
		return nil
	})
	return cmd
}

// openCompanies returns the ids of the company that the command is about, or of all that are not archived.
func (s *session) openCompanies() (ids []string, err error) {
	if s.companyID != "" {
		return []string{s.companyID}, nil
	}
	companies, err := s.list(companyNoun(), "", "")
	for _, company := range companies {
		if company.text("status") != string(model.CompanyArchived) {
			ids = append(ids, company.text("id"))
		}
	}
	return ids, err
}

func (s *session) inboxText(inbox client.Inbox, several bool) string {
	const width = 200
	var approvals, blocked, toReview, stalled, unread [][]string
	for _, a := range inbox.Approvals {
		approvals = append(approvals, []string{shortID(a.ID), string(a.Kind), cmp.Or(a.AgentName, "Agentco"), *cmp.Or(a.TaskKey, new("")), terminal.Fit(a.Title, width)})
	}
	for _, task := range inbox.Blocked {
		why := terminal.Fit(withLocalTimes(*cmp.Or(task.BlockedReason, new(""))), width)
		if task.WithManagerID != nil {
			why = s.label("agent", *task.WithManagerID) + " is looking at it. " + why
		}
		blocked = append(blocked, []string{task.Key, task.Title, why})
	}
	for _, task := range inbox.ToReview {
		state := "not reviewed"
		if task.ReviewStatus != nil {
			state = "review " + string(*task.ReviewStatus)
		}
		toReview = append(toReview, []string{task.Key, task.Title, terminal.Fit(withLocalTimes(*cmp.Or(task.Setback, &state)), width)})
	}
	for _, task := range inbox.Stalled {
		stalled = append(stalled, []string{task.Key, task.Title, terminal.Fit(task.Waiting.Text, width)})
	}
	for _, channel := range inbox.Unread {
		row := []string{s.addressOf(channel), count(channel.Unread, "message")}
		if several {
			row[1] += " at " + s.label("company", channel.CompanyID)
		}
		unread = append(unread, row)
	}
	var sections []string
	section := func(heading, next string, rows [][]string) {
		if len(rows) > 0 {
			sections = append(sections, heading+" (agentco "+next+")\n"+terminal.Indent("  ", strings.TrimSuffix(terminal.Table(rows), "\n")))
		}
	}
	section("Approvals and questions", "approval show|approve|deny|answer ID", approvals)
	section("Blocked", "task show|resume TASK", blocked)
	section("To review", "task diff|accept|send-back TASK", toReview)
	section("Stalled", "task edit TASK --assignee AGENT|--status todo, or agentco agent|company resume NAME", stalled)
	section("Unread", "message list WHERE", unread)
	return strings.Join(sections, "\n\n")
}
