package jsonrpc_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

func readAll(lines ...string) (messages []jsonrpc.Message) {
	for m := range jsonrpc.Read("The CLI", strings.NewReader(strings.Join(lines, "\n"))) {
		messages = append(messages, m)
	}
	return messages
}

func TestRequestsNotificationsAndAnswersKeepTheirOrder(t *testing.T) {
	messages := readAll(
		`{"id":"a","method":"ask","params":[1]}`,
		``,
		`{"method":"note"}`,
		`{"id":1,"result":true}`,
		`{"id":2,"error":{"code":-32601,"message":"unknown"}}`,
	)

	assert.Equal(t, []jsonrpc.Message{
		{ID: json.RawMessage(`"a"`), Method: "ask", Params: json.RawMessage(`[1]`)},
		{Method: "note"},
		{ID: json.RawMessage(`1`), Result: json.RawMessage(`true`)},
		{ID: json.RawMessage(`2`), Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "unknown"}},
	}, messages)
}

func TestUnreadableLineIsAFaultInItsPlace(t *testing.T) {
	messages := readAll(`{"method":"before"}`, `Update available!`, `{"method":"after"}`)

	require.Len(t, messages, 3)
	require.NotNil(t, messages[1].Fault)
	assert.Equal(t, connectors.EventError, messages[1].Fault.Type)
	assert.Contains(t, messages[1].Fault.Text, "Update available!")
	assert.Equal(t, "after", messages[2].Method)
}

func TestLineThatIsTooLongKeepsTheIDAndMethodBeforeTheCut(t *testing.T) {
	long := `"` + strings.Repeat("x", connectors.MaxLine) + `"`
	for name, row := range map[string]struct{ line, id, method string }{
		"request":              {`{"jsonrpc":"2.0","id":7,"method":"ask","params":` + long + `}`, "7", "ask"},
		"answer":               {`{"id":8,"result":` + long + `}`, "8", ""},
		"cut in another field": {`{"id":9,"extra":` + long + `,"method":"ask"}`, "9", ""},
		"no JSON":              {"x" + long, "", ""},
	} {
		messages := readAll(row.line, `{"method":"after"}`)

		require.Len(t, messages, 3, name)
		assert.Contains(t, messages[0].Fault.Text, "longer than 8 MB", name)
		assert.Equal(t, row.id, string(messages[1].ID), name)
		assert.Equal(t, row.method, messages[1].Method, name)
		assert.EqualError(t, messages[1].Error, "an answer was too long to read", name)
		assert.Equal(t, "after", messages[2].Method, name)
	}
}

func TestErrorPrefersTheCauseInItsData(t *testing.T) {
	for data, want := range map[string]string{
		`{"details":"no such model","message":"failed"}`: "no such model",
		`{"message":"no key"}`:                           "no key",
		`"disk full"`:                                    "disk full",
		`{"other":1}`:                                    "Internal error",
		``:                                               "Internal error",
	} {
		assert.EqualError(t, &jsonrpc.Error{Message: "Internal error", Data: json.RawMessage(data)}, want)
	}
}
