//go:build unix && record

package reviews_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// TestRecordOpenTasks writes the archive of upgrade_test.go. AGENTCO_TEST_BINARY must be the release whose format is 16.
func TestRecordOpenTasks(t *testing.T) {
	s := asPerson(t)
	s.sh("touch dropped; git add .; git commit -qm Dropped; echo copied > .env")
	s.configure(fields{"copyFiles": []string{".env"}, "setupCommand": "echo generated > made"})
	s.rests(s.Assign(s.Script("touch submitted; git add -A; git commit -qm Own")), model.TaskInReview)
	s.rests(s.Assign(s.Script("test -e half && git stash pop -q || { touch whole; git add whole; git stash -q; touch half; exit 1; }")), model.TaskBlocked)
	s.rests(s.Assign(s.Script("touch rewound")), model.TaskInReview)
	conflicting := s.rests(s.Assign(s.Script(`if grep -q '<<<<<<<' a.txt; then test -e "$SHARED/resolve" && echo both > a.txt; else echo agent > a.txt; fi`)), model.TaskInReview)
	s.sh("echo mine > a.txt; git commit -qam Mine")
	s.must(conflicting, "accept", nil)
	s.rests(conflicting, model.TaskBlocked)
	s.configure(fields{"isolation": "shared", "setupCommand": ""})
	s.rests(s.Assign(s.Script("echo changed > .env")), model.TaskDone)
	s.configure(fields{"isolation": "worktree"})
	harness.Until(t, "the throwaways to go", func() bool { left, _ := os.ReadDir(s.Home.Path("throwaways")); return len(left) == 0 })
	s.Terminate()
	archive, err := filepath.Abs(openTasks)
	require.NoError(t, err)
	root := filepath.Dir(string(s.Home))
	require.NoError(t, os.Rename(s.Dir, filepath.Join(root, "repository")))
	pack(t, "--owner=0", "--group=0", "--numeric-owner", "--exclude=server.json", "--exclude=data/logs", "--exclude=*-shm", "--exclude=*.sample",
		"-czf", archive, "-C", root, "data", "repository")
}
