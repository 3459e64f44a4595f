//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/tests/harness"
)

// settling is how long after its last work a process is measured.
const settling = 2 * time.Second

// megabytes returns the proportional set size of a process.
func megabytes(b *testing.B, pid int) float64 {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	require.NoError(b, err)
	_, rest, _ := strings.Cut(string(rollup), "\nPss:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	require.NoError(b, err)
	return kibibytes * 1024 / 1e6
}

// An app with no live run, after it has seen twenty through.
func BenchmarkIdleServeMemory(b *testing.B) {
	c := inRepository(b)
	agent := c.Script("seq 100")
	for range 20 {
		c.Settled(c.Assign(agent).ID, db.TaskDone)
	}
	time.Sleep(settling)
	for b.Loop() {
		b.ReportMetric(megabytes(b, c.PID()), "PSS-MB")
	}
	b.ReportMetric(0, "ns/op")
}

// Workers share the binary's pages, so each costs less when there are more.
func BenchmarkWorkerMemory(b *testing.B) {
	for _, count := range []int{1, 8} {
		b.Run(fmt.Sprint(count, "-live"), func(b *testing.B) {
			c := harness.Start(b).NewCompany()
			var workers []int
			for range count {
				agent := c.Script("seq 1000; echo working; sleep 600", fields{"workspaceId": c.AddWorkspace(harness.TempDir(b)).ID})
				workers = append(workers, *c.Said(c.Assign(agent).ID, "working").WorkerPID)
			}
			time.Sleep(settling)
			for b.Loop() {
				var total float64
				for _, pid := range workers {
					total += megabytes(b, pid)
				}
				b.ReportMetric(total/float64(count), "PSS-MB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
