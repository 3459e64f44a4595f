//go:build unix

package rest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// accessTable says who may use each route. It is kept apart from what the
// routes say of themselves, so that opening one up takes two decisions.
var accessTable = []struct {
	admits []string
	routes string
}{
	// These say only that an app is there.
	{[]string{"anyone"}, `
		GET /health
		GET /ready`},
	// These take a token of their own, and so none of the others.
	{nil, `
		POST /routines/{id}/webhook
		POST /browser-sessions`},
	// A run reads its own company.
	{[]string{"read", "write", "approve", "admin", "run", "phone"}, `
		GET /agents/{id}
		GET /agents/{id}/runs
		GET /approvals/{id}
		GET /attachments/{id}
		GET /attachments/{id}/content
		GET /channels/{id}
		GET /channels/{id}/messages
		GET /comments/{id}
		GET /companies
		GET /companies/{id}
		GET /companies/{id}/activity
		GET /companies/{id}/agents
		GET /companies/{id}/approvals
		GET /companies/{id}/budgets
		GET /companies/{id}/channels
		GET /companies/{id}/costs
		GET /companies/{id}/costs.csv
		GET /companies/{id}/digests
		GET /companies/{id}/digests/{date}
		GET /companies/{id}/documents
		GET /companies/{id}/features
		GET /companies/{id}/goals
		GET /companies/{id}/operations
		GET /companies/{id}/projects
		GET /companies/{id}/routines
		GET /companies/{id}/runs
		GET /companies/{id}/search
		GET /companies/{id}/skills
		GET /companies/{id}/summary
		GET /companies/{id}/task-count
		GET /companies/{id}/tasks
		GET /companies/{id}/teams
		GET /companies/{id}/workspaces
		GET /inbox
		GET /documents/{id}
		GET /documents/{id}/diff
		GET /documents/{id}/versions
		GET /documents/{id}/versions/{version}
		GET /events
		GET /goals/{id}
		GET /notes/{id}
		GET /operations/{id}
		GET /projects/{id}
		GET /routines/{id}
		GET /routines/{id}/firings
		GET /runs/{id}
		GET /runs/{id}/events
		GET /runs/{id}/handoff
		GET /runs/{id}/history
		GET /skills/{id}
		GET /skills/{id}/folder
		GET /tasks/{id}
		GET /tasks/{id}/attachments
		GET /tasks/{id}/comments
		GET /tasks/{id}/diff
		GET /tasks/{id}/operations
		GET /tasks/{id}/patch
		GET /tasks/{id}/reviews
		GET /tasks/{id}/rewinds
		GET /tasks/{id}/runs
		GET /tasks/{id}/sessions
		GET /tasks/{id}/submissions
		GET /teams/{id}
		GET /workspaces/{id}
		GET /workspaces/{id}/notes
		GET /workspaces/{id}/worktrees`},
	// What spans companies, or is for the person alone.
	{[]string{"read", "write", "approve", "admin", "phone"}, `
		GET /agents/{id}/tool-rules
		GET /companies/{id}/task-file
		GET /caller
		GET /connectors
		GET /connectors/{id}
		GET /connectors/{id}/models
		GET /contexts
		GET /notices
		GET /status
		GET /prices/shipped
		GET /runs/{id}/rewind
		GET /sandbox
		GET /schedule-preview
		GET /companies/{id}/launch-proposal
		GET /tasks/{id}/preview
		GET /tasks/{id}/tries
		GET /templates
		GET /tools
		GET /workspaces/{id}/remote`},
	// The app's set-up, which a phone does not see.
	{[]string{"read", "write", "approve", "admin"}, `
		GET /companies/{id}/package
		GET /doctor
		GET /prices
		GET /secret-storage
		GET /secrets
		GET /settings
		GET /metrics`},
	// What an agent does. None may approve, or change a budget, an autonomy or a command.
	{[]string{"write", "admin", "run", "phone"}, `
		POST /channels/{id}/messages
		POST /companies/{id}/documents
		POST /companies/{id}/messages
		POST /companies/{id}/tasks
		PATCH /documents/{id}
		POST /documents/{id}/versions/{version}/restore
		POST /tasks/{id}/attachments
		POST /tasks/{id}/comments
		POST /tasks/{id}/delegate`},
	// What a run says of itself.
	{[]string{"write", "admin", "run"}, `
		POST /runs/{id}/blocked
		POST /runs/{id}/budget-request
		POST /runs/{id}/hires
		POST /runs/{id}/notes
		POST /runs/{id}/plan
		POST /runs/{id}/questions
		POST /runs/{id}/resume-proposal
		POST /runs/{id}/submission
		POST /runs/{id}/usage
		POST /runs/{id}/verdicts`},
	// Those that can set a command refuse that field without the admin scope.
	{[]string{"write", "admin", "phone"}, `
		POST /agents/{id}/pause
		POST /agents/{id}/resume
		POST /agents/{id}/stop
		DELETE /attachments/{id}
		DELETE /channels/{id}
		PATCH /channels/{id}
		POST /channels/{id}/read
		DELETE /comments/{id}
		PATCH /comments/{id}
		POST /companies/{id}/budget-previews
		POST /companies/{id}/budget-raises
		POST /companies/{id}/channels
		POST /companies/{id}/goals
		POST /companies/{id}/operations
		POST /companies/{id}/pause
		POST /companies/{id}/projects
		POST /companies/{id}/resume
		POST /companies/{id}/stop
		POST /connectors/{id}/check
		DELETE /documents/{id}
		DELETE /goals/{id}
		PATCH /goals/{id}
		POST /goals/{id}/launch
		POST /operations/{id}/resume
		POST /operations/{id}/stop
		DELETE /projects/{id}
		PATCH /projects/{id}
		POST /rewinds/{id}/undo
		POST /routines/{id}/firings
		POST /runs/{id}/rewind
		POST /runs/{id}/stop
		POST /status/seen
		POST /stop-all
		DELETE /tasks/{id}
		PATCH /tasks/{id}
		POST /tasks/{id}/accept
		POST /tasks/{id}/revert
		POST /tasks/{id}/comment-batches
		POST /tasks/{id}/tries
		PUT /tasks/{id}/viewed
		POST /tasks/{id}/hand-back
		DELETE /tasks/{id}/preview
		POST /tasks/{id}/pull-request
		POST /tasks/{id}/pull-request/refresh
		POST /tasks/{id}/resume
		POST /tasks/{id}/review
		POST /tasks/{id}/send-back
		POST /tasks/{id}/start
		POST /tasks/{id}/stop`},
	// How the work is set up, and what needs the computer. Here too a command takes the admin scope.
	{[]string{"write", "admin"}, `
		DELETE /agents/{id}
		PATCH /agents/{id}
		POST /agents/{id}/terminate
		POST /companies
		DELETE /companies/{id}
		PATCH /companies/{id}
		POST /companies/{id}/agents
		POST /companies/{id}/routines
		POST /companies/{id}/skills
		POST /companies/{id}/task-file
		POST /companies/{id}/teams
		POST /companies/{id}/terminate
		POST /companies/{id}/workspaces
		DELETE /contexts/{id}
		DELETE /notes/{id}
		PATCH /notes/{id}
		POST /quick-tasks
		DELETE /routines/{id}
		PATCH /routines/{id}
		DELETE /skills/{id}
		PATCH /skills/{id}
		POST /tasks/{id}/preview
		POST /tasks/{id}/takeover
		DELETE /teams/{id}
		PATCH /teams/{id}
		POST /templates/{template}/companies
		DELETE /workspaces/{id}
		PATCH /workspaces/{id}
		POST /workspaces/{id}/notes`},
	// The answers of the person.
	{[]string{"approve", "admin", "phone"}, `
		DELETE /agents/{id}/tool-rules/{ruleId}
		POST /approvals/{id}/answer`},
	// What gives access, runs a program, holds a secret or reaches outside.
	{[]string{"admin"}, `
		PATCH /agents/{id}/secrets
		GET /backups
		POST /backups
		POST /browser-links
		POST /connectors
		DELETE /connectors/{id}
		PATCH /connectors/{id}
		PATCH /connectors/{id}/secrets
		GET /definitions
		POST /demo
		POST /doctor
		GET /folder-defaults
		POST /imports
		POST /pairings
		POST /price-previews
		PUT /prices
		DELETE /prices/{priceId}
		POST /quick-companies
		DELETE /routines/{id}/token
		POST /routines/{id}/token
		POST /secrets
		DELETE /secrets/{name}
		PATCH /secrets/{name}
		PATCH /settings
		POST /shutdown
		POST /tasks/{id}/open
		POST /tasks/{id}/terminal
		GET /tokens
		POST /tokens
		DELETE /tokens/{id}
		GET /webhooks
		POST /webhooks
		DELETE /webhooks/{id}
		GET /webhooks/{id}
		PATCH /webhooks/{id}
		GET /webhooks/{id}/deliveries
		POST /webhooks/{id}/test`},
}

func expectedAccess(t *testing.T) map[string][]string {
	expected := map[string][]string{}
	for _, group := range accessTable {
		for route := range strings.Lines(strings.TrimSpace(group.routes)) {
			route = strings.TrimSpace(route)
			require.NotContains(t, expected, route, "it is in two groups")
			expected[route] = group.admits
		}
	}
	return expected
}
