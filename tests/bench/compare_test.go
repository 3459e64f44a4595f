//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// server is an app that runs agents.
type server interface {
	// start returns when the app answers that it is healthy.
	start()
	// stop sends the app's own process a signal, and returns when that has exited.
	stop(syscall.Signal)
	processes() []proctree.ID
	hasEnded(runID string) bool
	transcript(runID string) string
}

// product is what the contests with Paperclip need of a server.
type product interface {
	server
	// found makes a company, which the methods below it then act on.
	found()
	// hire makes an agent that runs a shell script in a folder of its own, for one task at a time.
	hire(script string) (agentID, folder string)
	assign(agentID string) (taskID string)
	// finished reports whether every task is done and every run has ended.
	finished() bool
	liveRuns() []string
	// dismiss keeps an agent from starting another run.
	dismiss(agentID string)
	addTasks(count int)
	// listTasks returns the JSON of a page of tasks.
	listTasks(limit int) []byte
}

// goal is one row of the comparison. A factor of 0 asks for a figure of 0.
type goal struct {
	what   string
	factor float64
}

// contests run in this order on one app. Each returns a figure for each of its goals.
var contests = []struct {
	name  string
	take  func(testing.TB, product) []figure
	goals []goal
}{
	{"start", warmStart, []goal{{"warm start to healthy", 100}}},
	{"idle", idle, []goal{{"idle memory, PSS", unjudged}, {"idle memory, private", 25}, {"idle CPU, of one core", 50}}},
	{"assign", assignToStart, []goal{{"assigning a task to its process starting", 25}}},
	{"batch", batch, []goal{{"100 trivial tasks on 8 agents", 25}}},
	{"sleepers", sleepers, []goal{{"memory with 32 sleeping runs, PSS", unjudged}, {"memory with 32 sleeping runs, private", 5}}},
	{"kill", killToClose, []goal{{"an agent killed to its run closed", 3}}},
	{"list", listPage, []goal{{"a page of 50 out of 10,000 tasks", 25}}},
	{"crash", crash, []goal{{"a killed app's next start to true run states", 100}, {"lines of output lost in that, of 8", 0}}},
}

// unjudged is the factor of a figure that has no target. PSS is one: it counts
// pages of the binary, which the kernel drops when it needs room.
const unjudged = -1

// compete takes the chosen contests with one product, while no other runs.
func compete(b *testing.B, name string, open func(testing.TB) product) map[string][]figure {
	figures := map[string][]figure{}
	b.Run(name, func(b *testing.B) {
		p := open(b)
		p.start()
		for _, c := range contests {
			if isChosen(c.name) {
				p.found()
				took := timed(func() { figures[c.name] = c.take(b, p) })
				fmt.Fprintf(os.Stderr, "%s, %s: %v (took %.0f s)\n", name, c.name, figures[c.name], took.Seconds())
			}
		}
	})
	return figures
}

func compare(b *testing.B, r *report) {
	var names []string
	for _, c := range contests {
		names = append(names, c.name)
	}
	if !slices.ContainsFunc(names, isChosen) {
		return
	}
	ours, theirs := compete(b, "agentco", newAgentco), map[string][]figure{}
	if *peer != "" {
		theirs = compete(b, *peer, newPaperclip)
	}
	for _, c := range contests {
		if *peer != "" {
			r.beside("Paperclip", c.goals, ours[c.name], theirs[c.name])
			continue
		}
		for i, own := range ours[c.name] {
			r.note(c.goals[i].what, own)
		}
	}
}

// beside adds the rows of one contest. A peer that has failed it has no figures.
func (r *report) beside(peer string, goals []goal, ours, theirs []figure) {
	header := "measure | Agentco | " + peer + " | ratio | target"
	for i, own := range ours {
		switch g := goals[i]; {
		case theirs == nil:
			r.row(header, g.what, own.String(), "failed", "", "")
		case g.factor == 0:
			r.row(header, g.what, own.String(), theirs[i].String(), "", verdict("0", own.value == 0))
		case g.factor == unjudged:
			r.row(header, g.what, own.String(), theirs[i].String(), figure{value: theirs[i].value / own.value}.String(), "")
		default:
			ratio := figure{value: theirs[i].value / own.value, cutOff: theirs[i].cutOff}
			r.row(header, g.what, own.String(), theirs[i].String(), ratio.String(), verdict(number(g.factor), ratio.value >= g.factor))
		}
	}
}

func warmStart(_ testing.TB, p product) []figure { return []figure{restarts(3, p)} }

func restarts(count int, s server) figure {
	return median(count, func() time.Duration {
		s.stop(syscall.SIGTERM)
		return timed(s.start)
	})
}

func idle(_ testing.TB, p product) []figure {
	// Paperclip's scheduler goes round once in this time.
	const span = 30 * time.Second
	for range 8 {
		p.hire("true")
	}
	time.Sleep(2 * settling)
	before := processorTime(p.processes())
	time.Sleep(span)
	used := processorTime(p.processes()) - before
	return []figure{memory(p.processes()...), privateMemory(p.processes()...), {value: 100 * used.Seconds() / span.Seconds(), unit: "%"}}
}

// takeNumber waits until an agent has written a line with a number to a file, and removes that.
func takeNumber(t testing.TB, folder, name string) int {
	path := filepath.Join(folder, name)
	await(t, "an agent to write "+path, func() bool { return strings.HasSuffix(read(path), "\n") })
	value, err := strconv.Atoi(strings.TrimSpace(read(path)))
	require.NoError(t, err)
	require.NoError(t, os.Remove(path))
	return value
}

// clock is a script that says when it started.
const clock = "date +%s%N > started"

func timeToStart(t testing.TB, p product, agent, folder string) time.Duration {
	assigned := time.Now()
	p.assign(agent)
	// Looking sooner would take a core from what is measured.
	time.Sleep(50 * time.Millisecond)
	return time.Unix(0, int64(takeNumber(t, folder, "started"))).Sub(assigned)
}

func assignToStart(t testing.TB, p product) []figure {
	agent, folder := p.hire(clock)
	return []figure{median(15, func() time.Duration {
		defer await(t, "the task to be done", p.finished)
		return timeToStart(t, p, agent, folder)
	})}
}

func batch(t testing.TB, p product) []figure {
	var agents, folders [8]string
	for i := range agents {
		agents[i], folders[i] = p.hire("echo done | tee -a done")
	}
	const count = 100
	took := timed(func() {
		for n := range count {
			p.assign(agents[n%len(agents)])
		}
		// The files tell when it is worth asking.
		await(t, "every script to have run", func() bool {
			lines := 0
			for _, folder := range folders {
				lines += strings.Count(read(filepath.Join(folder, "done")), "\n")
			}
			return lines >= count
		})
		await(t, "the tasks to be done", p.finished)
	})
	return []figure{milliseconds(took)}
}

// sleep is a script that says which process to end for it to go on.
const sleep = "sleep 600 & echo $! > sleeping; wait"

func sleepers(t testing.TB, p product) []figure {
	var folders []string
	for range 32 {
		agent, folder := p.hire(sleep)
		p.assign(agent)
		folders = append(folders, folder)
	}
	var asleep []proctree.ID
	for _, folder := range folders {
		asleep = append(asleep, harness.Process(t, takeNumber(t, folder, "sleeping")))
	}
	time.Sleep(settling)
	sizes := []figure{memory(p.processes()...), privateMemory(p.processes()...)}
	// A few at a time, since Paperclip can stop answering when all end at once.
	left := len(asleep)
	for some := range slices.Chunk(asleep, 4) {
		for _, process := range some {
			process.Signal(os.Kill)
		}
		left -= len(some)
		await(t, "runs to end", func() bool { return len(p.liveRuns()) <= left })
	}
	return sizes
}

func killToClose(t testing.TB, p product) []figure {
	return []figure{median(7, func() time.Duration {
		p.found()
		// Only the first run sleeps, should the product try again.
		agent, folder := p.hire("[ -e tried ] || { touch tried; echo working; echo $$ > agent; exec sleep 600; }")
		p.assign(agent)
		process := harness.Process(t, takeNumber(t, folder, "agent"))
		time.Sleep(300 * time.Millisecond)
		live := p.liveRuns()
		require.Len(t, live, 1)
		defer p.dismiss(agent)
		return timed(func() {
			process.Signal(os.Kill)
			await(t, "the run to end", func() bool { return p.hasEnded(live[0]) })
		})
	})}
}

func listPage(t testing.TB, p product) []figure {
	p.addTasks(10_000)
	require.Equal(t, 50, strings.Count(string(p.listTasks(50)), `"title":`))
	return []figure{median(51, func() time.Duration { return timed(func() { p.listTasks(50) }) })}
}

func crash(t testing.TB, p product) []figure {
	var asleep []proctree.ID
	for range 4 {
		agent, folder := p.hire("echo first-line; [ -e tried ] || { touch tried; " + sleep + "; }; echo last-line")
		p.assign(agent)
		asleep = append(asleep, harness.Process(t, takeNumber(t, folder, "sleeping")))
	}
	time.Sleep(time.Second)
	runs := p.liveRuns()
	require.Len(t, runs, len(asleep))
	return killUnder(p, runs, asleep, time.Minute)
}

// killUnder kills an app under four runs, each of which waits for a process that is asleep. Two end while
// it is down, and two once it is back. It returns the time until all have ended, and the lines that were lost.
func killUnder(p server, runs []string, asleep []proctree.ID, patience time.Duration) []figure {
	p.stop(syscall.SIGKILL)
	asleep[0].Signal(os.Kill)
	asleep[1].Signal(os.Kill)
	time.Sleep(time.Second)

	var ended bool
	starting := timed(p.start)
	time.Sleep(settling)
	took := milliseconds(starting + timed(func() {
		asleep[2].Signal(os.Kill)
		asleep[3].Signal(os.Kill)
		ended = within(patience, func() bool { return !slices.ContainsFunc(runs, func(id string) bool { return !p.hasEnded(id) }) })
	}))
	took.cutOff = !ended
	var lost figure
	for _, id := range runs {
		for _, line := range []string{"first-line", "last-line"} {
			if !strings.Contains(p.transcript(id), line) {
				lost.value++
			}
		}
	}
	return []figure{took, lost}
}
