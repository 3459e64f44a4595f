//go:build unix

package reviews_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/desktop/link"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestPersonIsNotifiedOfQuestionsAndMessagesAndOfABlockedTaskAfterItsManager(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	notices := make(chan model.Notice, 1000)
	ctx, cancel := context.WithCancel(t.Context())
	followed := make(chan struct{})
	go func() {
		defer close(followed)
		link.New(c.Home, "", slog.New(slog.DiscardHandler), func() {}).FollowNotices(ctx, func(n model.Notice) { notices <- n })
	}()
	defer func() { cancel(); <-followed }()

	probe := c.Script("exit 1")
	harness.Until(t, "the stream", func() bool { c.Settled(c.Assign(probe).ID, model.TaskBlocked); return len(notices) > 0 })
	next := func() (said []string) {
		harness.Until(t, "a notice", func() bool {
			if len(notices) > 0 {
				if n := <-notices; n.TaskID == "" || *c.Task(n.TaskID).AssigneeAgentID != probe.ID {
					said = []string{n.SubjectType, n.Title, n.Body}
				}
			}
			return said != nil
		})
		return said
	}

	meg := c.Script("until [ -e go ]; do sleep 0.05; done; echo Try again.", harness.Fields{"name": "Meg"})
	task := c.Assign(c.Script("exit 1", harness.Fields{"name": "Bob", "reportsTo": meg.ID}))
	harness.Until(t, "the manager's run", func() bool { return len(c.Runs(task.ID)) == 2 })
	harness.Post[model.Approval](c, "/runs/"+c.Runs(task.ID)[0].ID+"/questions", harness.Fields{"question": "Which target?"})
	require.Equal(t, []string{"approval", "Meg asks you about " + task.Key, "Which target?"}, next())
	c.Write("go", "")
	require.Equal(t, []string{"task", task.Key + " is blocked"}, next()[:2])

	harness.Post[model.Message](c, "/channels/"+c.ID+"/messages", harness.Fields{"body": "@Meg, is that all?"})
	harness.Post[model.Message](c, c.Path("messages"), harness.Fields{"to": meg.ID, "body": "What now?"})
	require.Equal(t, []string{"channel", "Meg wrote to you", "Try again."}, next())
}
