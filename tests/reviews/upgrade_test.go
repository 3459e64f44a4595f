//go:build unix

package reviews_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// openTasks has a data folder of format 16 and its repository, as record_test.go left them.
const openTasks = "testdata/open-tasks-16.tar.gz"

func pack(t *testing.T, args ...string) {
	out, err := exec.CommandContext(t.Context(), "tar", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// startReleased starts an app on the released data folder, once prepare has had it.
func startReleased(t *testing.T, prepare func(*harness.App)) *studio {
	shared := harness.TempDir(t)
	app := harness.New(t, "SHARED="+shared)
	root := filepath.Dir(string(app.Home))
	pack(t, "--no-same-owner", "-xzf", openTasks, "-C", root)
	prepare(app)
	app.Start()
	s := &studio{&harness.Company{App: app, ID: harness.List[model.Company](app, "/companies")[0].ID, Dir: filepath.Join(root, "repository")}, shared}
	s.Workspace = harness.List[model.Workspace](s, s.Path("workspaces"))[0]
	s.configure(fields{"localPath": s.Dir, "mergeMethod": "merge"})
	return s
}

func TestOpenTasksGoOnWhenTheDataFolderLeavesApplicationSupport(t *testing.T) {
	t.Parallel()
	userHome := harness.TempDir(t)
	former := filepath.Join(userHome, "Library", "Application Support", "agentco")
	s := startReleased(t, func(app *harness.App) {
		require.NoError(t, os.MkdirAll(filepath.Dir(former), 0o700))
		require.NoError(t, os.Rename(string(app.Home), former))
		// This is what the service of a Mac is told, before the move and after it.
		app.Home, app.Env = home.Dir(former), append(app.Env, home.Variable+"="+former)
	})
	submitted, failed := s.Task("ACME-1"), s.Task("ACME-2")
	harness.Until(t, "the checkpoints to move out", func() bool { return s.git("for-each-ref", "refs/agentco") == "" })
	require.Equal(t, []string{"added submitted"}, s.diff(submitted))
	s.Terminate()

	moved, err := home.At(home.OnMac(userHome, former))
	require.NoError(t, err)
	require.Equal(t, filepath.Join(userHome, ".local", "share", "agentco"), string(moved))
	s.Start()

	s.must(submitted, "accept", nil)
	s.rests(submitted, model.TaskDone)
	s.release("resolve")
	s.must(failed, "resume", nil)
	s.rests(failed, model.TaskInReview)
	newest := harness.List[model.Run](s, "/tasks/"+failed.ID+"/runs")[0]
	require.Equal(t, moved.Path("worktrees"), filepath.Dir(newest.Folder))
	s.must(failed, "accept", nil)
	s.rests(failed, model.TaskDone)
	require.Subset(t, strings.Fields(s.filesOn("main")), []string{"submitted", "half", "whole"})
	require.NotContains(t, s.git("branch"), "-copy-")
	require.NotRegexp(t, "acme-[12]-", s.git("worktree", "list"))
	s.RequireHealthy()
}

func TestTasksThatWereOpenInAReleasedDataFolderFinish(t *testing.T) {
	t.Parallel()
	s := startReleased(t, func(*harness.App) {})
	submitted, failed, rewound, conflicting, inPlace := s.Task("ACME-1"), s.Task("ACME-2"), s.Task("ACME-3"), s.Task("ACME-4"), s.Task("ACME-5")
	harness.Until(t, "the checkpoints to move out", func() bool { return s.git("for-each-ref", "refs/agentco") == "" })
	s.sh("git rebase -q --onto HEAD~2 HEAD~1")

	require.Equal(t, []string{"added submitted"}, s.diff(submitted))
	s.must(submitted, "accept", nil)
	s.release("resolve")
	for _, task := range []model.Task{failed, conflicting} {
		s.must(task, "resume", nil)
		s.must(s.rests(task, model.TaskInReview), "accept", nil)
		s.rests(task, model.TaskDone)
	}
	s.rewind(rewound)
	require.Empty(t, s.diff(rewound))
	require.Equal(t, ".gitignore a.txt half submitted whole", s.filesOn("main"))
	require.Equal(t, "both\n", s.Read("a.txt"))
	require.NotRegexp(t, "copied|generated|dropped|<<<<<<<|rewound", s.git("log", "-p", "-m", "main"))

	s.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	s.rewind(inPlace)
	require.Equal(t, "copied\n", s.Read(".env"))
	require.NotContains(t, s.git("worktree", "list"), "\n")
	s.RequireHealthy()
}
