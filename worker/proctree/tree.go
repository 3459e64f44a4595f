// Package proctree finds and ends the processes of one run, and no others.
//
// A process belongs to a run if it carries the run's marker, if it is recorded
// with its start time, or if it descends from one that belongs. A name or a
// bare pid never counts.
package proctree

import (
	"context"
	"fmt"
	"os"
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
	parent int
}

// Tree is the processes of one run.
type Tree struct {
	runID string
	known map[ID]bool
}

// New returns the tree of a run, with the processes that are known to be in it.
func New(runID string, known ...ID) *Tree {
	tree := &Tree{runID: runID, known: map[ID]bool{}}
	for _, id := range known {
		tree.known[id] = true
	}
	return tree
}

// Members returns the run's live processes, but for the caller.
func (t *Tree) Members() ([]ID, error) {
	table, err := list()
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	marked := marker(t.runID)
	children := map[int][]ID{}
	var found []ID
	for _, process := range table {
		if t.known[process.ID] || marked(process.PID) {
			found = append(found, process.ID)
		} else {
			children[process.parent] = append(children[process.parent], process.ID)
		}
	}
	var members []ID
	for ; len(found) > 0; found = found[1:] {
		id := found[0]
		t.known[id] = true
		for _, child := range children[id.PID] {
			// An older "child" had an earlier holder of this pid for its parent.
			if child.Start >= id.Start {
				found = append(found, child)
			}
		}
		delete(children, id.PID)
		if id.PID != os.Getpid() {
			members = append(members, id)
		}
	}
	return members, nil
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
		members, err := t.Members()
		if err != nil {
			return err
		}
		if len(members) == 0 {
			if emptyScansNeeded--; emptyScansNeeded == 0 {
				return nil
			}
			continue
		}
		emptyScansNeeded = 2
		// Only the first scan's members are asked: later ones may be the
		// commands with which they clean up.
		for _, id := range members {
			switch {
			case !time.Now().Before(killAt):
				id.Signal(os.Kill)
			case !asked:
				askToEnd(id)
			}
		}
		asked = true
		select {
		case <-time.After(pause):
		case <-ctx.Done():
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
