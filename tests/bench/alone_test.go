//go:build linux

package bench_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// inRepository times what a run's checkpoints add to.
func inRepository(b *testing.B, r *report) {
	c := harness.Start(b).NewCompany()
	c.Write("README.md", "A project.\n")
	harness.Git(b, c.Dir, "init")
	harness.Git(b, c.Dir, "add", ".")
	harness.Git(b, c.Dir, "commit", "-m", "Start")

	agent := c.Hire(fields{"command": []string{"date", "+%s%N"}})
	r.atMost("assigning a task to its process starting, in git", median(31, func() time.Duration {
		assigned := time.Now()
		task := c.Assign(agent)
		// Asking sooner would take a core from what is measured.
		time.Sleep(50 * time.Millisecond)
		started, err := strconv.ParseInt(c.Settled(task.ID, model.TaskDone).Result, 10, 64)
		require.NoError(b, err)
		return time.Unix(0, started).Sub(assigned)
	}), 25)

	agent = c.Script("echo more >> README.md; setsid sleep 600 & echo working; sleep 600")
	r.atMost("a worker's death to the finished recovery, in git", median(31, func() time.Duration {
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
	}), 100)

	time.Sleep(settling)
	app := harness.Process(b, c.PID())
	r.note("memory of the app after those runs, PSS", inMB(memory(app)))
	r.atMost("memory of the app after those runs, private", inMB(privateMemory(app)), 30)
}

func inMB(f figure) figure { return figure{value: f.value * (1 << 20) / 1e6, unit: "MB"} }

// Workers share the binary's pages, so each costs less when there are more.
func workerMemory(b *testing.B, r *report) {
	a := runningAgentco(b)
	var workers []proctree.ID
	measure := func(what string, count int) {
		for len(workers) < count {
			agent, _ := a.hire("seq 1000; echo working; sleep 600")
			workers = append(workers, harness.Process(b, *a.app.Said(a.assign(agent), "working").WorkerPID))
		}
		time.Sleep(settling)
		pss, private := inMB(memory(workers...)), inMB(privateMemory(workers...))
		pss.value /= float64(count)
		private.value /= float64(count)
		r.note(what+", PSS", pss)
		r.atMost(what+", private", private, 5)
	}
	measure("memory of a lone worker", 1)
	measure("memory of a worker, one of eight", 8)
}

// ingest has eight agents print as fast as they can, and meanwhile stops the runs of others.
func ingest(b *testing.B, r *report) {
	const agents, lines = 8, 50_000
	a := runningAgentco(b)
	var bystanders []string
	for range 5 {
		agent, _ := a.hire("echo working; exec sleep 600")
		bystanders = append(bystanders, a.app.Said(a.assign(agent), "working").TaskID)
	}
	a.found()
	var talkers []string
	for range agents {
		agent, _ := a.hire(fmt.Sprintf("seq -f 'Step %%.0f: read parser.go, and found that the lexer drops the last token.' %d", lines))
		talkers = append(talkers, agent)
	}
	var stops []time.Duration
	took := timed(func() {
		for _, agent := range talkers {
			a.assign(agent)
		}
		for _, task := range bystanders {
			time.Sleep(200 * time.Millisecond)
			stops = append(stops, timed(func() { a.send(http.MethodPost, "/tasks/"+task+"/stop", nil) }))
		}
		require.False(b, a.finished(), "the output ended before the stops did")
		await(b, "the output to be stored", a.finished)
	})
	require.Equal(b, strconv.Itoa(agents*lines), a.sql("SELECT count(*) FROM events WHERE type = 'text' AND text LIKE 'Step %';"))
	r.atLeast("lines stored a second, from eight agents", figure{value: agents * lines / took.Seconds()}, 50_000)
	r.atMost("the slowest of five stops meanwhile", milliseconds(slices.Max(stops)), 1000)
}

// crowd has 256 runs live at once.
func crowd(b *testing.B, r *report) {
	const count = 256
	a := runningAgentco(b)
	var agents []string
	for range count {
		agent, _ := a.hire("echo working; exec sleep 600")
		agents = append(agents, agent)
	}
	r.note("256 live runs: from the first assignment until all run", milliseconds(timed(func() {
		for _, agent := range agents {
			a.assign(agent)
		}
		await(b, "all to run", func() bool { return len(a.liveRuns()) == count })
	})))
	time.Sleep(settling)
	const span = 5 * time.Second
	before := processorTime(a.processes())
	time.Sleep(span)
	r.note("256 live runs: CPU of the whole tree, of one core", figure{value: 100 * (processorTime(a.processes()) - before).Seconds() / span.Seconds(), unit: "%"})
	r.note("256 live runs: memory of the whole tree, PSS", memory(a.processes()...))
	r.note("256 live runs: memory of the whole tree, private", privateMemory(a.processes()...))
	r.note("256 live runs: a page of 50 tasks", median(51, func() time.Duration { return timed(func() { a.listTasks(50) }) }))
	r.note("256 live runs: stopping them all", milliseconds(timed(func() {
		a.send(http.MethodPost, "/stop-all", nil)
		await(b, "all to end", func() bool { return len(a.liveRuns()) == 0 })
	})))
}

// page has frontend/bench measure the page in a browser.
func page(b *testing.B, r *report) {
	path := filepath.Join(b.TempDir(), "tables")
	cmd := spawn.Command(b.Context(), "npm", "--prefix", filepath.Join("..", "..", "frontend"), "--silent", "run", "bench")
	cmd.Env = append(os.Environ(), "BENCH_TABLES="+path)
	out, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", out)
	r.WriteString("\n" + strings.TrimSpace(read(path)) + "\n")
}
