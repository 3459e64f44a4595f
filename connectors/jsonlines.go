package connectors

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Decode reads a line from ReadLines as a JSON object, and reports whether it
// could. It emits an EventError for a line that is cut or malformed. A field of
// an unexpected type is left empty, since CLIs reuse names across events.
//
// A line is quoted whole or not at all: a cut could halve a secret, which
// nothing would then recognise.
func Decode(cli string, line []byte, cut bool, into any, emit func(Event)) bool {
	if cut {
		emit(Event{Type: EventError, Text: fmt.Sprintf("%s printed a line longer than %d MB. It was skipped.", cli, MaxLine>>20)})
		return false
	}
	if len(bytes.TrimSpace(line)) == 0 {
		return false
	}
	line = ValidUTF8(line)
	err := json.Unmarshal(line, into)
	if err == nil {
		return true
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return true
	}
	emit(Event{Type: EventError, Text: fmt.Sprintf("%s printed a line that is not a JSON object (%v). It was skipped: %s", cli, err, line)})
	return false
}

// ValidUTF8 replaces the bytes of a line that are not UTF-8. Decoding does that for
// strings, and would let them through in raw JSON, such as a tool's input.
func ValidUTF8(line []byte) []byte {
	if utf8.Valid(line) {
		return line
	}
	return bytes.ToValidUTF8(line, []byte("\uFFFD"))
}
