//go:build unix

package clis_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestRunCommandFindsACLIAndWorksInAFreshFolder(t *testing.T) {
	t.Parallel()
	bin, dir := harness.TempDir(t), harness.TempDir(t)
	model := fakemodel.Start(t, fakemodel.Write(filepath.Join(dir, "note.txt"), "hello\n"), submits("A note."), fakemodel.Text("The note is written."))
	cli := agentcli.SignedOut(t, agentcli.Claude, model)
	require.NoError(t, os.Symlink(cli.Path, filepath.Join(bin, "claude")))
	// The app passes no address on from its environment.
	cli.WriteFile(t, ".claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"`+model.URL+`"}}`)
	app := harness.New(t, append(cli.Program().Env, harness.Path(bin))...)

	result := app.Exec(dir, "run", "write a note")
	assert.NotZero(t, result.Code)
	assert.Contains(t, result.Stderr, `Claude Code is not signed in. Run "claude auth login"`)

	cli.WriteFile(t, ".claude/.claude.json", `{"primaryApiKey":"`+agentcli.Key+`"}`)
	result = app.Exec(dir, "run", "write a note")
	require.Zero(t, result.Code, "%s\n%s", result.Stdout, result.Stderr)
	assert.Contains(t, result.Stdout, "note.txt")
	assert.Contains(t, result.Stdout, "The note is written.")
	assert.Equal(t, "hello\n", read(t, filepath.Join(dir, "note.txt")))
	assert.True(t, model.Requests()[0].Contains("write a note"))
}
