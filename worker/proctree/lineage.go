package proctree

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"sync"
)

// A lineage stands in for a subreaper on macOS. There an orphan becomes a child of launchd, and the
// environment of the system's own programs, such as sh and sleep, cannot be read. But the kernel numbers
// processes in the order of their birth, and an orphan keeps its session and the number of its parent.
// So it can be traced to any of the run's processes that was seen, even one that has long gone.
//
// On other systems no process has such a number, and the lineage stays empty. This file has no system
// calls, so that its tests run on any system.
type lineage struct {
	mu sync.Mutex
	// seen has the serial number of every process that was found to be the run's.
	seen map[uint64]bool
	// byPID has the serial number of the last of them to have each pid.
	byPID map[int]uint64
	// record, if set, is told of each addition.
	record *json.Encoder
}

// ancestor is a line of a lineage's record.
type ancestor struct {
	PID    int    `json:"pid"`
	Serial uint64 `json:"serial"`
}

// birthsBeforeReuse is a number of births within which no pid is given out twice. macOS goes round
// 99,900 pids in order, and skips only those that are in use.
const birthsBeforeReuse = 40_000

func newLineage() *lineage { return &lineage{seen: map[uint64]bool{}, byPID: map[int]uint64{}} }

func (l *lineage) has(process entry) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.seen[process.serial]
}

// grow adds the processes of a table that are roots, and those that come from the lineage.
func (l *lineage) grow(table []entry, isRoot func(ID) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var numbered []entry
	for _, process := range table {
		if process.serial != 0 {
			numbered = append(numbered, process)
		}
	}
	// In the order of birth, parents and the leaders of sessions come first.
	slices.SortFunc(numbered, func(a, b entry) int { return cmp.Compare(a.serial, b.serial) })
	present := map[uint64]bool{}
	for _, process := range numbered {
		present[process.serial] = true
		if l.seen[process.serial] {
			continue
		}
		if isRoot(process.ID) || l.seen[process.parentSerial] || l.ownsSession(process, present) {
			l.add(ancestor{PID: process.PID, Serial: process.serial})
		}
	}
}

// ownsSession reports whether a process is in a session that one of the lineage began. A session is named
// by its leader's pid, so that pid must not have passed to a stranger since.
func (l *lineage) ownsSession(process entry, present map[uint64]bool) bool {
	leader, found := l.byPID[process.session]
	if !found || process.serial < leader {
		return false
	}
	return present[leader] || process.serial-leader < birthsBeforeReuse
}

func (l *lineage) add(a ancestor) {
	l.seen[a.Serial], l.byPID[a.PID] = true, max(a.Serial, l.byPID[a.PID])
	// After a line that was cut short, no other could be read.
	if l.record != nil && l.record.Encode(a) != nil {
		l.record = nil
	}
}

// recordTo has the additions from now on written down. boot names the boot, since each numbers anew.
func (l *lineage) recordTo(file io.Writer, boot string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record := json.NewEncoder(file)
	if record.Encode(boot) == nil {
		l.record = record
	}
}

// recall adds the whole lines of a record, if it was made in this boot.
func (l *lineage) recall(file io.Reader, boot string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record := json.NewDecoder(file)
	var recordedBoot string
	if record.Decode(&recordedBoot) != nil || boot == "" || recordedBoot != boot {
		return
	}
	for {
		var a ancestor
		if record.Decode(&a) != nil || a.PID <= 1 || a.Serial == 0 {
			return
		}
		l.add(a)
	}
}
