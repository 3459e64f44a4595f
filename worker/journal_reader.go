package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/agentco/agentco/connectors"
)

// maxBatchBytes bounds the memory that one read takes.
const maxBatchBytes = 2 << 20

// Batch is some consecutive whole records of a journal.
type Batch struct {
	Records []Record
	// End is the offset after the last of Records.
	End int64
	// Outcome is set if the journal's outcome comes next. It is never counted
	// into End, so it is found again until the run's end is stored.
	Outcome *Outcome
	// More is set if the read stopped at its limit.
	More bool
}

// readJournal returns up to limit records from an offset. A last line without
// its newline is still being written, or was torn by a crash, and is left out.
func readJournal(path string, offset int64, limit int) (Batch, error) {
	batch := Batch{End: offset}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return batch, nil
	}
	if err != nil {
		return batch, err
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(io.NewSectionReader(file, offset, 1<<62))
	for len(batch.Records) < limit && batch.End-offset < maxBatchBytes {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return batch, nil
		}
		if err != nil {
			return batch, err
		}
		record := decode(line, batch.End)
		if record.Outcome != nil {
			batch.Outcome = record.Outcome
			return batch, nil
		}
		batch.Records = append(batch.Records, record)
		batch.End += int64(len(line))
	}
	batch.More = true
	return batch, nil
}

// decode reads one line. A damaged line becomes an error event, so that the rest of the journal can
// still be read.
func decode(line []byte, offset int64) (record Record) {
	if err := json.Unmarshal(connectors.ValidUTF8(line), &record); err != nil {
		text := fmt.Sprintf("The journal's line at byte %d is damaged and was skipped: %v.", offset, err)
		return Record{Event: &connectors.Event{Type: connectors.EventError, Text: text}}
	}
	return record
}
