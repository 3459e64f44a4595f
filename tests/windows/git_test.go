//go:build windows

package windows_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// inGit returns a company with worktrees, whose git converts line ends as Git for Windows does by default.
func inGit(t *testing.T) *harness.Company {
	needsOtherPrograms(t)
	c := start(t)
	c.Write("old.txt", "one\r\n")
	for _, args := range [][]string{{"init", "-b", "main"}, {"config", "core.autocrlf", "true"}, {"add", "."}, {"commit", "-m", "First"}} {
		harness.Git(t, c.Dir, args...)
	}
	configure(c, fields{"isolation": "worktree"})
	return c
}

func rests(c *harness.Company, task model.Task, want model.TaskStatus) {
	c.T.Helper()
	harness.Until(c.T, task.Key+" to rest", func() bool {
		task = c.Task(task.ID)
		return task.OperationID == nil && task.Status != model.TaskTodo
	})
	require.Equal(c.T, want, task.Status, "%s", c.Do("GET", "/tasks/"+task.ID, nil).Body)
}

func accept(c *harness.Company, task model.Task) {
	c.T.Helper()
	rests(c, task, model.TaskInReview)
	harness.Post[any](c, "/tasks/"+task.ID+"/accept", nil)
	rests(c, task, model.TaskDone)
}

func TestWorkIsMergedFromAWorktreeWithItsLineEnds(t *testing.T) {
	c := inGit(t)

	accept(c, c.Assign(actor(c, "need:old.txt", "write:новый файл.txt")))

	require.Equal(t, "one\r\ntwo\r\n", c.Read("новый файл.txt"))
	require.Equal(t, "one\ntwo\n", harness.Git(t, c.Dir, "show", "main:новый файл.txt"))
	require.Equal(t, "one\r\n", c.Read("old.txt"))
	require.Empty(t, harness.Git(t, c.Dir, "status", "--porcelain"))
	harness.Until(t, "the worktree to go", func() bool {
		left, _ := os.ReadDir(c.Home.Path("worktrees"))
		return len(left) == 0
	})
}

func TestOpenFileInAWorktreeHoldsUpNeitherTheMergeNorTheNextTask(t *testing.T) {
	c := inGit(t)
	task := c.Assign(actor(c, "write:first.txt"))
	rests(c, task, model.TaskInReview)
	holdOpen(t, filepath.Join(c.Runs(task.ID)[0].Folder, "first.txt"))

	accept(c, task)
	accept(c, c.Assign(actor(c, "need:first.txt", "write:second.txt")))

	require.NotEmpty(t, c.Read("second.txt"))
}
