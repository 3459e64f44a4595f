package client

import (
	"context"
	"net/url"

	"github.com/agentco/agentco/db/model"
)

// Inbox is what needs the person: the items, and the same again as lists of records.
type Inbox struct {
	Items     []model.InboxItem `json:"items"`
	Approvals []model.Approval  `json:"approvals"`
	Blocked   []model.Task      `json:"blocked"`
	ToReview  []model.Task      `json:"toReview"`
	// Stalled are the tasks that wait for something that does not come by itself, such as an assignee or a task in the backlog.
	Stalled []model.Task    `json:"stalled"`
	Unread  []model.Channel `json:"unread"`
}

// InboxItems returns the whole inbox of one company, or without companyID of all.
func InboxItems(ctx context.Context, c *Client, companyID string) ([]model.InboxItem, error) {
	return List[model.InboxItem](ctx, c, "/inbox?companyId="+url.QueryEscape(companyID))
}

// ReadInbox is InboxItems with the lists of records.
func ReadInbox(ctx context.Context, c *Client, companyID string) (Inbox, error) {
	inbox := Inbox{[]model.InboxItem{}, []model.Approval{}, []model.Task{}, []model.Task{}, []model.Task{}, []model.Channel{}}
	items, err := InboxItems(ctx, c, companyID)
	if err != nil {
		return inbox, err
	}
	for _, item := range items {
		inbox.Items = append(inbox.Items, item)
		if item.Approval != nil {
			inbox.Approvals = append(inbox.Approvals, *item.Approval)
		}
		if item.Channel != nil {
			inbox.Unread = append(inbox.Unread, *item.Channel)
		}
		for _, task := range item.Tasks {
			inbox.addTask(task, item)
		}
		for _, id := range item.TaskIDs[len(item.Tasks):] {
			task, err := Get[model.Task](ctx, c, "/tasks/"+id)
			if CodeOf(err) == model.NotFound {
				continue
			}
			if err != nil {
				return inbox, err
			}
			inbox.addTask(task, item)
		}
	}
	return inbox, nil
}

func (inbox *Inbox) addTask(task model.Task, of model.InboxItem) {
	switch {
	case task.Status == model.TaskBlocked:
		inbox.Blocked = append(inbox.Blocked, task)
	case task.Waiting == nil:
		inbox.ToReview = append(inbox.ToReview, task)
	case of.Approval == nil || task.Waiting.NeedsYou:
		inbox.Stalled = append(inbox.Stalled, task)
	}
}
