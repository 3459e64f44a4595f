//go:build unix

package reviews_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestADayThatEndedWhileTheAppWasClosedGetsItsDigest(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.Assign(s.Script("echo agent > a.txt"))
	s.rests(task, model.TaskInReview)
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	s.Terminate()
	raw, err := sql.Open("sqlite", filepath.Join(string(s.Home), sqlite.FileName))
	require.NoError(t, err)
	_, err = raw.Exec("UPDATE events SET at = '2020-03-01T12:00:00.000Z'; DELETE FROM digests")
	require.NoError(t, err)
	require.NoError(t, raw.Close())

	s.Start()
	var found []model.Match
	harness.Until(t, "the digest is stored", func() bool {
		found = harness.Get[model.List[model.Match]](s, s.Path("search?q=2020+merged")).Items
		return len(found) == 1
	})
	require.Contains(t, harness.Get[model.Digest](s, s.Path("digests/"+found[0].Title)).Body, "- **ACME-1** Do the work (Ada), merged into main\n")
}
