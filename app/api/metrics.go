package api

import (
	"context"
)

type exposition struct {
	ContentType string `header:"Content-Type"`
	Body        []byte `contentType:"text/plain"`
}

// metricsRoute has no Prefix, since Prometheus looks for /metrics.
func (a *api) metricsRoute() {
	op := a.operation(route{"GET /metrics", "get-metrics", "Get the metrics, in Prometheus's text format", readers, 0})
	op.Path = "/metrics"
	registerOperation(a, op, func(ctx context.Context, _ *struct{}) (*exposition, error) {
		text, err := a.Metrics.Text(ctx, a.streams.count())
		return &exposition{"text/plain; version=0.0.4; charset=utf-8", text}, err
	})
}
