package api

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
)

// This file says what a paired phone's token may do. It does the day's work, and neither
// sees nor changes how Agentco is set up, since a phone is easily lost.

// phoneWrites are the only routes by which a phone changes anything. None changes an agent, a
// workspace, a connector, a routine or a skill, and a task's commands are kept to admins.
var phoneWrites = []string{
	"POST /companies/{id}/tasks", "PATCH /tasks/{id}", "DELETE /tasks/{id}", "POST /tasks/{id}/delegate", "POST /tasks/{id}/tries",
	"POST /tasks/{id}/attachments", "DELETE /attachments/{id}",
	"POST /tasks/{id}/comments", "POST /tasks/{id}/comment-batches", "PATCH /comments/{id}", "DELETE /comments/{id}",

	"POST /tasks/{id}/start", "POST /tasks/{id}/stop", "POST /tasks/{id}/resume", "POST /tasks/{id}/hand-back", "DELETE /tasks/{id}/preview",
	"POST /companies/{id}/operations", "POST /operations/{id}/stop", "POST /operations/{id}/resume",
	"POST /runs/{id}/stop", "POST /runs/{id}/rewind", "POST /rewinds/{id}/undo",

	"PUT /tasks/{id}/viewed", "POST /tasks/{id}/review", "POST /tasks/{id}/send-back", "POST /tasks/{id}/accept", "POST /tasks/{id}/revert",
	"POST /tasks/{id}/pull-request", "POST /tasks/{id}/pull-request/refresh",

	"POST /approvals/{id}/answer", "DELETE /agents/{id}/tool-rules/{ruleId}", "POST /status/seen",
	"POST /companies/{id}/budget-raises", "POST /companies/{id}/budget-previews",
	"POST /connectors/{id}/check", "POST /routines/{id}/firings",

	"POST /stop-all", "POST /companies/{id}/pause", "POST /companies/{id}/stop", "POST /companies/{id}/resume",
	"POST /agents/{id}/pause", "POST /agents/{id}/stop", "POST /agents/{id}/resume",

	"POST /companies/{id}/messages", "POST /channels/{id}/messages", "POST /channels/{id}/read",
	"POST /companies/{id}/channels", "PATCH /channels/{id}", "DELETE /channels/{id}",
	"POST /companies/{id}/documents", "PATCH /documents/{id}", "DELETE /documents/{id}", "POST /documents/{id}/versions/{version}/restore",
	"POST /companies/{id}/projects", "PATCH /projects/{id}", "DELETE /projects/{id}",
	"POST /companies/{id}/goals", "PATCH /goals/{id}", "DELETE /goals/{id}", "POST /goals/{id}/launch",
}

// setUpReads are the routes of the read scope that show the app's set-up, and so not to a phone.
var setUpReads = []string{
	"GET /settings", "GET /secrets", "GET /secret-storage", "GET /doctor", "GET /metrics",
	"GET /prices", "GET /companies/{id}/package",
}

// setUpSubjects are the records whose events a phone is not sent.
var setUpSubjects = []string{"token", "webhook", "delivery", "secret", "price"}

func (r route) admitsPhones() bool {
	if strings.HasPrefix(r.pattern, "GET ") {
		return r.access.scope == model.ScopeRead && !slices.Contains(setUpReads, r.pattern)
	}
	return slices.Contains(phoneWrites, r.pattern)
}

// notOnAPhone is the refusal of what a phone's token may not do.
func notOnAPhone(what string) error {
	return model.Errorf(model.Forbidden, "A paired phone cannot %s. Use Agentco on your computer for that.", what)
}

// shownEvent returns an event as the caller may see it, if at all.
func shownEvent(ctx context.Context, event model.Event) (model.Event, bool) {
	if !callerOf(ctx).IsPhone() {
		return event, true
	}
	if event.SubjectType == "settings" {
		// That they changed is still sent, since it can change what a task waits for.
		event.Data = nil
	}
	return event, !slices.Contains(setUpSubjects, event.SubjectType)
}

// shownConnector leaves a phone a connector's name and state.
func shownConnector(ctx context.Context, connector clis.View) clis.View {
	if callerOf(ctx).IsPhone() {
		connector.Command, connector.Path, connector.Notes, connector.EnvNames = "", "", "", []string{}
	}
	return connector
}
