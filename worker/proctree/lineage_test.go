package proctree

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const launchd = 1

// born returns a line of a table as macOS has it.
func born(serial, parentSerial uint64, pid, session int) entry {
	return entry{ID: ID{PID: pid}, session: session, serial: serial, parentSerial: parentSerial}
}

var (
	theWorker = born(1000, 900, 500, 500)
	theAgent  = born(1001, 1000, 501, 501)
	// theTool is a shell in a session of its own, as CLIs start them.
	theTool = born(1010, 1001, 510, 510)
)

func isTheWorker(id ID) bool { return id == theWorker.ID }

func TestOrphansAreTracedToTheRunAndStrangersAreNot(t *testing.T) {
	const late = 1010 + birthsBeforeReuse
	for name, test := range map[string]struct {
		process entry
		own     bool
	}{
		"it left the session of a parent that has gone":      {born(1011, 1010, 511, 511), true},
		"its parent was never seen, and its leader has gone": {born(1012, 1011, 512, 510), true},
		"it began another program after its parent had gone": {born(1011, launchd, 511, 510), true},
		"it was born long after its leader, which lives":     {born(late, late-1, 700, 501), true},
		"it is a stranger":                                       {born(1011, 800, 511, 400), false},
		"it is another child of the app":                         {born(1011, 900, 511, 511), false},
		"it has the pid of one that has gone":                    {born(late, 800, 510, 510), false},
		"its leader had the pid of one that has gone":            {born(late+1, late, 511, 510), false},
		"it is older than the one whose pid its session has":     {born(700, 600, 300, 510), false},
		"the kernel told neither its numbers nor its session":    {born(0, 0, 511, 0), false},
		"it left its session, and its parent was never seen too": {born(1012, 1011, 512, 512), false},
	} {
		l := newLineage()
		// The kernel lists the newest first.
		l.grow([]entry{theTool, theAgent, theWorker}, isTheWorker)
		child := born(2*late, test.process.serial, 900, 900)
		l.grow([]entry{child, test.process, theAgent, theWorker}, isTheWorker)
		assert.Equal(t, test.own, l.has(test.process), name)
		assert.Equal(t, test.own, l.has(child), "the child of this one: "+name)
	}
}

func TestALineageOutlastsItsWorkerButNotTheBoot(t *testing.T) {
	var record bytes.Buffer
	l := newLineage()
	l.recordTo(&record, "boot")
	l.grow([]entry{theTool, theAgent, theWorker}, isTheWorker)
	ofAgent, ofTool := born(1005, launchd, 505, 501), born(1011, launchd, 511, 510)
	found := func(record, boot string) []bool {
		recalled := newLineage()
		recalled.recall(strings.NewReader(record), boot)
		recalled.grow([]entry{ofTool, ofAgent}, isTheWorker)
		return []bool{recalled.has(ofAgent), recalled.has(ofTool)}
	}
	require.Equal(t, []bool{true, true}, found(record.String(), "boot"))
	require.Equal(t, []bool{false, false}, found(record.String(), "the next boot"))
	require.Equal(t, []bool{true, false}, found(strings.TrimSuffix(record.String(), "0}\n"), "boot"), "a line that was cut short")
}

func TestTheMarkerCountsInTheEnvironmentAndNotInTheArguments(t *testing.T) {
	const twoArguments, path = "\x02\x00\x00\x00", "/opt/bin/node\x00\x00\x00"
	for procargs, want := range map[string]bool{
		twoArguments + path + "node\x00a.js\x00RUN=1\x00HOME=/\x00":    true,
		twoArguments + path + "node\x00\x00RUN=1\x00":                  true,
		twoArguments + path + "title\x00\x00\x00\x00\x00\x00RUN=1\x00": true,
		twoArguments + path + "grep\x00RUN=1\x00HOME=/\x00":            false,
		twoArguments + path + "node\x00a.js\x00RUN=12\x00MY_RUN=1\x00": false,
		twoArguments + path: false,
		"":                  false,
	} {
		assert.Equal(t, want, procargsHave([]byte(procargs), "RUN=1"), "%q", procargs)
	}
}
