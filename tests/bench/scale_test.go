//go:build linux

package bench_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// screens are the requests that the page makes, below a company's path. One without a first slash spans all companies.
var screens = []struct {
	what  string
	paths []string
}{
	{"list", []string{"/tasks?order=newest&limit=50"}},
	{"list of the blocked tasks", []string{"/tasks?order=newest&limit=50&status=blocked"}},
	{"list with a filter that nothing meets", []string{"/tasks?order=newest&limit=50&priority=urgent"}},
	{"list with a word", []string{"/tasks?order=newest&limit=50&q=parser"}},
	{"board", []string{
		"/summary?days=1", "/tasks?order=newest&limit=50&status=backlog", "/tasks?order=newest&limit=50&status=todo", "/tasks?order=newest&limit=50&status=in_progress",
		"/tasks?order=newest&limit=50&status=in_review", "/tasks?order=newest&limit=50&status=blocked", "/tasks?order=newest&limit=50&status=done",
	}},
	{"home", []string{"status", "inbox?limit=1", "/features", "/summary?days=14", "/agents?limit=500", "/budgets?limit=500"}},
	{"search for a key", []string{"/search?q=ACME-4217"}},
	{"search for a word of one title in seven", []string{"/search?q=parser"}},
	{"search for a word of every description", []string{"/search?q=regression"}},
	{"search for a word that nothing has", []string{"/search?q=zeppelin"}},
}

// scale measures two companies in turn, so that a slow spell of the machine falls on both.
func scale(b *testing.B, r *report) {
	small, large := runningAgentco(b), runningAgentco(b)
	small.live(10_000)
	large.live(100_000)
	both := func(what string, count int, once func(*agentco) time.Duration) {
		var ofSmall, ofLarge []time.Duration
		for range count {
			ofSmall, ofLarge = append(ofSmall, once(small)), append(ofLarge, once(large))
		}
		few, many := middle(ofSmall), middle(ofLarge)
		ratio := many.value / few.value
		r.row("measure | 10,000 tasks | 100,000 tasks | ratio | target", what, few.String(), many.String(), number(ratio), verdict("2", ratio <= 2))
	}

	both("start to healthy", 9, func(a *agentco) time.Duration {
		time.Sleep(100 * time.Millisecond)
		a.stop(syscall.SIGTERM)
		return timed(a.start)
	})
	agents, folders := map[*agentco]string{}, map[*agentco]string{}
	for _, a := range []*agentco{small, large} {
		agents[a], folders[a] = a.hire(clock)
	}
	both("assigning a task to its process starting", 21, func(a *agentco) time.Duration { return timeToStart(b, a, agents[a], folders[a]) })
	require.Contains(b, string(large.get(large.company+"/search?q=ACME-4217")), "Fix fault 4217")
	require.Equal(b, 50, strings.Count(string(large.get(large.company+"/tasks?limit=50&q=parser")), "in the parser"))
	for _, screen := range screens {
		both(screen.what, 31, func(a *agentco) time.Duration {
			return timed(func() {
				for _, path := range screen.paths {
					if strings.HasPrefix(path, "/") {
						a.get(a.company + path)
					} else {
						a.get("/" + path)
					}
				}
			})
		})
	}
}
