//go:build unix

package clis_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/harness"
)

// standIn takes a task to done with a shell script for the CLI. In the script,
// $recorded is a file with the output of a run that succeeded.
func (r rig) standIn(script string) model.Run {
	r.T.Helper()
	recorded, err := filepath.Abs(filepath.Join("..", "..", "connectors", "catalog", "testdata", r.cli.Kind, "success.jsonl"))
	require.NoError(r.T, err)
	r.cli.Path = filepath.Join(harness.TempDir(r.T), "cli")
	r.cli.Env["recorded"] = recorded
	write(r.T, r.cli.Path, "#!/bin/sh\n"+script+"\n")
	r.connect(r.cli)
	return r.work(r.hire(connectors.Auto))
}

// submitsInRun submits through the API, as a recording cannot.
const submitsInRun = inRun + `curl -fsS -o /dev/null "$AGENTCO_URL/api/v1/runs/$AGENTCO_RUN_ID/submission" \
	-H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' -d '{"summary":"A note."}'; `

// It exits instead of taking its reminder.
func TestStandInThatOnlyReplaysATranscriptSucceeds(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		run := r.standIn(`cat "$recorded"`)
		assert.Equal(t, []string{"I will write it.", "The note is written."}, r.Texts(run.ID))
		assert.Len(t, r.History(run.ID, model.EventToolResult), 2)
		assert.Empty(t, r.texts(run, connectors.EventError))
		if r.cli.Kind != agentcli.OpenCode {
			r.requireUsage(run, 3)
			return
		}
		assert.Zero(t, run.Usage)
		assert.Contains(t, strings.Join(r.texts(run, connectors.EventNotice), "\n"), "usage is unknown")
	})
}

func TestMalformedLineAndACLIThatNeverExitsDoNotFailTheRun(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		run := r.standIn(submitsInRun + `head -n 3 "$recorded"; echo '{"type":"assis'; tail -n +4 "$recorded"; sleep 600`)
		faults := r.texts(run, connectors.EventError)
		require.Len(t, faults, 1)
		assert.Contains(t, faults[0], "not a JSON object")
		assert.Equal(t, "The note is written.", run.Result)
		assert.Empty(t, harness.Processes(t, run.ID))
	})
}

func TestCLIThatWorksOnAfterItsResultIsNotCutOff(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		// The recording's command starts again in the same write as the result, and
		// outlasts the grace. Then the rest is played, and the CLI never exits.
		run := r.standIn(submitsInRun + `
			call=$(grep -n 'cat note.txt' "$recorded" | head -n 1 | sed 's/:.*//')
			again() { sed -n "$1p" "$recorded" | sed 's/call_[0-9]*_0/again/g'; }
			{ cat "$recorded"; again "$call"; } > first
			cat first; sleep 5; touch worked; again "$((call + 1)),\$"; sleep 600`)
		assert.FileExists(t, filepath.Join(r.Dir, "worked"))
		results := r.History(run.ID, model.EventToolResult)
		require.Len(t, results, 3)
		assert.Equal(t, "hello", strings.TrimSpace(results[2].Text))
		assert.Empty(t, harness.Processes(t, run.ID))
	})
}
