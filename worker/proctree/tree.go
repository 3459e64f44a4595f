// Package proctree finds and ends the processes of one run, and no others.
//
// A process belongs to a run if it carries the run's marker, if it is recorded with its start time, or
// if it descends from one that belongs. A name or a bare pid never counts.
//
// A worker calls Contain before it starts anything, so that its descendants can be found. The worker
// or the app then makes a Tree, which applies those rules to the process table, and calls End. Each
// system's file says how to list its processes and how to recognise the marker. On macOS the worker
// also calls Follow, and orphans are traced through a lineage (lineage.go).
package proctree

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// MarkerVariable holds the run's id in the environment of its processes.
const MarkerVariable = "AGENTCO_RUN_ID"

// ID names one process for all time, which a pid alone does not.
type ID struct {
	PID int `json:"pid"`
	// Start is when it started, on a clock of the platform's own.
	Start uint64 `json:"start"`
	// Boot names the boot, where Start counts from it.
	Boot string `json:"boot,omitempty"`
}

// Alive reports whether that very process still runs.
func (id ID) Alive() bool {
	now, ok := Identify(id.PID)
	return ok && now == id
}

// Signal signals the process if it is still alive.
func (id ID) Signal(sig os.Signal) {
	// The handle is taken before the check. On Linux and Windows it pins the
	// process, so that the pid cannot change hands before the signal.
	process, err := os.FindProcess(id.PID)
	if err != nil {
		return
	}
	defer func() { _ = process.Release() }()
	if id.Alive() {
		_ = process.Signal(sig)
	}
}

// entry is a line of the process table.
type entry struct {
	ID
	parent, group int
	// session, serial and parentSerial are known only on macOS. A serial number is not used twice in a boot.
	session              int
	serial, parentSerial uint64
	// exited is set for a zombie, which still tells where its children are.
	exited bool
}

// snapshot is the process table, divided into a run's processes and the rest.
type snapshot struct{ own, others []entry }

// members returns the run's live processes, but for the caller.
func (c snapshot) members() (ids []ID) {
	for _, process := range c.own {
		if !process.exited && process.PID != os.Getpid() {
			ids = append(ids, process.ID)
		}
	}
	return ids
}

// Tree is the processes of one run.
type Tree struct {
	runID string
	// leaders are the processes that were started for the run. Each leads a process group, which may
	// outlive it.
	leaders []ID
	// known has every process that a scan has found to be the run's.
	known   map[ID]bool
	lineage *lineage
	// spared is not asked to end.
	spared ID
}

// New returns the tree of a run, with the processes that were started for it, oldest first.
func New(runID string, leaders ...ID) *Tree {
	tree := &Tree{runID: runID, leaders: leaders, known: map[ID]bool{}, lineage: newLineage()}
	for _, id := range leaders {
		tree.known[id] = true
	}
	return tree
}

// Spare has End leave a process alone until the grace is over. It is for one that ends
// by itself after the others, and that would take them with it if it ended first.
func (t *Tree) Spare(id ID) { t.spared = id }

// Members returns the run's live processes, but for the caller.
func (t *Tree) Members() ([]ID, error) {
	c, err := t.scan()
	return c.members(), err
}

func (t *Tree) scan() (c snapshot, err error) {
	table, err := list()
	if err != nil {
		return c, fmt.Errorf("cannot list processes: %w", err)
	}
	t.lineage.grow(table, func(id ID) bool { return t.known[id] })
	marked := marker(t.runID)
	children := map[int][]entry{}
	for _, process := range table {
		if t.known[process.ID] || t.lineage.has(process) || !t.predates(process.ID) && marked(process.PID) {
			c.own = append(c.own, process)
		} else {
			children[process.parent] = append(children[process.parent], process)
		}
	}
	for i := 0; i < len(c.own); i++ {
		process := c.own[i]
		t.known[process.ID] = true
		for _, child := range children[process.PID] {
			// A process that is older than its "parent" is the child of an earlier process with the same pid.
			if child.Start >= process.Start {
				c.own = append(c.own, child)
			}
		}
		delete(children, process.PID)
	}
	c.others = slices.DeleteFunc(table, func(process entry) bool { return t.known[process.ID] })
	return c, nil
}

// predates reports whether a process is older than the first leader, and so cannot have inherited the
// marker. A scan then need not read its environment, which holds for nearly every process. Only start
// times that count from the boot are compared, since a wall clock may be set back.
func (t *Tree) predates(id ID) bool {
	return len(t.leaders) > 0 && id.Boot != "" && id.Boot == t.leaders[0].Boot && id.Start < t.leaders[0].Start
}

func (t *Tree) isLedByCaller() bool {
	return len(t.leaders) > 0 && t.leaders[0].PID == os.Getpid() && t.leaders[0].Alive()
}

// End asks every member to end, kills those that are left after grace, and
// returns once all are gone. It fails if ctx ends first.
func (t *Tree) End(ctx context.Context, grace time.Duration) error {
	killAt := time.Now().Add(grace)
	asked := false
	// Once there have been members, one empty scan proves nothing: a process
	// can fork and exit while the table is being read.
	emptyScansNeeded := 1
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		seen := len(t.known)
		c, err := t.scan()
		if err != nil {
			return err
		}
		members, overdue := c.members(), !time.Now().Before(killAt)
		if overdue || len(members) == 0 {
			c.killGroups(t.leaders)
		}
		// A process that this scan saw for the first time may have left a child, even if it is a zombie.
		if len(members) == 0 && len(t.known) == seen {
			emptyScansNeeded--
			if emptyScansNeeded == 0 {
				return nil
			}
			continue
		}
		emptyScansNeeded = 2
		// Only the first scan's members are asked: later ones may be the
		// commands with which they clean up.
		for _, id := range members {
			switch {
			case overdue:
				id.Signal(os.Kill)
			case !asked && id != t.spared:
				askToEnd(id)
			}
		}
		asked = true
		select {
		case <-time.After(pause):
			// A worker without children knows that all are gone, and saves a scan. That matters when hundreds of
			// runs stop at once.
			if t.isLedByCaller() && Childless() && !slices.ContainsFunc(members, ID.Alive) {
				return nil
			}
		case <-ctx.Done():
			if len(members) == 0 {
				return fmt.Errorf("run %s keeps starting processes: %w", t.runID, ctx.Err())
			}
			return fmt.Errorf("process %d of run %s cannot be ended: %w", members[0].PID, t.runID, ctx.Err())
		}
	}
}

// pollUntilGone waits for a process where the platform has nothing to wait on.
func pollUntilGone(ctx context.Context, id ID) {
	for id.Alive() {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return
		}
	}
}
