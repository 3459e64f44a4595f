// Package jsonrpc reads the JSON-RPC messages that a CLI prints, one on each line.
//
// It is not a whole client. A connector has to handle answers, requests and
// notifications in the order in which they came, and go on after a line that
// cannot be read. The libraries for JSON-RPC do neither.
package jsonrpc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/agentco/agentco/connectors"
)

// CodeMethodNotFound answers a request that the receiver does not know.
const CodeMethodNotFound = -32601

// Message is a request (ID and Method), a notification (Method) or an answer (ID).
type Message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *Error
	// Fault stands for a line that could not be read, and keeps its place in the order.
	Fault *connectors.Event `json:"-"`
}

// Error is the answer to a request that failed.
type Error struct {
	Code    int
	Message string
	Data    json.RawMessage
}

// Error prefers the cause in Data, since the Message beside one is often just "Internal error".
func (e *Error) Error() string {
	var text string
	var fields struct{ Details, Message string }
	// Data is a text or an object, so one of these fails.
	_ = json.Unmarshal(e.Data, &text)
	_ = json.Unmarshal(e.Data, &fields)
	return cmp.Or(fields.Details, fields.Message, text, e.Message)
}

// Read returns the messages of a CLI's output. The channel is closed when the
// output ends, and must be read until then.
func Read(cli string, stdout io.Reader) <-chan Message {
	messages := make(chan Message)
	report := func(fault connectors.Event) { messages <- Message{Fault: &fault} }
	go func() {
		defer close(messages)
		connectors.ReadLines(stdout, func(line []byte, cut bool) {
			var m Message
			if connectors.Decode(cli, line, cut, &m, report) {
				messages <- m
			} else if cut {
				messages <- envelope(line)
			}
		})
	}()
	return messages
}

// envelope returns the id and method from the start of a line that was cut for its length. Without
// them, one side would wait for ever for the answer to a request.
func envelope(line []byte) Message {
	m := Message{Error: &Error{Message: "an answer was too long to read"}}
	decoder := json.NewDecoder(bytes.NewReader(line))
	if _, err := decoder.Token(); err != nil {
		return m
	}
	for {
		key, err := decoder.Token()
		// The cut is in the value of one of these.
		if err != nil || key == "params" || key == "result" || key == "error" {
			return m
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return m
		}
		switch key {
		case "id":
			m.ID = value
		case "method":
			_ = json.Unmarshal(value, &m.Method)
		}
	}
}
