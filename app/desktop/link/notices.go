package link

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode"

	"github.com/agentco/agentco/ansi"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db"
)

// Notice tells the person that a task needs them.
type Notice struct {
	Task        db.Task
	Title, Body string
}

// FollowNotices calls tell for each notice, from whichever app there is, until ctx ends.
func (l *Link) FollowNotices(ctx context.Context, tell func(Notice)) {
	for after := int64(0); ctx.Err() == nil; {
		if found, err := l.Connect(ctx); err == nil {
			c := client.New(found)
			_ = c.Follow(ctx, "/events", after, func(event db.Event) (bool, error) {
				n, err := noticeOf(ctx, c, event)
				if client.CodeOf(err) == db.Unavailable {
					return true, err
				}
				if after = event.ID; n != nil {
					tell(*n)
				}
				return false, nil
			})
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

// noticeOf returns nil for an event that asks nothing of the person, is their
// own doing, or has been overtaken.
func noticeOf(ctx context.Context, c *client.Client, event db.Event) (*Notice, error) {
	var moved struct{ Status string }
	if event.TaskID == nil || event.Actor == db.User || json.Unmarshal([]byte(event.Data), &moved) != nil {
		return nil, nil
	}
	status, state := db.TaskInReview, "is ready for review"
	switch event.Type + " " + moved.Status {
	case "task.updated blocked":
		status, state = db.TaskBlocked, "is blocked"
	case "task.updated in_review":
		// The person's turn comes when the operation has run its commands and its reviewer.
		if event.OperationID != nil {
			return nil, nil
		}
	case "operation.updated completed":
	case "operation.updated failed", "operation.updated stopped":
		state = "needs you"
	default:
		return nil, nil
	}
	task, err := client.Get[db.Task](ctx, c, "/tasks/"+*event.TaskID)
	if err != nil || task.Status != status || task.OperationID != nil {
		return nil, err
	}
	if (status == db.TaskBlocked || moved.Status == string(db.OperationStopped)) && task.LastRunID != nil {
		run, err := client.Get[db.Run](ctx, c, "/runs/"+*task.LastRunID)
		if err != nil || run.Reason != nil && *run.Reason == db.ReasonStopRequested {
			return nil, err
		}
	}
	n := &Notice{Task: task, Title: task.Key + " " + state, Body: plainLine(task.Title)}
	if why := cmp.Or(task.BlockedReason, task.Setback); why != nil {
		n.Body += "\n" + plainLine(*why)
	}
	return n, nil
}

const noticeLine = 200

// plainLine makes text one short line without terminal escapes.
func plainLine(text string) string {
	text = ansi.Strip(text)
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > noticeLine {
		line = append(line[:noticeLine-1], '…')
	}
	return string(line)
}
