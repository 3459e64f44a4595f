// Package metrics gives the app's figures in Prometheus's text format.
package metrics

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	victoria "github.com/VictoriaMetrics/metrics"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
)

// Collector counts what only this process sees, and reads the rest from the records.
type Collector struct {
	reports  *report.Store
	own      *victoria.Set
	outages  *victoria.Counter
	recovery *victoria.PrometheusHistogram

	mu   sync.Mutex
	last model.Metrics
}

// New returns the collector of a store.
func New(store *db.Store) *Collector {
	victoria.ExposeMetadata(true)
	own := victoria.NewSet()
	own.NewGauge("agentco_storage_available", func() float64 {
		if store.Outage() != nil {
			return 0
		}
		return 1
	})
	return &Collector{
		reports: report.New(store), own: own, outages: own.NewCounter("agentco_storage_outages_total"),
		recovery: own.NewPrometheusHistogramExt("agentco_recovery_seconds", []float64{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120}),
	}
}

// Outage counts the start of one.
func (c *Collector) Outage() { c.outages.Inc() }

// Recovered notes that an interrupted run has been closed, and when it was found to be.
func (c *Collector) Recovered(found time.Time) { c.recovery.UpdateDuration(found) }

// Text returns every metric. While the records cannot be read it leaves out those that come from them.
func (c *Collector) Text(ctx context.Context, streams int) ([]byte, error) {
	set := victoria.NewSet()
	set.NewGauge("agentco_open_streams", nil).Set(float64(streams))
	if err := c.addRecords(ctx, set); err != nil && !model.InOutage(err) {
		return nil, err
	}
	var text bytes.Buffer
	set.WritePrometheus(&text)
	c.own.WritePrometheus(&text)
	return text.Bytes(), nil
}

func (c *Collector) addRecords(ctx context.Context, set *victoria.Set) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, err := c.reports.Metrics(ctx, c.last)
	if err != nil {
		return err
	}
	c.last = now
	for _, status := range []model.RunStatus{model.RunSucceeded, model.RunFailed, model.RunStopped, model.RunExpired, model.RunInterrupted} {
		set.NewCounter(fmt.Sprintf("agentco_runs_total{status=%q}", status)).AddInt64(now.Ended[status])
	}
	for name, value := range map[string]float64{
		"agentco_live_runs": float64(now.LiveRuns), "agentco_queue_length": float64(now.Queued), "agentco_pending_approvals": float64(now.PendingApprovals),
		"agentco_spend_usd": float64(now.SpentMicroUSD) / 1e6, "agentco_spend_tokens": float64(now.SpentTokens), "agentco_spend_unknown_runs": float64(now.UnpricedRuns),
	} {
		set.NewGauge(name, nil).Set(value)
	}
	return nil
}
