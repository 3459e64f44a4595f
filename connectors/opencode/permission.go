package opencode

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// permission is a request that waits on OpenCode's server.
type permission struct {
	ID         string
	SessionID  string
	Permission string
	Patterns   []string
	Metadata   struct{ Command, Filepath string }
	Tool       struct{ CallID string }
}

// reply answers a permission request. An error is ignored, since it only means that the request is
// gone: one refusal also ends the other requests of its session.
func (s server) reply(ctx context.Context, id string, verdict connectors.Verdict) {
	reply := object{"reply": "once"}
	if !verdict.Allowed {
		reply = object{"reply": "reject", "message": verdict.Refusal}
	}
	_ = s.call(ctx, "/permission/"+url.PathEscape(id)+"/reply", reply, new(bool))
}

// refuse denies a call that was asked about over ACP, which cannot tell the model why.
func (s server) refuse(ctx context.Context, session, callID, message string) {
	var waiting []permission
	_ = s.call(ctx, "/permission", nil, &waiting)
	for _, p := range waiting {
		if p.SessionID == session && cmp.Or(p.Tool.CallID, p.ID) == callID {
			s.reply(ctx, p.ID, connectors.Verdict{Refusal: message})
		}
	}
}

// answer decides a subagent's request, which ACP leaves waiting for ever.
func (m *monitor) answer(ctx context.Context, p permission) {
	key := p.SessionID + p.Tool.CallID
	call := connectors.Call{ID: cmp.Or(m.shown[key], p.ID), Tool: p.Permission, Input: m.inputs[key]}
	action, patterns := connectors.Execute, strings.Join(p.Patterns, "\n")
	switch {
	case p.Metadata.Command != "":
		call.Tool, call.Target = connectors.Shell, p.Metadata.Command
	case p.Metadata.Filepath != "":
		call.Target = p.Metadata.Filepath
	default:
		call.Target = strings.TrimSpace(patterns + " " + string(call.Input))
	}
	switch {
	case p.Permission == "read" && !slices.ContainsFunc(p.Patterns, m.guarded):
		action = connectors.Read
	case p.Permission == "edit" && !strings.Contains(filepath.ToSlash(patterns), ".git/"):
		action = connectors.Edit // A path outside the workspace is asked about by itself.
	}
	if m.shown[key] == "" && p.Tool.CallID != "" {
		m.shown[key] = call.ID
		m.emit(connectors.Event{Type: connectors.EventToolCall, CallID: call.ID, Tool: call.Tool, Text: call.Target, Input: call.Input})
	}
	m.req.Decide(action, call, m.emit, func(verdict connectors.Verdict) { go m.server.reply(ctx, p.ID, verdict) })
}

// follow keeps track of a subagent's call, and gives one that is in the transcript its result.
func (m *monitor) follow(session string, call part) {
	key, state := session+call.CallID, call.State
	if state.Status != "completed" && state.Status != "error" {
		m.inputs[key] = state.Input
		return
	}
	if id := m.shown[key]; id != "" {
		m.emit(connectors.Event{Type: connectors.EventToolResult, CallID: id, Text: cmp.Or(state.Error, state.Output), IsError: state.Status == "error"})
	}
	delete(m.shown, key)
	delete(m.inputs, key)
}
