//go:build linux

// Package chaos_test drives a busy company through faults, and checks after each that no promise is broken.
//
// The checks take their evidence from outside the product (evidence_test.go). Each agent takes a kernel flock on its
// folder, and a shared one on those above, so a second writer shows. It numbers its lines, and notes them in a ledger.
// It leaves a grandchild that has no parent, process group or environment, and that ignores SIGTERM. Every descendant
// inherits a flock on the ledger, so a process that is left over shows too.
//
// To see that the checks can fail, break a copy of the source and give its binary as AGENTCO_TEST_BINARY. The default
// 50 faults catch each of these: recovery that kills nothing, an interrupted run that keeps its leases, a lease that
// does not cover the folders below it, a journal whose end is not stored, a start that deletes SQLite's write-ahead
// log, a missing handoff, and an end that is announced twice.
package chaos_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

var (
	faultCount = flag.Int("faults", 50, "how many faults to cause")
	seedFlag   = flag.Uint64("seed", 1, "the seed of their sequence; 0 picks one")
)

func TestMain(m *testing.M) { harness.Main(m) }

// fault is a kind of fault. cause fails the test unless the fault fired, and returns once the app has dealt with it.
type fault struct {
	name string
	// weight is how many cards of a deck are this fault.
	weight int
	cause  func(*company)
}

// The weights add up to the default number of faults, so that a default run has every kind.
var faults = []fault{
	{"kill an agent", 4, killAgent},
	{"kill a worker", 5, killWorker},
	{"kill a worker as it starts", 2, killStartingWorker},
	{"kill every worker", 1, killEveryWorker},
	{"terminate a worker", 1, terminateWorker},
	{"freeze an agent for a moment", 1, stallAgent},
	{"freeze a worker for a moment", 2, stallWorker},
	{"freeze a worker past its lease", 1, freezeWorker},
	{"freeze an agent and stop it", 1, stopFrozenAgent},
	{"kill the app", 5, killApp},
	{"kill the app, and runs in its absence", 2, killAppThenRuns},
	{"kill the app, and again as it recovers", 2, killAppTwice},
	{"kill the app and every worker", 1, killEverything},
	{"kill the app during a stop", 1, killAppDuringStop},
	{"kill the app during a merge", 3, killAppDuringMerge},
	{"terminate the app", 1, terminateApp},
	{"freeze the app", 2, freezeApp},
	{"hold the database", 2, holdDatabase},
	{"hold the database until writes fail", 1, causeOutage},
	{"stop", 3, stop},
	{"stop a merge", 2, stopMerge},
	{"interrupt with a new request", 1, interrupt},
	{"resume from four clients at once", 3, resumeAtOnce},
	{"merge", 2, merge},
	{"leave tasks with nobody to do them", 1, strand},
}

// plan deals count faults from one shuffled deck after another.
func plan(seed uint64, count int) (dealt []fault) {
	dice := rand.New(rand.NewPCG(seed, 0))
	for len(dealt) < count {
		var deck []fault
		for _, f := range faults {
			deck = append(deck, slices.Repeat([]fault{f}, f.weight)...)
		}
		dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		dealt = append(dealt, deck...)
	}
	return dealt[:count]
}

func tally(dealt []fault) map[string]int {
	counts := map[string]int{}
	for _, f := range dealt {
		counts[f.name]++
	}
	return counts
}

func TestSeedDecidesTheFaultsAndFiftyHaveEveryKind(t *testing.T) {
	names := func(dealt []fault) (list []string) {
		for _, f := range dealt {
			list = append(list, f.name)
		}
		return list
	}
	require.Equal(t, names(plan(7, 2000)[:130]), names(plan(7, 130)), "a replay up to a fault has the same ones before it")
	require.NotEqual(t, names(plan(7, 50)), names(plan(8, 50)))
	require.Len(t, tally(plan(7, 50)), len(faults))
}

func TestChaos(t *testing.T) {
	seed := *seedFlag
	if seed == 0 {
		seed = 1 + rand.Uint64N(1_000_000_000)
	}
	t.Logf("%d faults from seed %d", *faultCount, seed)
	root, err := os.MkdirTemp("", "agentco-chaos-")
	require.NoError(t, err)
	root, err = filepath.EvalSymlinks(root)
	require.NoError(t, err)
	number, doing := 0, "the start"
	t.Cleanup(func() {
		if !t.Failed() {
			require.NoError(t, os.RemoveAll(root))
			return
		}
		t.Logf("\nSeed %d failed at fault %d (%s).\nReplay: make chaos SEED=%[1]d FAULTS=%[2]d\nThe data folder, the app's log and the agents' ledgers are kept in %[4]s", seed, number, doing, root)
	})

	c, dealt, began := found(t, root), plan(seed, *faultCount), time.Now()
	for _, f := range dealt {
		number, doing = number+1, f.name
		// Each fault has dice of its own, since how often one throws them depends on timing.
		c.dice = rand.New(rand.NewPCG(seed, uint64(number)))
		c.stir()
		f.cause(c)
		c.check()
		if number%100 == 0 {
			t.Logf("%d faults in %s", number, time.Since(began).Round(time.Second))
		}
	}
	doing = "the last check, after " + doing
	c.windDown()
	c.checkAtRest()
	t.Logf("\n%d faults from seed %d in %s, and no promise broken.\n%s\nWhat the company did meanwhile:\n%s",
		number, seed, time.Since(began).Round(time.Second), table(tally(dealt)), table(c.totals()))
}

func table(counts map[string]int) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "%8d  %s\n", counts[name], name)
	}
	return text.String()
}
