//go:build unix

package rest_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	prometheus "github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/logs"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// scrape returns each sample as Prometheus reads it, by its name and labels.
func scrape(c *harness.Company) map[string]float64 {
	request := c.Request(http.MethodGet, "", nil)
	request.URL.Path = "/metrics"
	response := c.Send(request)
	require.Equal(c.T, expfmt.TypeTextPlain, expfmt.ResponseFormat(response.Header).FormatType(), "%s", response.Body)
	parser := expfmt.NewTextParser(prometheus.LegacyValidation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(response.Body))
	require.NoError(c.T, err)
	values := map[string]float64{}
	for name, family := range families {
		kind := family.GetType().String()
		assert.Equal(c.T, strings.HasSuffix(name, "_total"), kind == "COUNTER", name)
		assert.Equal(c.T, strings.HasSuffix(name, "_seconds"), kind == "HISTOGRAM", name)
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		require.NoError(c.T, err)
		for _, sample := range samples {
			values[strings.TrimPrefix(sample.Metric.String(), "agentco_")] = float64(sample.Value)
		}
	}
	return values
}

func TestMetricsAndTheLogFollowRunsSpendAndOutagesAcrossARestart(t *testing.T) {
	c := start(t)
	assert.Subset(t, scrape(c), map[string]float64{`runs_total{status="succeeded"}`: 0, "queue_length": 0, "spend_usd": 0, "recovery_seconds_count": 0, "storage_available": 1})
	done := c.Assign(c.Script("true"))
	c.Settled(done.ID, model.TaskDone)
	c.Settled(c.Assign(c.Script("false")).ID, model.TaskBlocked)
	agent := c.Script("echo working; sleep 600")
	run := c.Said(c.Assign(agent).ID, "working")
	next := c.Assign(agent)
	harness.Post[any](c, "/runs/"+run.ID+"/usage", fields{"inputTokens": 1000, "outputTokens": 200, "costUsd": 1.25})
	harness.Post[any](c, "/runs/"+run.ID+"/questions", fields{"question": "Which?"})
	assert.Subset(t, scrape(c), map[string]float64{
		`runs_total{status="succeeded"}`: 1, `runs_total{status="failed"}`: 1, `runs_total{status="interrupted"}`: 0,
		"live_runs": 1, "queue_length": 1, "pending_approvals": 1, "spend_usd": 1.25, "spend_tokens": 1200,
	})

	harness.Kill(t, *run.WorkerPID)
	c.Said(next.ID, "working")
	harness.Call[any](c, http.MethodDelete, "/tasks/"+done.ID, nil)
	release := c.HoldDatabase(harness.WriteLock)
	refusal := c.Do(http.MethodPost, c.Path("tasks"), fields{"title": "Refused"}).Problem()
	kept := map[string]float64{`runs_total{status="succeeded"}`: 1, `runs_total{status="interrupted"}`: 1, "live_runs": 1, "queue_length": 0, "spend_usd": 1.25}
	during := scrape(c)
	assert.Subset(t, during, kept)
	assert.Subset(t, during, map[string]float64{"storage_available": 0, "storage_outages_total": 1, "recovery_seconds_count": 1})
	assert.Positive(t, during["recovery_seconds_sum"])

	release()
	c.Kill()
	c.Start()
	after := scrape(c)
	assert.Subset(t, after, kept)
	assert.Subset(t, after, map[string]float64{"storage_available": 1, "storage_outages_total": 0, "recovery_seconds_count": 0})

	text, err := os.ReadFile(logs.Path(c.Home))
	require.NoError(t, err)
	var said []string
	for line := range strings.Lines(string(text)) {
		var entry struct{ Level, Msg, Task, Reference string }
		require.NoError(t, json.Unmarshal([]byte(line), &entry))
		said = append(said, strings.TrimSpace(entry.Level+" "+entry.Msg+" "+entry.Task+entry.Reference))
	}
	assert.Subset(t, said, []string{
		"INFO listening", "INFO run ended ACME-1", "WARN run interrupted ACME-3", "ERROR the database is unavailable " + refusal.Reference, "INFO recovered runs",
	})
	assert.NotContains(t, said, "DEBUG request")
}
