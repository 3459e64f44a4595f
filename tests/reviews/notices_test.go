//go:build unix

package reviews_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/desktop/link"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestPersonIsNotifiedOfWorkOnlyOnceItsReviewHasEnded(t *testing.T) {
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

	// Notices come in order, so that of a failed task marks how far they have got.
	failing := c.Script("exit 1", harness.Fields{"name": "Bob", "workspaceId": c.AddWorkspace(harness.TempDir(t)).ID})
	fail := func() string {
		task := c.Assign(failing)
		c.Settled(task.ID, model.TaskBlocked)
		return task.ID
	}
	var seen []string
	awaitNotice := func(taskID string) {
		harness.Until(t, "a notice", func() bool {
			if len(notices) == 0 {
				return false
			}
			n := <-notices
			if !strings.HasSuffix(n.Title, "is blocked") {
				seen = append(seen, n.Title)
			}
			return n.TaskID == taskID
		})
	}
	harness.Until(t, "the stream", func() bool { fail(); return len(notices) > 0 })

	task := c.Assign(c.Script("true"), harness.Fields{"criteria": []harness.Fields{{"command": "until [ -e go ]; do sleep 0.05; done"}}})
	harness.Until(t, "the review", func() bool { return c.Task(task.ID).Status == model.TaskInReview })
	awaitNotice(fail())
	require.Empty(t, seen)

	c.Write("go", "")
	awaitNotice(task.ID)
	awaitNotice(fail())
	require.Equal(t, []string{task.Key + " is ready for review"}, seen)
}
