package proctree

import (
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Follow notes the run's processes as they are started, for as long as the caller lives. It also writes
// them to a file, from which another process can Recall them. If it fails, End finds fewer orphans.
func (t *Tree) Follow(path string) {
	queue, err := unix.Kqueue()
	if err != nil {
		return
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		t.lineage.recordTo(file, bootID())
	}
	f := &follower{tree: t, queue: queue}
	f.look()
	go f.run()
}

// Note adds a child of the caller that has not been waited for. Follow alone may miss one that exits at once.
func (t *Tree) Note(pid int) {
	serial, _ := serialNumbers(pid)
	t.lineage.grow([]entry{{ID: ID{PID: pid}, serial: serial}}, func(ID) bool { return true })
}

// follower reads the process table whenever one of a run's processes has forked. The kernel does not
// say who the child is.
type follower struct {
	tree  *Tree
	queue int
	// watched has the serial numbers of the live processes whose forks the queue reports.
	watched map[uint64]bool
}

// The follower rests between looks, so that a build that forks all the time costs it about a tenth of a core.
const (
	restPerLook = 9
	longestRest = 100 * time.Millisecond
)

func (f *follower) run() {
	events := make([]unix.Kevent_t, 256)
	for {
		began := time.Now()
		foundNew := f.look()
		time.Sleep(min(restPerLook*time.Since(began), longestRest))
		// A new process may have forked before it was watched.
		if foundNew {
			continue
		}
		if _, err := unix.Kevent(f.queue, nil, events, nil); err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

// look grows the lineage and watches its processes. It reports whether any was not watched before.
func (f *follower) look() (foundNew bool) {
	table, err := list()
	if err != nil {
		return false
	}
	f.tree.lineage.grow(table, func(id ID) bool { return slices.Contains(f.tree.leaders, id) })
	watched := map[uint64]bool{}
	for _, process := range table {
		if process.exited || !f.tree.lineage.has(process) {
			continue
		}
		watched[process.serial] = true
		if f.watched[process.serial] {
			continue
		}
		foundNew = true
		// With NOTE_EXIT, the kernel drops the watch when the process ends. This fails for one that has.
		watch := unix.Kevent_t{Ident: uint64(process.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_CLEAR, Fflags: unix.NOTE_FORK | unix.NOTE_EXIT}
		_, _ = unix.Kevent(f.queue, []unix.Kevent_t{watch}, nil, nil)
	}
	f.watched = watched
	return foundNew
}

// Recall adds the processes that Follow wrote to a file, if there is one.
func (t *Tree) Recall(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	t.lineage.recall(file, bootID())
}
