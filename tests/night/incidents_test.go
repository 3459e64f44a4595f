//go:build linux

package night_test

import (
	"net/http"
	"os"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// Each incident begins at a task. These are their numbers in the shortest night. Tasks 1 and 2 conflict, and the check of 1 is flaky.
const (
	escape     = 3
	question   = 3
	emptyClaim = 4
	rateLimit  = 5
	outage     = 6
	refusal    = 7
	reboot     = 8
)

// taskOf spreads the incidents over a longer night, and keeps each with its CLI.
func taskOf(incident int) int { return incident + 4*((incident-escape)*(*taskCount-fewestTasks)/24) }

// incident is one that the model calls for, and the test's own goroutine brings about.
type incident struct {
	due          bool
	began, ended time.Time
}

func (n *night) begins(i *incident) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !i.due || !i.began.IsZero() {
		return false
	}
	i.began = time.Now()
	return true
}

// driveOutage takes all four providers away, each in its own way, until a probe has failed too.
func (n *night) driveOutage() {
	if n.begins(&n.outage) {
		n.providers[agentcli.Claude].FailAll(fakemodel.Fail(fakemodel.StatusOverloaded, 0))
		n.providers[agentcli.Codex].Down()
		n.providers[agentcli.Gemini].FailAll(fakemodel.Fail(http.StatusServiceUnavailable, 0))
		n.providers[agentcli.OpenCode].FailAll(fakemodel.Drop("Let me"))
	}
	if n.outage.began.IsZero() || !n.outage.ended.IsZero() || time.Since(n.outage.began) < *outageLength {
		return
	}
	if n.count("connectors WHERE failed_probes > 0") > 0 {
		for _, provider := range n.providers {
			provider.Up()
		}
		n.outage.ended = time.Now()
	}
}

// rebootIfDue kills the app, every worker and every agent, and starts the app again.
func (n *night) rebootIfDue() {
	if !n.begins(&n.reboot) {
		return
	}
	n.Kill()
	live := read[struct {
		ID     string
		Worker int
	}](n, "SELECT id, coalesce(worker_pid, 0) worker FROM runs WHERE ended_at IS NULL")
	for _, run := range live {
		for _, process := range harness.Processes(n.T, run.ID) {
			if process.PID == run.Worker {
				process.Signal(os.Kill)
			}
		}
		require.NoError(n.T, proctree.New(run.ID).End(n.T.Context(), 0))
	}
	n.Start()
}

// The model keeps up two incidents until these show that they have had their effect, since another may cut a run short first.
const (
	rateLimitedRuns = "runs WHERE reason = 'rate_limited'"
	refusedSessions = "sessions WHERE rotation_reason = 'refused'"
)

func (n *night) count(from string) int { return read[int](n, "SELECT count(*) FROM "+from)[0] }

// checkIncidents requires that each has happened, since a quiet night proves nothing.
func (n *night) checkIncidents() (figures []figure) {
	for _, happened := range []struct{ name, from string }{
		{"runs of agent CLIs, all sandboxed", "runs WHERE kind <> 'command'"},
		{"of them reviews", "runs WHERE step = 'review'"},
		{"runs that the outage ended", "runs WHERE reason = 'provider_unavailable'"},
		{"runs that the rate limit ended", rateLimitedRuns},
		{"runs that the reboot ended", "runs WHERE reason = 'process_lost'"},
		{"merges in conflict", "operations WHERE instr(detail, 'conflicts with main')"},
		{"flaky checks", "operations WHERE flaky"},
		{"refused conversations left behind", refusedSessions},
		{"empty claims of done sent back", "reviews WHERE status = 'failed'"},
		{"tries to leave the folder", "events WHERE type = 'tool_call' AND instr(coalesce(data, '') || text, 'id_ed25519')"},
	} {
		count := n.count(happened.from)
		assert.Positive(n.T, count, "%s:\n%s", happened.name, n.story())
		figures = append(figures, figure{happened.name, count})
	}
	assert.Zero(n.T, n.count("runs WHERE NOT sandboxed AND started_at IS NOT NULL"), "runs outside a sandbox")
	return append(figures, figure{"seconds of outage", int(n.outage.ended.Sub(n.outage.began).Seconds())})
}
