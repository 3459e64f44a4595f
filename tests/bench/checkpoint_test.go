//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/tests/harness"
)

// checkpoint takes one of 20,000 unchanged files, in turn with a git status of the same.
func checkpoint(b *testing.B, r *report) {
	dir := b.TempDir()
	largeRepository(b, dir)
	git := workspace.Git{Data: b.TempDir(), Store: "store", Env: []string{harness.Path(), "GIT_CONFIG_NOSYSTEM=1"}}
	var checkpoints, statuses []time.Duration
	for n := range 21 {
		checkpoints = append(checkpoints, timed(func() {
			_, err := git.Checkpoint(b.Context(), dir, fmt.Sprint(n, "/start"))
			require.NoError(b, err)
		}))
		statuses = append(statuses, timed(func() { harness.Git(b, dir, "status") }))
	}
	r.atMost("checkpoint of 20,000 unchanged files, over a `git status`", figure{value: middle(checkpoints).value / middle(statuses).value}, 2)
}

// largeRepository makes one of 20,000 files.
func largeRepository(b *testing.B, dir string) {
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
}
