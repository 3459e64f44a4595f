package a2a

import (
	"encoding/json"
	"fmt"
	"net/http"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/db/model"
)

// Scope returns what a token needs for the JSON-RPC request in body.
func Scope(body []byte) model.Scope {
	switch envelopeOf(body).Method {
	case "SendMessage", "SendStreamingMessage", "CancelTask":
		return model.ScopeWrite
	default:
		return model.ScopeRead
	}
}

// Streams reports whether a request is answered with a stream.
func Streams(body []byte) bool {
	method := envelopeOf(body).Method
	return method == "SendStreamingMessage" || method == "SubscribeToTask"
}

// The SDK keeps its codes to itself.
const (
	codeUnsupported         = -32004
	codeVersionNotSupported = -32009
	codeInvalidParams       = -32602
)

// RefuseSubscription answers a request that cannot be served, if it is a subscription, for which A2A has a code.
func RefuseSubscription(w http.ResponseWriter, body []byte, cause string) (answered bool) {
	if envelopeOf(body).Method != "SubscribeToTask" {
		return false
	}
	refuse(w, body, codeUnsupported, cause)
	return true
}

func refuse(w http.ResponseWriter, body []byte, code int, message string) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": envelopeOf(body).ID, "error": map[string]any{"code": code, "message": message}})
}

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

// envelopeOf leaves it to the SDK to refuse what is not a request.
func envelopeOf(body []byte) (e envelope) {
	_ = json.Unmarshal(body, &e)
	return e
}

// withParams gives a request that has no params empty ones. JSON-RPC lets them be left out, and the SDK does not.
func withParams(body []byte) []byte {
	if e := envelopeOf(body); e.Method != "" && e.Params == nil {
		e.Params = json.RawMessage("{}")
		return model.PayloadOf(e)
	}
	return body
}

// unknownStatus says what is wrong with the status that a list asks for. The SDK takes one that it does not know for none, and would list all.
func unknownStatus(body []byte) string {
	var params struct{ Status string }
	e := envelopeOf(body)
	if e.Method != "ListTasks" || json.Unmarshal(e.Params, &params) != nil ||
		params.Status == "" || params.Status == "TASK_STATE_UNSPECIFIED" || wire.TaskStateFromString(params.Status) != wire.TaskStateUnspecified {
		return ""
	}
	return fmt.Sprintf("status is %q, and must be a state such as %s.", params.Status, wire.TaskStateCompleted)
}
