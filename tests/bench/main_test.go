//go:build linux

// Package bench_test measures the built binary from outside. docs/performance.md has the figures.
package bench_test

import (
	"slices"
	"testing"
	"time"

	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// measure reports the median and the 95th percentile of what once returns.
func measure(b *testing.B, once func() time.Duration) {
	var samples []time.Duration
	for b.Loop() {
		samples = append(samples, once())
	}
	slices.Sort(samples)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(samples[len(samples)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(samples[len(samples)*95/100].Seconds()*1000, "p95-ms")
}

// inRepository returns a company whose workspace is a git repository with a commit.
func inRepository(b *testing.B) *harness.Company {
	c := harness.Start(b).NewCompany()
	c.Write("README.md", "A project.\n")
	harness.Git(b, c.Dir, "init")
	harness.Git(b, c.Dir, "add", ".")
	harness.Git(b, c.Dir, "commit", "-m", "Start")
	return c
}
