//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/tests/harness"
)

// A checkpoint of 20,000 unchanged files, in turn with a git status of the same.
func BenchmarkCheckpoint(b *testing.B) {
	dir := b.TempDir()
	// Git reads again any file that is as new as the index, which would slow both.
	earlier := time.Now().Add(-time.Hour)
	for i := range 20_000 {
		file := filepath.Join(dir, fmt.Sprint("folder", i/50), fmt.Sprint("file", i))
		require.NoError(b, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(b, os.WriteFile(file, fmt.Appendln(nil, i), 0o600))
		require.NoError(b, os.Chtimes(file, earlier, earlier))
	}
	harness.Git(b, dir, "init")
	harness.Git(b, dir, "add", ".")
	harness.Git(b, dir, "-c", "gc.auto=0", "commit", "--quiet", "-m", "Start")
	git := workspace.Git{Cache: b.TempDir(), Env: []string{harness.Path(), "GIT_CONFIG_NOSYSTEM=1"}}
	var checkpoints, statuses []float64
	for b.Loop() {
		began := time.Now()
		_, err := git.Checkpoint(b.Context(), dir, fmt.Sprint(len(checkpoints), "/start"))
		between := time.Now()
		harness.Git(b, dir, "status")
		statuses = append(statuses, time.Since(between).Seconds()*1000)
		checkpoints = append(checkpoints, between.Sub(began).Seconds()*1000)
		require.NoError(b, err)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(checkpoints[0], "first-ms")
	slices.Sort(checkpoints)
	slices.Sort(statuses)
	middle := len(statuses) / 2
	b.ReportMetric(checkpoints[middle], "checkpoint-ms")
	b.ReportMetric(statuses[middle], "status-ms")
	b.ReportMetric(checkpoints[middle]/statuses[middle], "ratio")
}
