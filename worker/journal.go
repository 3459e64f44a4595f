package worker

import (
	"encoding/json"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// backlog is how far a worker writes ahead of an app that is ingesting, so
	// that a flood of output leaves little to store when its run is stopped.
	backlog = 128 << 10
	// appPatience is how long a worker waits for that app's heartbeat, and
	// storePatience for its progress. An app that is merely slow must not be
	// given up on, since the flood that follows would slow it further.
	appPatience   = 1500 * time.Millisecond
	storePatience = 10 * time.Second
)

// journal appends records, each with one write.
type journal struct {
	folder folder
	// failed is closed when a write has failed. Nothing is written after that.
	failed chan struct{}
	// hurry, once set, lets the journal run ahead of the app.
	hurry atomic.Bool

	mu   sync.Mutex
	file *os.File
	err  error
	size int64
	// pauseAt is the size at which to look at the app's progress again, and
	// stalledAt the offset at which the app was last given up on.
	pauseAt, stalledAt int64
}

// openJournal opens the journal that the app made. It does not create one: the
// app removes it first when it clears a folder away.
func openJournal(f folder) (*journal, error) {
	file, err := os.OpenFile(f.path(journalFile), os.O_WRONLY|os.O_APPEND, 0)
	return &journal{folder: f, failed: make(chan struct{}), file: file, pauseAt: backlog, stalledAt: -1}, err
}

// append writes a record. The kernel keeps it if the worker is killed; with
// durable set, it outlasts a power cut too.
func (j *journal) append(record Record, durable bool) error {
	record.At = time.Now().UnixMilli()
	line, err := json.Marshal(record)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err != nil {
		return j.err
	}
	n, err := j.file.Write(append(line, '\n'))
	if err == nil && durable {
		err = j.file.Sync()
	}
	if err != nil {
		j.err = err
		close(j.failed)
		return err
	}
	if j.size += int64(n); j.size >= j.pauseAt {
		j.waitForApp()
	}
	return nil
}

// waitForApp holds the output back until the app has nearly caught up, unless
// the app or its database is away.
func (j *journal) waitForApp() {
	const step = 2 * time.Millisecond
	var appSilence, storeSilence Silence
	for {
		ingested := j.folder.get(ingestedFile)
		if j.size-ingested < backlog/2 {
			j.pauseAt = ingested + backlog
			return
		}
		away := appSilence.Observe(j.folder.get(appBeatFile), step) >= appPatience || storeSilence.Observe(ingested, step) >= storePatience
		if away || j.hurry.Load() || ingested == j.stalledAt {
			j.pauseAt, j.stalledAt = j.size+backlog, ingested
			return
		}
		time.Sleep(step)
	}
}
