package metrics_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/metrics"
	"github.com/agentco/agentco/db/dbtest"
)

func TestEachEndedRunIsCountedOnceHoweverOftenItIsAsked(t *testing.T) {
	f := dbtest.New(t)
	collector := metrics.New(f.Store)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.Contains(t, string(dbtest.Must(collector.Text(t.Context(), 0))), "agentco_live_runs 1\n")

	f.End(run, dbtest.Lost)
	for range 2 {
		text := string(dbtest.Must(collector.Text(t.Context(), 0)))
		require.Contains(t, text, "agentco_live_runs 0\n")
		require.Contains(t, text, `agentco_runs_total{status="interrupted"} 1`+"\n")
	}
}
