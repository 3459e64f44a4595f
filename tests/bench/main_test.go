//go:build linux

// Package bench_test measures the built binary from outside, alone and beside a
// peer. "make bench" runs it, and docs/performance.md has the method and the figures.
package bench_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

var (
	chosen  = flag.String("measures", "", "the measures to take, separated by commas; all if empty")
	peer    = flag.String("peer", "", "a product to compare with: paperclip or kandev")
	peerDir = flag.String("peer-dir", "", "the folder in which npm installed the peer")
	node    = flag.String("node", "node", "the Node 24 that runs the peer")
	tables  = flag.String("tables", "", "the file to write the tables to; standard output if empty")
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// solos are the measures of Agentco alone.
var solos = []struct {
	name string
	take func(*testing.B, *report)
}{
	{"repository", inRepository},
	{"checkpoint", checkpoint},
	{"merges", mergeQueue},
	{"setups", setUps},
	{"warm", startFromWarmFolder},
	{"worker", workerMemory},
	{"sandbox", sandboxCost},
	{"cli", besidePlainCLI},
	{"ingest", ingest},
	{"crowd", crowd},
	{"window", window},
	{"scale", scale},
	{"large", largeTasks},
	{"backlog", backlog},
	{"runs", manyRuns},
	{"page", page},
}

func choices() []string { return strings.Fields(strings.ReplaceAll(*chosen, ",", " ")) }

func isChosen(name string) bool { return len(choices()) == 0 || slices.Contains(choices(), name) }

// Each measure repeats its own work, so this wants -benchtime 1x. One that fails costs only its own rows.
func BenchmarkMeasures(b *testing.B) {
	var names []string
	for _, c := range contests {
		names = append(names, c.name)
	}
	for _, s := range solos {
		names = append(names, s.name)
	}
	for _, name := range choices() {
		require.Contains(b, names, name, "there is no such measure")
	}
	require.Contains(b, []string{"", "paperclip", "kandev"}, *peer, "there is no such peer")

	var r report
	if *peer == "kandev" {
		compareWithKandev(b, &r)
	} else {
		compare(b, &r)
		for _, s := range solos {
			if isChosen(s.name) {
				b.Run(s.name, func(b *testing.B) { s.take(b, &r) })
			}
		}
	}
	if *tables == "" {
		_, _ = os.Stdout.WriteString(r.String())
		return
	}
	require.NoError(b, os.WriteFile(*tables, []byte(r.String()), 0o600))
}
