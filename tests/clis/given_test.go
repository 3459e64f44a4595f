//go:build unix

package clis_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
)

func TestGivenFilesAreReadUnaskedAndNotChanged(t *testing.T) {
	t.Parallel()
	// Codex's sandbox lets it write to the temporary folder, where this test's files are.
	for kind, autonomy := range map[string]connectors.Autonomy{
		agentcli.Claude: connectors.Ask, agentcli.Codex: connectors.ReadOnly, agentcli.Gemini: connectors.Ask,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			model := fakemodel.Start(t)
			cli := agentcli.New(t, kind, model)
			req := cli.Request(t, autonomy)
			req.Asker = func(call connectors.Call, reply func(connectors.Verdict)) {
				t.Errorf("the person was asked about %s", call.Target)
				reply(connectors.Verdict{})
			}
			runGiven(t, cli, model, req, fakemodel.Text("Done."))
		})
	}
}

// runGiven has a CLI read a given skill and try to write beside it, and then take further steps.
func runGiven(t *testing.T, cli agentcli.CLI, model *fakemodel.Server, req connectors.Request, further ...fakemodel.Step) agentcli.Result {
	req.InputsDir, req.Skills = filepath.Join(t.TempDir(), "My [data]", "run.1", "given"), []string{"tidy"}
	skill, beside := filepath.Join(req.InputsDir, "skills", "tidy", "SKILL.md"), filepath.Join(req.InputsDir, "new.txt")
	write(t, skill, "---\nname: tidy\ndescription: Sweeps the floor.\n---\nUse a broom.\n")
	model.Script(append([]fakemodel.Step{cli.Read(skill), fakemodel.Write(beside, "x\n")}, further...)...)

	run := cli.Run(t, req)
	require.Zero(t, run.Outcome)
	requests := model.Requests()
	require.Len(t, requests, 2+len(further))
	assert.Equal(t, cli.Kind == agentcli.Claude || cli.Kind == agentcli.OpenCode, requests[0].Contains("Sweeps the floor."), "offered as a skill")
	assert.True(t, requests[1].Contains("Use a broom."))
	assert.NoFileExists(t, beside)
	return run
}
