//go:build linux

package bench_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// mergeQueue accepts one task, and then eight together, with a set-up and a check of three seconds each.
func mergeQueue(b *testing.B, r *report) {
	c := harness.Start(b).NewCompany()
	harness.Git(b, c.Dir, "init", "--quiet", "--initial-branch=main")
	harness.Git(b, c.Dir, "commit", "--quiet", "--allow-empty", "--message", "First")
	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree"})
	agent := c.Script(`touch "$AGENTCO_TASK_ID"`)
	var tasks []model.Task
	for range 9 {
		task := c.Assign(agent)
		c.Settled(task.ID, model.TaskInReview)
		tasks = append(tasks, task)
	}
	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID, fields{"setupCommand": "sleep 3", "checkCommand": "sleep 3"})
	merge := func(tasks []model.Task) time.Duration {
		return timed(func() {
			var merges []string
			for _, task := range tasks {
				merges = append(merges, *harness.Post[model.Task](c, "/tasks/"+task.ID+"/accept?wait=0", nil).OperationID)
			}
			for _, id := range merges {
				require.Equal(b, model.OperationCompleted, harness.Get[model.Operation](c, "/operations/"+id+"?wait=100").Status)
			}
		})
	}
	one, eight := merge(tasks[:1]), merge(tasks[1:])
	r.note("one task, from accepted to merged", middle([]time.Duration{one}))
	r.note("eight tasks that are accepted together", middle([]time.Duration{eight}))
	r.atMost("eight over one", figure{value: eight.Seconds() / one.Seconds()}, 2.5)
}
