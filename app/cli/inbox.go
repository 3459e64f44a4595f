package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
		title := terminal.Fit(item.Title, width/2)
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
		for _, command := range s.waysOut(item) {
			lines = append(lines, "agentco "+command)
		}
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

// waysOut returns the commands that deal with an item. Each can be pasted as it is, but for a word in capitals.
func (s *session) waysOut(item model.InboxItem) []string {
	company := argument(item.Company, item.CompanyID)
	switch item.Kind {
	case model.InboxApproval:
		id := shortID(item.SubjectID)
		if item.Approval.Kind == model.ApprovalQuestion {
			return []string{"approval show " + id, "approval answer " + id + " TEXT"}
		}
		return []string{"approval show " + id, "approval approve " + id, "approval deny " + id}
	case model.InboxBlocked, model.InboxFailure:
		return append([]string{"task show " + item.Tasks[0].Key}, forEachTask(item, func(task model.Task) string {
			if task.TakenOver {
				return "task hand-back " + task.Key + " --to agent"
			}
			return "task resume " + task.Key + s.agentFlagIfNeeded(task)
		})...)
	case model.InboxReview:
		task := item.Tasks[0]
		return []string{"task diff " + task.Key, "task accept " + task.Key, "task send-back " + task.Key + " --message TEXT" + s.agentFlagIfNeeded(task)}
	case model.InboxUnassigned:
		return forEachTask(item, func(task model.Task) string { return "task edit " + task.Key + " --assignee AGENT" })
	case model.InboxCompany:
		return []string{"company resume " + company}
	case model.InboxAgent:
		return []string{"agent resume " + argument(s.label("agent", item.SubjectID), item.SubjectID) + " --company " + company}
	case model.InboxConnector:
		return []string{"connector check " + item.SubjectID}
	case model.InboxBudget:
		return []string{raiseCommand(item) + " --company " + company}
	case model.InboxBacklog:
		edit := "task edit " + s.label("task", item.SubjectID)
		return []string{edit + " --status todo", edit + " --status cancelled"}
	case model.InboxMessages:
		return []string{"message list " + s.channelArgument(*item.Channel) + " --company " + company}
	default:
		return []string{"task show " + item.Tasks[0].Key}
	}
}

func forEachTask(item model.InboxItem, command func(model.Task) string) (commands []string) {
	for _, task := range item.Tasks {
		commands = append(commands, command(task))
	}
	return commands
}

// agentFlagIfNeeded returns the flag without which a task whose agent is missing or terminated cannot go on.
func (s *session) agentFlagIfNeeded(task model.Task) string {
	if task.AssigneeAgentID != nil {
		agent, err := client.Get[model.Agent](s.ctx, s.api, "/agents/"+*task.AssigneeAgentID)
		if err != nil || agent.Status != model.AgentTerminated {
			return ""
		}
	}
	return " --agent AGENT"
}

// raiseCommand sets the limit that is spent to what an approval would propose.
func raiseCommand(item model.InboxItem) string {
	i := slices.IndexFunc(item.Tasks, func(task model.Task) bool { return model.OrZero(task.SpentBudget).OwnerID == item.SubjectID })
	if i < 0 {
		return "budget list"
	}
	spent, command := item.Tasks[i].SpentBudget, "budget set"
	if spent.Scope != model.BudgetOfCompany {
		command += " --" + string(spent.Scope) + " " + argument(spent.Name, spent.OwnerID)
	}
	return command + " --" + string(spent.Unit) + " " + strconv.FormatFloat(spent.Proposed, 'f', -1, 64)
}

func (s *session) channelArgument(channel model.Channel) string {
	if name, direct := strings.CutPrefix(s.addressOf(channel), "@"); direct {
		return "@" + argument(name, channel.Members[0].AgentID())
	}
	return argument(channel.Name, channel.ID)
}
