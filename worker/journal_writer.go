package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/disk"
)

const (
	// maxBacklog is how many bytes a worker may write beyond what the app has stored. So a flood of output
	// leaves little to store when its run is stopped.
	maxBacklog = 128 << 10
	// A worker that has reached maxBacklog stops waiting for the app after appTimeout without a
	// heartbeat, or after storeTimeout without progress. The second is long, because more output would
	// only slow a slow app further.
	appTimeout   = 1500 * time.Millisecond
	storeTimeout = 10 * time.Second
	// MaxHeld is how much output a worker keeps in memory while it cannot write, before it stops its agent.
	MaxHeld = 4 << 20
	// writeTimeout is how long a worker retries its last write, if the cause of the failure is not a full
	// disk.
	writeTimeout = 10 * time.Second

	// Output is a flood once floodRecords events have each come within floodGap of the one before. Its events are
	// written floodBytes at a time, and none waits longer than floodGap. The agent's pipe holds more than that.
	floodRecords = 100
	floodGap     = 2 * time.Millisecond
	floodBytes   = 32 << 10
)

// journal is the worker's end of the journal file. It writes each record at once, except in a flood. Records that
// the disk refuses are held in memory, and written in order once there is room.
type journal struct {
	folder folder
	// overflowed gets the disk's error when more than MaxHeld is held.
	overflowed chan error
	// runAhead, once set, turns off the waiting for the app.
	runAhead atomic.Bool
	// appended counts the bytes of all records, written or not.
	appended atomic.Int64

	mu   sync.Mutex
	file *os.File
	held []byte
	// dropped counts the records that were thrown away because twice MaxHeld was held already.
	dropped int
	size    int64
	// pauseAt is the size at which to check the app's progress again. stalledAt is the app's offset when
	// the worker last stopped waiting for it. The worker does not wait again until that has moved.
	pauseAt, stalledAt int64
	// streak counts the events that came in quick succession, the last of them at lastEvent.
	streak    int
	lastEvent time.Time
	// lateWrite, while set, is going to write what a flood has left held.
	lateWrite *time.Timer
}

// openJournal opens the journal that the app made. It does not create one: the
// app removes it first when it clears a folder away.
func openJournal(f folder) (*journal, error) {
	file, err := os.OpenFile(f.path(journalFile), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	return &journal{folder: f, overflowed: make(chan error, 1), file: file, pauseAt: maxBacklog, stalledAt: -1}, nil
}

// append writes a record. Once it is written, the kernel keeps it if the worker is killed; with
// durable set, it outlasts a power cut too.
func (j *journal) append(record Record, durable bool) error {
	now := time.Now()
	record.At = now.UnixMilli()
	line, err := json.Marshal(record)
	if err != nil {
		return err
	}
	j.appended.Add(int64(len(line)) + 1)
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.held) > 2*MaxHeld && !durable {
		j.dropped++
	} else {
		j.held = append(append(j.held, line...), '\n')
	}
	if record.Event != nil && !durable && j.noteEvent(now) && len(j.held) < floodBytes && j.size < j.pauseAt {
		if j.lateWrite == nil {
			j.lateWrite = time.AfterFunc(floodGap, j.writeLate)
		}
		return nil
	}
	if err := j.flush(durable); err != nil {
		return err
	}
	if j.size >= j.pauseAt {
		j.waitForApp()
	}
	return nil
}

// noteEvent reports whether an event is part of a flood. The caller holds mu.
func (j *journal) noteEvent(at time.Time) bool {
	if at.Sub(j.lastEvent) >= floodGap {
		j.streak = 0
	}
	j.streak, j.lastEvent = j.streak+1, at
	return j.streak > floodRecords
}

// writeLate ends the wait of a flood's events. What the disk refuses stays held, for retry.
func (j *journal) writeLate() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lateWrite = nil
	_ = j.flush(false)
}

// flush writes what is held. The caller holds mu.
func (j *journal) flush(durable bool) error {
	n, err := j.file.Write(j.held)
	j.size += int64(n)
	if err != nil {
		j.held = j.held[n:]
		if len(j.held) > MaxHeld && len(j.overflowed) == 0 {
			j.overflowed <- errors.Unwrap(err)
		}
		return err
	}
	j.held = nil
	if durable {
		return j.file.Sync()
	}
	return nil
}

// retry writes what is held, unless a write is under way.
func (j *journal) retry() {
	if j.mu.TryLock() {
		defer j.mu.Unlock()
		if len(j.held) > 0 {
			_ = j.flush(false)
		}
	}
}

// finish writes the outcome. If the disk refuses it, the outcome goes into the space that was reserved
// for it. The worker then keeps trying to write what it holds, for as long as the app is running.
func (j *journal) finish(outcome Outcome, orphanGrace time.Duration) error {
	if j.dropped > 0 {
		notice := &connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf("%d events were left out, since they could not be written.", j.dropped)}
		_ = j.append(Record{Event: notice}, true)
	}
	err := j.append(Record{Outcome: &outcome}, true)
	if err == nil {
		return nil
	}
	j.folder.writeFallbackOutcome(outcome)
	const step = 100 * time.Millisecond
	var appSilence Silence
	for waited := step; err != nil; waited += step {
		if appSilence.Observe(j.folder.get(appBeatFile), step) >= orphanGrace {
			return err
		}
		if waited >= writeTimeout && !disk.IsFull(err) {
			return err
		}
		time.Sleep(step)
		j.mu.Lock()
		err = j.flush(true)
		j.mu.Unlock()
	}
	return nil
}

// waitForApp holds the output back until the app has nearly caught up, unless
// the app or its database is away.
func (j *journal) waitForApp() {
	var appSilence, storeSilence Silence
	// The pauses grow, since many workers that poll quickly would take the processor from the app.
	for step := 2 * time.Millisecond; ; step = min(2*step, 32*time.Millisecond) {
		ingested := j.folder.get(ingestedFile)
		if j.size-ingested < maxBacklog/2 {
			j.pauseAt = ingested + maxBacklog
			return
		}
		away := appSilence.Observe(j.folder.get(appBeatFile), step) >= appTimeout || storeSilence.Observe(ingested, step) >= storeTimeout
		if away || j.runAhead.Load() || ingested == j.stalledAt {
			j.pauseAt, j.stalledAt = j.size+maxBacklog, ingested
			return
		}
		time.Sleep(step)
	}
}
