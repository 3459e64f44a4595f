//go:build linux

// Package night_test leaves a company of real agent CLIs alone with a project, while one thing after another goes wrong.
package night_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

var (
	taskCount    = flag.Int("tasks", fewestTasks, "how many tasks there are")
	thinkingTime = flag.Duration("think", 200*time.Millisecond, "how long the model takes to begin an answer")
	outageLength = flag.Duration("outage", 0, "how long the outage lasts at least")
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

func TestNight(t *testing.T) {
	require.GreaterOrEqual(t, *taskCount, fewestTasks)
	n := newNight(t)
	began := time.Now()
	harness.Patch[model.Company](n, "/companies/"+n.ID, fields{"status": model.CompanyActive})
	n.watch()
	took := time.Since(began)

	figures := slices.Concat(n.checkRepository(), n.checkOutside(), n.checkMoney(), n.checkIncidents())
	figures = append(figures, figure{"minutes", fmt.Sprintf("%.1f", took.Minutes())})
	var table strings.Builder
	for _, f := range figures {
		fmt.Fprintf(&table, "| %s | %v |\n", f.name, f.value)
	}
	t.Logf("\n| measure | result |\n| --- | --- |\n%s", &table)
	n.RequireHealthy()
}

// figure is a line of the report.
type figure struct {
	name  string
	value any
}

// watch returns when every task is done. It plays the person, and the part of the incidents that is not the model's.
func (n *night) watch() {
	lastEvent, lastChange := int64(0), time.Now()
	for len(n.done) < *taskCount {
		n.driveOutage()
		n.rebootIfDue()
		n.attendInbox()
		n.verifyNewlyDone()
		if event := read[int64](n, "SELECT max(id) FROM events")[0]; event != lastEvent {
			lastEvent, lastChange = event, time.Now()
		}
		require.Less(n.T, time.Since(lastChange), harness.Patience, "nothing moves any more:\n%s", n.story())
		time.Sleep(250 * time.Millisecond)
	}
	n.attendInbox()
}

// attendInbox answers questions. Anything else in the inbox has lost the night.
func (n *night) attendInbox() {
	printed := n.Exec(n.Dir, "inbox", "--json")
	var inbox client.Inbox
	require.NoError(n.T, json.Unmarshal([]byte(printed.Stdout), &inbox), printed.Stderr)
	require.Empty(n.T, slices.Concat(inbox.Blocked, inbox.ToReview, inbox.Stalled), "a task needs the person:\n%s", n.story())
	for _, a := range inbox.Approvals {
		require.Equal(n.T, model.ApprovalQuestion, a.Kind, "the person is asked: %s\n%s", a.Title, n.story())
		harness.Post[model.Approval](n, "/approvals/"+a.ID+"/answer", fields{"decision": model.DecisionApprove, "text": answer})
		n.timesNeeded++
	}
}

// story lists the runs so far.
func (n *night) story() string {
	return strings.Join(read[string](n, `SELECT k.key || ' ' || r.agent_name || ' ' || r.step || ' ' || r.status || ' ' || coalesce(r.reason, '') || ' ' || r.detail
		FROM runs r JOIN tasks k ON k.id = r.task_id ORDER BY r.seq`), "\n")
}
