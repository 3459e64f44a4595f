//go:build unix

package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAnAgentWorksWithItsCompanyByNames(t *testing.T) {
	c := company(t)
	c.Script("true", fields{"name": "Bob", "role": "engineer", "status": "paused"})
	c.Script("true", fields{"name": "Rex", "status": "paused"})
	task := c.Assign(c.Script(holds, fields{"autonomy": "ask"}), fields{"budgetUsd": 5})
	ada := held(c, task, model.StepWork).connect()
	assert.NotContains(t, ada.tools(), "propose_resume")
	assert.NotContains(t, ada.tools(), "stop_all")
	assert.Contains(t, ada.ok("get_org_chart", nil), `"name":"Ada","status":"running","you":true`)

	assert.Equal(t, `error not_found: There is no agent "Bobby". There are: Bob, Rex, Ada.`, ada.call("create_task", fields{"title": "A", "assignee": "Bobby"}))
	assert.Regexp(t, `^error not_found: .*"ACME-9"`, ada.call("create_task", fields{"title": "A", "blockedBy": []string{"ACME-9"}}))
	assert.Regexp(t, `^error forbidden: `, ada.call("create_task", fields{"title": "A", "checks": []string{"true"}}))
	ada.ok("create_task", fields{"title": "Parse", "assignee": "@bob", "reviewer": "REX", "criteria": []string{"It parses."}, "priority": "high"})
	assert.Contains(t, ada.ok("create_task", fields{"title": "Later", "parent": "none", "blockedBy": []string{"acme-2"}}), "until it has an assignee")
	assert.Contains(t, ada.ok("delegate_task", fields{"task": "ACME-3", "assignee": "Rex"}), `"assignee":"Rex"`)
	sub := c.Task("ACME-2")
	assert.Equal(t, []any{&task.ID, model.Priority("high"), model.AgentActor(*task.AssigneeAgentID)}, []any{sub.ParentID, sub.Priority, sub.CreatedBy})
	assert.Nil(t, c.Task("ACME-3").ParentID)
	assert.Contains(t, ada.ok("get_task", fields{"task": "ACME-3"}), `"blockedBy":["ACME-2"]`)
	assert.Regexp(t, `"criteria":\[\{"text":"It parses."\}\].*"parent":"ACME-1","reviewer":"Rex"`, ada.ok("get_task", fields{"task": "ACME-2"}))
	assert.Regexp(t, `^\{"items":\[\{[^}]*"ACME-2"[^}]*\}\]\}$`, ada.ok("list_tasks", fields{"parent": "ACME-1", "status": []string{"todo", "done"}}))

	for n := range 27 {
		ada.ok("comment", fields{"body": fmt.Sprintf("Note %d.", n)})
		ada.ok("send_message", fields{"to": "general", "body": fmt.Sprintf("News %d.", n)})
	}
	assert.Regexp(t, `"comments":\[\{"authorName":"Ada","body":"Note 2.".*"Note 26.".*"olderComments":2,`, ada.ok("get_task", nil))
	assert.Equal(t, 2, strings.Count(ada.ok("get_task", fields{"olderComments": 2}), "Note "))
	rest := ada.ok("read_messages", fields{"in": "#general", "after": ada.next(ada.ok("read_messages", fields{"in": "#general"}))})
	assert.Equal(t, 2, strings.Count(rest, "News "))
	ada.ok("send_message", fields{"to": "general", "body": strings.Repeat("x", 50_000)})
	long := ada.ok("read_messages", fields{"in": "general"})
	assert.Less(t, len(long), 21_000)
	assert.Contains(t, ada.ok("read_messages", fields{"in": "general", "after": ada.next(long)}), "News 26.")
	assert.JSONEq(t, `{"items":[]}`, ada.ok("read_messages", fields{"in": "Bob"}))
	ada.ok("send_message", fields{"to": "Bob", "body": "Is a < b?"})
	ada.ok("send_message", fields{"to": "person", "body": "Hello."})
	assert.Contains(t, ada.ok("read_messages", fields{"in": "@bob"}), `"body":"Is a < b?","from":"Ada"`)
	assert.Regexp(t, `"#general".*"Bob".*"person"`, ada.ok("list_channels", nil))
	assert.Regexp(t, `^error not_found: .*There are: person, #general, Bob, Rex.$`, ada.call("send_message", fields{"to": "#random", "body": "x"}))

	ada.ok("write_document", fields{"title": "Notes", "body": strings.Repeat("é", 20_000) + " zebra"})
	start := ada.ok("read_document", fields{"title": "notes"})
	assert.NotContains(t, start, "zebra")
	assert.Contains(t, ada.ok("read_document", fields{"title": "notes", "after": ada.next(start)}), `"body":" zebra"`)
	assert.Regexp(t, `^error conflict: "Notes" exists`, ada.call("write_document", fields{"title": "NOTES", "body": "Blind."}))
	ada.ok("write_document", fields{"title": "Notes", "body": "A zebra.", "baseVersion": 1})
	assert.Regexp(t, `^error conflict: .*version 2`, ada.call("write_document", fields{"title": "Notes", "body": "Stale.", "baseVersion": 1}))
	assert.JSONEq(t, `{"items":[{"title":"Notes","version":2,"by":"Ada"}]}`, ada.ok("list_documents", nil))
	assert.Contains(t, ada.ok("search", fields{"query": "zebra"}), `"kind":"document","title":"Notes"`)

	ada.ok("ask_person", fields{"question": "Which?", "options": []string{"This", "That"}})
	ada.ok("propose_plan", fields{"plan": "Parse first."})
	ada.ok("request_budget", fields{"scope": "task", "amount": 9, "reason": "It is larger."})
	assert.Regexp(t, `^error forbidden: autonomy is auto`, ada.call("propose_hire", fields{"name": "Eve", "reason": "Tests.", "autonomy": "auto"}))
	ada.ok("propose_hire", fields{"name": "Eve", "reason": "Tests.", "connector": "codex", "reportsTo": "Bob"})
	assert.Contains(t, ada.ok("get_org_chart", nil), `"connector":"codex","name":"Eve","reportsTo":"Bob","status":"pending_approval"`)
	var kinds []model.ApprovalKind
	for _, approval := range harness.List[model.Approval](c, c.Path("approvals")) {
		kinds = append(kinds, approval.Kind)
	}
	assert.Equal(t, []model.ApprovalKind{model.ApprovalHire, model.ApprovalBudget, model.ApprovalPlan, model.ApprovalQuestion}, kinds)
}

func TestAManagerProposesToResumeWhatWasReportedBlocked(t *testing.T) {
	c := company(t)
	c.Script("true", fields{"name": "Bob"})
	task := c.Assign(c.Script(holds, fields{"reportsTo": c.Script(holds, fields{"name": "Max"}).ID}))
	ada := held(c, task, model.StepWork).connect()
	ada.ok("report_blocked", fields{"reason": "The key is missing."})
	ada.release()

	manager := held(c, task, model.StepReply).connect()
	assert.NotContains(t, manager.tools(), "submit_work")
	assert.Regexp(t, `"status":"blocked".*The key is missing.`, manager.ok("get_task", nil))
	manager.ok("create_task", fields{"title": "Get a key"})
	assert.Nil(t, c.Task("ACME-2").ParentID)
	manager.ok("propose_resume", fields{"reason": "Bob has one.", "assignee": "bob"})
	approvals := harness.List[model.Approval](c, c.Path("approvals"))
	require.Len(t, approvals, 1)
	assert.Equal(t, "Resume ACME-1 with Bob", approvals[0].Title)
}
