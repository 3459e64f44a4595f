//go:build unix

package github_test

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func TestAPullRequestOfAnEarlierReleaseIsNotTakenToHaveTheLastWork(t *testing.T) {
	t.Parallel()
	const url = "http://github.localhost/acme/app/pull/1"
	app := harness.New(t)
	require.NoError(t, exec.Command("tar", "--no-same-owner", "-xzf", "../storage/testdata/format-16.tar.gz", "-C", filepath.Dir(string(app.Home))).Run())
	old, err := sql.Open("sqlite", app.Home.Path(sqlite.FileName))
	require.NoError(t, err)
	var id string
	require.NoError(t, old.QueryRow("UPDATE worktrees SET pull_request_url = ? WHERE task_key = 'ACME-2' RETURNING id", url).Scan(&id))
	require.NoError(t, old.Close())
	app.Start()

	task := harness.Get[model.Task](app, "/tasks/"+id)
	assert.Equal(t, url, *task.PullRequestURL)
	assert.Equal(t, model.PullRequestOpen, task.PullRequest.State)
	assert.False(t, task.PullRequest.UpToDate)
}
