//go:build linux

package bench_test

import (
	"io"
	"net/http"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/tests/harness"
)

// From before the request is sent until the agent's own process reads the clock.
func BenchmarkAssignToStart(b *testing.B) {
	c := inRepository(b)
	agent := c.Hire(fields{"command": []string{"date", "+%s%N"}})
	measure(b, func() time.Duration {
		assigned := time.Now()
		task := c.Assign(agent)
		// Asking sooner would take a core from what is measured.
		time.Sleep(50 * time.Millisecond)
		started, err := strconv.ParseInt(c.Settled(task.ID, db.TaskDone).Result, 10, 64)
		require.NoError(b, err)
		return time.Unix(0, started).Sub(assigned)
	})
}

// From kill -9 until a client has the run's last event: by then the agent's
// processes are gone, the locks are free and the handoff is written.
func BenchmarkDeathToRecovery(b *testing.B) {
	c := inRepository(b)
	agent := c.Script("echo more >> README.md; setsid sleep 600 & echo working; sleep 600")
	measure(b, func() time.Duration {
		run := c.Said(c.Assign(agent).ID, "working")
		stream, err := http.DefaultClient.Do(c.Request(http.MethodGet, "/runs/"+run.ID+"/events", nil))
		require.NoError(b, err)
		defer stream.Body.Close()
		worker, killed := harness.Process(b, *run.WorkerPID), time.Now()
		worker.Signal(os.Kill)
		events, err := io.ReadAll(stream.Body)
		took := time.Since(killed)
		require.NoError(b, err)
		require.Contains(b, string(events), `"process_lost"`)
		return took
	})
}
