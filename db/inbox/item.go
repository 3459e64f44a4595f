package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// Item reads the records of a group, and says in words why it needs the person.
func (g *Group) Item(t *db.Tx) (model.InboxItem, error) {
	item := model.InboxItem{
		ID: g.ID(), Kind: g.cause.Kind, SubjectID: g.cause.ID, CompanyID: g.companyID, Since: g.since,
		Approval: g.approval, Channel: g.channel, Tasks: []model.Task{},
	}
	switch {
	case g.approval != nil:
		item.Kind, item.SubjectID = model.InboxApproval, g.approval.ID
	case item.Kind == model.InboxUnassigned || item.Kind == model.InboxFailure:
		item.SubjectID = ""
	}
	var err error
	item.TaskIDs, err = t.TasksOf(g.holdups)
	if err != nil {
		return item, err
	}
	room := model.NewPageRoom(model.TasksOfItem)
	for _, id := range item.TaskIDs {
		if room.Full() {
			break
		}
		task, err := db.Tasks.Get(t, id)
		if err != nil {
			return item, err
		}
		item.Tasks = append(item.Tasks, task)
		room.Add(task)
	}
	company, err := db.Companies.Get(t, g.companyID)
	if err != nil {
		return item, err
	}
	item.Company = company.Name
	item.Title, item.Why, err = g.inWords(t, item, company)
	return item, err
}

func (g *Group) inWords(t *db.Tx, item model.InboxItem, company model.Company) (title, why string, err error) {
	switch item.Kind {
	case model.InboxApproval:
		return item.Approval.Title, whyAsked(item), nil
	case model.InboxMessages:
		return messagesInWords(t, *item.Channel)
	case model.InboxBlocked, model.InboxReview, model.InboxStalled:
		task := item.Tasks[0]
		return task.Key + " · " + task.Title, whyHalted(task), nil
	case model.InboxFailure:
		return fmt.Sprintf("%d tasks %s", len(item.TaskIDs), failureInWords(g.holdups[0])), "The first: " + whyHalted(item.Tasks[0]), nil
	case model.InboxUnassigned:
		if len(item.TaskIDs) == 1 {
			return item.Tasks[0].Key + " · " + item.Tasks[0].Title, "It has no assignee.", nil
		}
		return fmt.Sprintf("%d tasks have no assignee", len(item.TaskIDs)), "They start when you assign them.", nil
	case model.InboxCompany:
		return company.Name + " is " + string(company.Status), waitUntil(item, "you resume the company"), nil
	case model.InboxAgent:
		agent, err := db.Agents.Get(t, item.SubjectID)
		return agent.Name + " is " + string(agent.Status), waitUntil(item, "you resume "+agent.Name+", or choose another agent"), err
	case model.InboxConnector:
		c, err := db.Connectors.Get(t, item.SubjectID)
		return "Sign in to " + c.Name, c.TroubleDetail + " " + waitUntil(item, "that works"), err
	case model.InboxBudget:
		spent, err := t.SpentLimit(item.SubjectID)
		if spent == nil {
			return "", "", err
		}
		return "The " + spent.SpentInWords(), waitUntil(item, "you raise it"), nil
	default:
		awaited, err := db.Tasks.Get(t, item.SubjectID)
		return awaited.Key + " · " + awaited.Title, "It is in the backlog. " + waitUntil(item, "it is done or cancelled"), err
	}
}

func waitUntil(item model.InboxItem, what string) string {
	if len(item.TaskIDs) == 1 {
		return item.Tasks[0].Key + " waits until " + what + "."
	}
	return fmt.Sprintf("%d tasks wait until %s.", len(item.TaskIDs), what)
}

var whatIsAsked = map[model.ApprovalKind]string{
	model.ApprovalQuestion:     "%s has a question.",
	model.ApprovalHire:         "%s proposes to hire an agent.",
	model.ApprovalPlan:         "%s has a plan for you to approve.",
	model.ApprovalResume:       "%s proposes how a blocked task goes on.",
	model.ApprovalBudget:       "%s asks you to raise a budget.",
	model.ApprovalTool:         "%s waits until you allow or deny this.",
	model.ApprovalConversation: "%s has halted agents that keep waking each other.",
	model.ApprovalHost:         "The sandbox has kept %s from reaching this host.",
	model.ApprovalMoreTasks:    "%s asks whether the agents may make more tasks.",
	model.ApprovalOutsider:     "%s shows no agent a stranger's words before you have read them.",
	model.ApprovalConnector:    "%s cannot reach the model.",
	model.ApprovalTarget:       "%s merges nothing into a branch that is broken.",
	model.ApprovalGitHub:       "%s cannot work with GitHub.",
}

func whyAsked(item model.InboxItem) string {
	a := item.Approval
	why := fmt.Sprintf(whatIsAsked[a.Kind], cmp.Or(a.AgentName, "Agentco"))
	if len(item.TaskIDs) == 0 || a.Kind == model.ApprovalResume {
		return why
	}
	return why + " " + waitUntil(item, "this is settled")
}

// whyHalted says why a task does not go on without the person.
func whyHalted(task model.Task) string {
	pr := model.OrZero(task.PullRequest)
	if why := cmp.Or(model.OrZero(task.BlockedReason), model.OrZero(task.Waiting).Text, model.OrZero(task.Setback), pr.LeftToDo, pr.Problem); why != "" {
		return why
	}
	if pr.UpToDate {
		return "Its pull request does not go on without you."
	}
	return strings.TrimSpace(task.ReviewText + " The work waits for you to accept it or send it back.")
}

// failureInWords follows "3 tasks".
func failureInWords(h model.Holdup) string {
	switch {
	case h.Reason.Status() == model.RunInterrupted:
		return "were interrupted together"
	case h.Reason == model.ReasonNotInstalled:
		return "need a program that is not installed"
	case h.Reason == model.ReasonAuthRequired:
		return "were refused the same login"
	case h.Reason == model.ReasonFolderMissing:
		return "need a folder that is missing"
	case h.Reason == model.ReasonDiskFull:
		return "were stopped by a full disk"
	case h.Reason == model.ReasonBudgetSpent:
		return "were stopped by a budget that has room again"
	}
	return "failed the same set-up"
}

func messagesInWords(t *db.Tx, c model.Channel) (title, why string, err error) {
	last, err := db.Messages.Find(t, "r.channel_id = ? ORDER BY r.seq DESC", c.ID)
	if last == nil {
		return "", "", err
	}
	title = fmt.Sprintf("%d unread messages", c.Unread)
	if c.Unread == 1 {
		title = "1 unread message"
	}
	author := cmp.Or(last.AuthorName, "Agentco")
	if slices.Contains(c.Members, model.User) {
		return title + " from " + author, model.Headline(last.Body), nil
	}
	return title + " in " + c.Label(), author + ": " + model.Headline(last.Body), nil
}
