//go:build unix

package reviews_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// openTasks has a data folder of format 16 and its repository, as record_test.go left them.
const openTasks = "testdata/open-tasks-16.tar.gz"

func pack(t *testing.T, args ...string) {
	out, err := exec.CommandContext(t.Context(), "tar", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func TestTasksThatWereOpenInAReleasedDataFolderFinish(t *testing.T) {
	t.Parallel()
	shared := harness.TempDir(t)
	app := harness.New(t, "SHARED="+shared)
	root := filepath.Dir(string(app.Home))
	pack(t, "--no-same-owner", "-xzf", openTasks, "-C", root)
	app.Start()
	s := &studio{&harness.Company{App: app, ID: harness.List[model.Company](app, "/companies")[0].ID, Dir: filepath.Join(root, "repository")}, shared}
	s.Workspace = harness.List[model.Workspace](s, s.Path("workspaces"))[0]
	s.configure(fields{"localPath": s.Dir, "mergeMethod": "merge"})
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
