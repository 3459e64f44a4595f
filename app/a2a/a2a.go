// Package a2a serves a published agent over A2A 1.0. Its tasks are the store's
// own: the package translates, keeps nothing, and leaves access to its caller.
package a2a

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	sdklog "github.com/a2aproject/a2a-go/v2/log"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

const (
	// Prefix is followed by an agent's id, and that for its card by CardPath.
	Prefix   = "/a2a/"
	CardPath = a2asrv.WellKnownAgentCardPath

	keepAlive = 15 * time.Second
	// stallLimit is how long a client may leave one write unread before it is cut off.
	stallLimit = 10 * time.Second
)

// Call is one request to a published agent, by a caller that has its Scope.
type Call struct {
	Engine  *engine.Engine
	AgentID string
	Bearer  model.Bearer
	// Admit checks again that the caller may call the agent. A wait does not outlive that.
	Admit func(context.Context) error
	// Explain gives an error its words for the caller, and logs one that was not foreseen.
	Explain func(context.Context, error) error
}

// Serve answers the call, whose body has been read from r. A stream ends with the request's context.
func (c Call) Serve(w http.ResponseWriter, r *http.Request, body []byte) {
	// A request that names no version is served: its method's name tells whether it is one of 1.0.
	if version := r.Header.Get(wire.SvcParamVersion); version != "" && !strings.HasPrefix(version+".", string(wire.Version)+".") {
		refuse(w, body, codeVersionNotSupported, fmt.Sprintf("This agent speaks A2A %s, and the request asks for %q.", wire.Version, version))
		return
	}
	if fault := unknownStatus(body); fault != "" {
		refuse(w, body, codeInvalidParams, fault)
		return
	}
	r = r.WithContext(sdklog.AttachLogger(r.Context(), c.Engine.Log))
	r.Body = io.NopCloser(bytes.NewReader(withParams(body)))
	control := http.NewResponseController(w)
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	a2asrv.NewJSONRPCHandler(handler{c}, a2asrv.WithTransportKeepAlive(keepAlive)).ServeHTTP(impatient{w, control}, r)
}

// impatient cuts off a client that does not read.
type impatient struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w impatient) Write(text []byte) (int, error) {
	if err := w.control.SetWriteDeadline(time.Now().Add(stallLimit)); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(text)
}

// Flush implements http.Flusher. The next Write meets its error.
func (w impatient) Flush() { _ = w.control.Flush() }
