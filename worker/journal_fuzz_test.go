package worker

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

// readOn reads a journal from the end of a stretch to as far as it goes, limit records at a time.
func readOn(t *testing.T, path string, read Batch, limit int) Batch {
	for {
		next, err := readJournal(path, read.End, limit)
		require.NoError(t, err)
		require.LessOrEqual(t, len(next.Records), limit)
		read.Records, read.End, read.Outcome = append(read.Records, next.Records...), next.End, next.Outcome
		if !next.More {
			return read
		}
	}
}

// FuzzJournalReader reads any bytes as a journal: at once, a few records at a time, and while its writer has only come to tear.
func FuzzJournalReader(f *testing.F) {
	const start = `{"at":1,"started":{"version":2,"worker":{"pid":7,"start":9}}}` + "\n" + `{"at":2,"agent":{"pid":8,"start":9}}` + "\n"
	for i, rest := range []string{
		`{"at":3,"event":{"type":"text","text":"é"}}` + "\n" + `{"at":4,"outcome":{"exitCode":0}}` + "\n",
		`{"at":3,"question":{"number":1,"tool":"shell","input":{"a":1}}}` + "\n" + `{"at":4,"settled":{"number":1}}` + "\n" + `{"at":5,"eve`,
		`{"at":3,"event":{"type":"tool_call","callId":"c","input":"` + "\xff" + `"}}` + "\n",
		"\x00\x00\x00\n\nnull\n" + `{"at":"3"}` + "\r\n" + `{"outcome":{"reason":"time_limit"}}` + "\n" + `{"at":6,"event":{}}` + "\n",
	} {
		f.Add([]byte(start+rest), uint8(i), uint16(len(start)+20*i))
	}
	path := filepath.Join(f.TempDir(), journalFile)
	f.Fuzz(func(t *testing.T, content []byte, batch uint8, tear uint16) {
		torn := content[:int(tear)%(len(content)+1)]
		require.NoError(t, os.WriteFile(path, torn, 0o600))
		early := readOn(t, path, Batch{}, int(batch)+1)
		if early.Outcome == nil {
			require.EqualValues(t, bytes.LastIndexByte(torn, '\n')+1, early.End, "a torn line costs only itself")
		}

		require.NoError(t, os.WriteFile(path, content, 0o600))
		whole := readOn(t, path, Batch{}, len(content)+1)
		require.Len(t, whole.Records, bytes.Count(content[:whole.End], []byte("\n")), "each line is one record")
		require.Equal(t, whole, readOn(t, path, early, int(batch)+1))
		for _, record := range whole.Records {
			if event := record.Event; event != nil {
				require.True(t, utf8.ValidString(event.Text) && utf8.Valid(event.Input), "%+v", event)
				require.True(t, len(event.Input) == 0 || json.Valid(event.Input))
				require.LessOrEqual(t, len(event.Text), 3*len(content)+256)
			}
		}
	})
}

// FuzzJournalRoundTrip requires that whatever an agent says is one record, which reads back bounded and as it was said.
func FuzzJournalRoundTrip(f *testing.F) {
	f.Add("two\nlines \u2028 <é>", []byte("{\n\"a\": [1]\n}"), uint16(0))
	f.Add("\xff\x00\x1b[31m", []byte("{\"torn\":\"\xc3"), uint16(0))
	f.Add("€€€€€", []byte(`"`+"\xff"+`"`), uint16(MaxText/10))
	dir := folder(f.TempDir())
	f.Fuzz(func(t *testing.T, text string, input []byte, repeats uint16) {
		text = string(bytes.Repeat([]byte(text), 1+min(int(repeats), 2*MaxText/(len(text)+1))))
		require.NoError(t, dir.touch(journalFile))
		journal, err := openJournal(dir)
		require.NoError(t, err)
		defer journal.file.Close()
		journal.runAhead.Store(true)
		require.NoError(t, journal.append(Record{Event: newCleaner(nil).event(connectors.Event{Type: connectors.EventToolCall, Text: text, Input: input})}, false))

		read := readOn(t, dir.path(journalFile), Batch{}, 2)
		require.Len(t, read.Records, 1)
		event := read.Records[0].Event
		require.Equal(t, connectors.EventToolCall, event.Type, event.Text)
		require.True(t, utf8.ValidString(event.Text) && utf8.Valid(event.Input))
		require.LessOrEqual(t, utf8.RuneCountInString(event.Text), MaxText+100)
		if utf8.ValidString(text) && len(text) <= MaxText {
			require.Equal(t, text, event.Text)
		}
	})
}
