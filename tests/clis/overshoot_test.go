//go:build unix

package clis_test

import (
	"testing"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// BenchmarkOvershoot counts the model calls that a CLI starts after the one that
// spent its budget, and those that go unrecorded. The model answers at once, which is the worst case.
func BenchmarkOvershoot(b *testing.B) {
	const spentBy = 2
	for _, kind := range agentcli.Kinds() {
		b.Run(kind, func(b *testing.B) {
			again := fakemodel.Shell("true")
			again.Repeat = true
			provider := fakemodel.Start(b, again)
			cli := agentcli.New(b, kind, provider)
			r := rig{harness.Start(b).NewCompany(), cli, provider}
			r.connect(cli)
			agent := r.hire(connectors.Auto)
			var further, unrecorded int
			for b.Loop() {
				before := len(provider.Requests())
				run := r.Settled(r.Assign(agent, fields{"budgetTokens": spentBy * fakemodel.InputTokens}).ID, model.TaskBlocked)
				requireEnded(b, run, model.RunStopped, model.ReasonBudgetSpent)
				calls := len(provider.Requests()) - before
				further, unrecorded = max(further, calls-spentBy), max(unrecorded, calls-int(*run.Usage.InputTokens)/fakemodel.InputTokens)
			}
			b.ReportMetric(float64(further), "most-further-calls")
			b.ReportMetric(float64(unrecorded), "most-unrecorded-calls")
		})
	}
}
