//go:build unix

package clis_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
)

func TestNoteThatOneRunSavesReachesTheModelOfTheNext(t *testing.T) {
	r := newRig(t, agentcli.Claude)
	r.connectForRuns(r.cli)
	r.Write("note.txt", "hello\n")
	agent := r.hire(connectors.Ask)
	run := r.work(agent, fakemodel.Tool("save_note", fields{"text": "The tests need the database started."}), submits("Done."), fakemodel.Text("Done."))
	r.requireCalled(run, "save_note")

	before := len(r.provider.Requests())
	r.work(agent, submits("Done."), fakemodel.Text("Done."))
	for _, part := range []string{"by agent ask on ACME-1", "> The tests need the database started.", "Commands wait for the person"} {
		assert.True(t, r.provider.Requests()[before].Contains(part), part)
	}
}
