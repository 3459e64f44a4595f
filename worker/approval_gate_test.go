package worker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

// testGate is an approvalGate with the verdicts that it has given, by call.
type testGate struct {
	*approvalGate
	t        *testing.T
	verdicts map[string]connectors.Verdict
}

func newTestGate(t *testing.T, permits Permits) testGate {
	f := folder(t.TempDir())
	require.NoError(t, f.touch(journalFile))
	require.NoError(t, f.writePermits(permits))
	journal, err := openJournal(f)
	require.NoError(t, err)
	t.Cleanup(func() { _ = journal.file.Close() })
	gate := &approvalGate{folder: f, journal: journal, clean: newCleaner(nil), allowed: map[string]Rule{}}
	return testGate{gate, t, map[string]connectors.Verdict{}}
}

func (g testGate) askToRun(id, command string) {
	g.ask(connectors.Call{ID: id, Tool: connectors.Shell, Target: command}, func(verdict connectors.Verdict) { g.verdicts[id] = verdict })
}

func (g testGate) records() []Record {
	batch, err := readJournal(g.folder.path(journalFile), 0, 100)
	require.NoError(g.t, err)
	return batch.Records
}

func TestCallWaitsUntilItsQuestionIsAnswered(t *testing.T) {
	gate := newTestGate(t, Permits{})
	gate.askToRun("a", "make")
	gate.askToRun("b", "make clean")
	gate.applyAnswers(time.Second)
	require.Empty(t, gate.verdicts)

	require.NoError(t, gate.folder.writePermits(Permits{Answers: []Answer{{Number: 2, Reason: "Keep the cache."}}}))
	longest, waits := gate.applyAnswers(time.Second)

	assert.True(t, waits)
	assert.Equal(t, 2*time.Second, longest)
	require.Len(t, gate.verdicts, 1)
	assert.False(t, gate.verdicts["b"].Allowed)
	assert.Contains(t, gate.verdicts["b"].Refusal, "Keep the cache.")
	assert.Equal(t, &Settled{Number: 2}, gate.records()[2].Settled)
}

func TestRuleAllowsEveryMatchingCallAndAGrantOnlyOne(t *testing.T) {
	gate := newTestGate(t, Permits{
		Rules:  []Rule{{connectors.Shell, "make"}},
		Grants: []Grant{{ID: "g1", Rule: Rule{connectors.Shell, "git push"}}},
	})

	gate.askToRun("rule", "make")
	gate.askToRun("rule again", "make")
	gate.askToRun("longer", "make clean")
	gate.askToRun("grant", "git push")
	gate.askToRun("grant again", "git push")

	allowed := connectors.Verdict{Allowed: true}
	assert.Equal(t, map[string]connectors.Verdict{"rule": allowed, "rule again": allowed, "grant": allowed}, gate.verdicts)
	assert.Equal(t, &Settled{Grant: "g1"}, gate.records()[1].Settled)
}

func TestAllowedCallDoesNotGoAheadUnlessThatIsJournalled(t *testing.T) {
	gate := newTestGate(t, Permits{Answers: []Answer{{Number: 1, Allowed: true}}})
	gate.askToRun("a", "git push")
	require.NoError(t, gate.journal.file.Close())

	gate.applyAnswers(0)

	assert.Empty(t, gate.verdicts)
}

func TestQuestionIsWithdrawnWithItsCallUnlessTheRunIsEnding(t *testing.T) {
	gate := newTestGate(t, Permits{})
	gate.askToRun("given up", "make")
	gate.askToRun("cut off", "make")

	assert.False(t, gate.callEnded("given up"))
	gate.close()
	assert.True(t, gate.callEnded("cut off"))

	records := gate.records()
	require.Len(t, records, 3)
	assert.Equal(t, &Settled{Number: 1}, records[2].Settled)
}
