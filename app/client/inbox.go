package client

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
)

// Inbox is what waits for the person.
type Inbox struct {
	Approvals []model.Approval `json:"approvals"`
	Blocked   []model.Task     `json:"blocked"`
	ToReview  []model.Task     `json:"toReview"`
	// Stalled are the tasks that wait for something that does not come by itself, such as an assignee or a task in the backlog.
	Stalled []model.Task    `json:"stalled"`
	Unread  []model.Channel `json:"unread"`
}

// ReadInbox returns the inbox of some companies.
func ReadInbox(ctx context.Context, c *Client, companyIDs ...string) (Inbox, error) {
	inbox := Inbox{[]model.Approval{}, []model.Task{}, []model.Task{}, []model.Task{}, []model.Channel{}}
	for _, id := range companyIDs {
		path := "/companies/" + id
		approvals, err := List[model.Approval](ctx, c, path+"/approvals?status=pending")
		if err != nil {
			return inbox, err
		}
		tasks, err := List[model.Task](ctx, c, path+"/tasks?status=blocked,in_review")
		if err != nil {
			return inbox, err
		}
		stalled, err := List[model.Task](ctx, c, path+"/tasks?stalled=true")
		if err != nil {
			return inbox, err
		}
		channels, err := List[model.Channel](ctx, c, path+"/channels")
		if err != nil {
			return inbox, err
		}
		for _, task := range tasks {
			switch {
			case task.Status == model.TaskBlocked:
				inbox.Blocked = append(inbox.Blocked, task)
			case task.AwaitsGitHub():
			case task.OperationID == nil:
				inbox.ToReview = append(inbox.ToReview, task)
			case task.Waiting != nil && task.Waiting.NeedsYou:
				stalled = append(stalled, task)
			}
		}
		inbox.Stalled = append(inbox.Stalled, stalled...)
		inbox.Approvals = append(inbox.Approvals, approvals...)
		inbox.Unread = append(inbox.Unread, slices.DeleteFunc(channels, func(c model.Channel) bool { return c.Unread == 0 })...)
	}
	return inbox, nil
}
