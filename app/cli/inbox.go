package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

const nothingWaits = "Nothing waits for you."

func (s *session) inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "inbox", Short: "List what needs you in all companies, the most pressing first", Args: takes(0, 0),
		Example: "  agentco inbox\n  agentco inbox --company Acme --json",
	}
	s.addCompanyFlag(cmd)
	cmd.RunE = s.online(func([]string) error {
		if s.out.JSON {
			inbox, err := client.ReadInbox(s.ctx, s.api, s.companyID)
			if err != nil {
				return err
			}
			s.out.Data(inbox)
			return nil
		}
		items, err := client.InboxItems(s.ctx, s.api, s.companyID)
		if err != nil {
			return err
		}
		s.out.Text(cmp.Or(s.inboxText(items), nothingWaits))
		return nil
	})
	return cmd
}

// inboxText gives each item its title, why it is there, and the commands that deal with it.
func (s *session) inboxText(items []model.InboxItem) string {
	const width = 200
	several := slices.ContainsFunc(items, func(item model.InboxItem) bool { return item.CompanyID != items[0].CompanyID })
	var blocks []string
	for _, item := range items {
		title := terminal.Fit(item.Title, width)
		if item.Approval != nil && item.Approval.TaskKey != nil {
			title += " (" + *item.Approval.TaskKey + ")"
		}
		if several {
			title += " [" + terminal.Fit(item.Company, width) + "]"
		}
		lines := []string{terminal.Fit(withLocalTimes(item.Why), width)}
		if item.Kind == model.InboxBlocked && item.Tasks[0].WithManagerID != nil {
			lines = append(lines, s.label("agent", *item.Tasks[0].WithManagerID)+" is looking at it.")
		}
		if len(item.TaskIDs) > 1 {
			lines = append(lines, keysOf(item))
		}
		lines = append(lines, "agentco "+s.wayOut(item))
		blocks = append(blocks, title+"\n"+terminal.Indent("  ", strings.Join(lines, "\n")))
	}
	return strings.Join(blocks, "\n\n")
}

func keysOf(item model.InboxItem) string {
	var keys []string
	for _, task := range item.Tasks {
		keys = append(keys, task.Key)
	}
	if more := len(item.TaskIDs) - len(keys); more > 0 {
		keys = append(keys, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(keys, ", ")
}

// wayOut returns the command that deals with an item.
func (s *session) wayOut(item model.InboxItem) string {
	task := "TASK"
	if len(item.TaskIDs) == 1 {
		task = item.Tasks[0].Key
	}
	switch item.Kind {
	case model.InboxApproval:
		if item.Approval.Kind == model.ApprovalQuestion {
			return "approval show|answer " + shortID(item.SubjectID)
		}
		return "approval show|approve|deny " + shortID(item.SubjectID)
	case model.InboxBlocked, model.InboxFailure:
		return "task show|resume " + task
	case model.InboxReview:
		return "task diff|accept|send-back " + task
	case model.InboxUnassigned:
		return "task edit " + task + " --assignee AGENT"
	case model.InboxCompany, model.InboxAgent:
		return string(item.Kind) + " resume " + argument(s.label(string(item.Kind), item.SubjectID), item.SubjectID)
	case model.InboxConnector:
		return "connector check " + item.SubjectID
	case model.InboxBudget:
		return "budget list|set --company " + argument(item.Company, item.CompanyID)
	case model.InboxBacklog:
		return "task edit " + s.label("task", item.SubjectID) + " --status todo|cancelled"
	case model.InboxMessages:
		return "message list " + s.channelArgument(*item.Channel) + " --company " + argument(item.Company, item.CompanyID)
	default:
		return "task show " + task
	}
}

func (s *session) channelArgument(channel model.Channel) string {
	if name, direct := strings.CutPrefix(s.addressOf(channel), "@"); direct {
		return "@" + argument(name, channel.Members[0].AgentID())
	}
	return argument(channel.Name, channel.ID)
}
