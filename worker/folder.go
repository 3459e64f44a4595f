package worker

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// folder is one attempt's folder, through which the app and the worker talk.
type folder string

// The files of a folder.
const (
	// lockFile is flocked by the worker for as long as it lives.
	lockFile    = "lock"
	journalFile = "journal"
	// logFile is the worker's own standard error.
	logFile = "log"
	// stopFile asks the worker to stop its agent.
	stopFile = "stop"
	// tombstoneFile tells a worker that starts late that it was given up.
	tombstoneFile = "tombstone"
	// foreignFile says that the run came with a database from another data folder.
	foreignFile = "foreign"
	// permitsFile holds what the person has decided and written, as JSON.
	permitsFile = "permits"
	// outcomeFile is blank, unless the journal had no room for the outcome.
	outcomeFile = "outcome"
	// lineageFile lists the run's processes, on macOS, for the app to end if the worker dies.
	lineageFile = "lineage"
	// scratchDir is for the files that a connector writes for its CLI.
	scratchDir = "scratch"
	// inputsDir holds the run's skills and attachments.
	inputsDir = "given"
	// sandboxDir is there if the run has a sandbox, and holds its private folders.
	sandboxDir = "sandbox"
	// refusalsFile tells the agent which connections its sandbox has refused.
	refusalsFile = "refusals"

	// The remaining files hold one number each. These two are the heartbeats.
	workerBeatFile = "worker-beat"
	appBeatFile    = "app-beat"
	// ingestedFile holds the offset up to which the app has stored the journal.
	ingestedFile = "ingested"
	// pollFile counts how often the worker has asked for current permits.
	pollFile = "poll"
	// portFile holds the port that the app has given the run.
	portFile = "port"
)

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) create() error { return os.MkdirAll(string(f), 0o700) }

func (f folder) has(name string) bool {
	_, err := os.Stat(f.path(name))
	return err == nil
}

func (f folder) touch(name string) error { return os.WriteFile(f.path(name), nil, 0o600) }

// set overwrites a number in place, which works even on a full disk. If it fails, the other side sees
// a number that does not change.
func (f folder) set(name string, value int64) {
	_ = f.overwrite(name, binary.LittleEndian.AppendUint64(nil, uint64(value)))
}

func (f folder) overwrite(name string, content []byte) error {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// outcomeSpace is the size of outcomeFile. A message is cut to an eighth of it, so that it fits even
// if JSON escapes every byte.
const outcomeSpace = 4 << 10

// reserveSpace creates the files that must still take writes when the disk is full.
func (f folder) reserveSpace() error {
	f.beat(workerBeatFile)
	f.set(ingestedFile, 0)
	return f.overwrite(outcomeFile, bytes.Repeat([]byte{' '}, outcomeSpace))
}

// writeFallbackOutcome keeps an outcome that the journal has no room for.
func (f folder) writeFallbackOutcome(outcome Outcome) {
	outcome.Message = outcome.Message[:min(len(outcome.Message), outcomeSpace/8)]
	text, err := json.Marshal(outcome)
	if err != nil {
		return
	}
	_ = f.overwrite(outcomeFile, text)
}

// fallbackOutcome returns the outcome of a worker that could not write the end of its journal, or nil.
func (f folder) fallbackOutcome() (outcome *Outcome) {
	text, _ := os.ReadFile(f.path(outcomeFile))
	_ = json.Unmarshal(text, &outcome)
	return outcome
}

func (f folder) firstLogLine() string {
	text, _ := os.ReadFile(f.path(logFile))
	line, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return line
}

// get returns a number, or 0 if none was set.
func (f folder) get(name string) (value int64) {
	text, _ := os.ReadFile(f.path(name))
	_, _ = binary.Decode(text, binary.LittleEndian, &value)
	return value
}

// beat changes a heartbeat. Only the change counts, not the time in it.
func (f folder) beat(name string) { f.set(name, time.Now().UnixNano()) }

// sync makes the folder and its files' names outlast a power cut, on the
// systems that can sync a folder.
func (f folder) sync() {
	for _, path := range []string{string(f), filepath.Dir(string(f))} {
		dir, err := os.Open(path)
		if err != nil {
			continue
		}
		_ = errors.Join(dir.Sync(), dir.Close())
	}
}
