//go:build unix

package commands_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAGoalIsLaunchedAndItsApprovalsAnswered(t *testing.T) {
	s, c := inCompany(t)
	require.Equal(t, "Nothing waits for you.\n", s.ok("inbox"))
	s.ok("agent", "add", "Ada", "--role", "ceo", "--workspace", ".", "--budget", "$2.50", "--heartbeat", "1h", "--", "sh", "-c", `echo planning; `+gate)
	require.Regexp(t, `(?s)budget +\$2.5\n.*heartbeat +1h\n`, s.ok("agent", "show", "ada"))
	s.exits(2, "agent", "edit", "ada", "--budget", "NaN")
	requireHas(t, s.ok("goal", "launch", "Ship it", "--budget", "5", "--description", "Soon."), "Ada plans it in ACME-1")
	requireHas(t, s.exits(1, "goal", "launch", "ship it").Stderr, "under way in ACME-1")
	require.Len(t, harness.List[model.Goal](c, c.Path("goals")), 1)

	run := "/runs/" + c.Said("ACME-1", "planning").ID
	ask := func(route string, body fields) string { return harness.Post[model.Approval](c, run+route, body).ID }
	question := ask("/questions", fields{"question": "Which \x1b[8mcolour?", "options": []string{"Red", "Blue"}})
	hire := ask("/hires", fields{"name": "Eve", "reason": "Tests.", "instructions": "Be thorough."})
	raise := ask("/budget-request", fields{"scope": "task", "amount": 9, "reason": "It is larger."})
	requireHas(t, s.ok("inbox"), question[28:], "Hire Eve", "budget")
	requireHas(t, s.exits(1, "approval", "approve", "ACME-1").Stderr, "fits 3 approvals", hire[28:])
	requireHas(t, s.ok("approval", "show", question[28:]), "2. Blue")
	requireHas(t, s.ok("approval", "show", hire), "Tests.", "Be thorough.")
	requireHas(t, s.exits(2, "approval", "answer", hire, "No").Stderr, "not a question")
	s.exits(2, "approval", "answer", question, "--option", "3")
	s.exits(1, "approval", "approve", question, "--always")
	require.Equal(t, "Blue", s.json("approval", "answer", question[28:], "--option", "2")["answer"])
	s.ok("approval", "approve", raise, "--amount", "7")
	require.Equal(t, 7.0, *c.Task("ACME-1").BudgetUSD)
	require.Equal(t, "Denied: Hire Eve\n", s.ok("approval", "deny", "acme-1", "--text", "Not now."))
	requireHas(t, s.exits(1, "approval", "approve", hire).Stderr, "it was denied")
	require.Empty(t, s.json("approval", "list")["items"])
	require.Len(t, s.json("approval", "list", "--all", "--task", "ACME-1")["items"], 3)

	requireHas(t, s.ok("stop-all"), "Stopped the work on ACME-1.")
	waiting := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Tidy up", "status": "todo"})
	requireHas(t, s.ok("inbox"), "Acme is paused\n  ACME-1 waits until", "agentco company resume Acme", waiting.Key+" · Tidy up\n  It has no assignee.")
	c.Write("go", "")
	s.ok("company", "resume", "Acme")
	harness.Until(t, "the goal to be achieved", func() bool { return s.json("goal", "show", "Ship it")["status"] == "achieved" })

	requireHas(t, s.ok("company", "templates"), "solo-developer", "Developer, Reviewer")
	s.exits(2, "company", "add", "Beta", "--folder", ".")
	requireHas(t, s.exits(1, "company", "add", "Beta", "--template", "solo").Stderr, "solo-developer")
	beta := s.json("company", "add", "Beta", "--template", "solo-developer", "--folder", ".", "--connector", "codex", "--budget", "20", "--max-rounds", "5")
	require.Equal(t, []any{20.0, 5.0}, []any{beta["budgetMonthlyUsd"], beta["maxRounds"]})
	developer := s.json("agent", "edit", "Developer", "--fallback-connector", "claude")
	require.Equal(t, []any{"codex_local", "claude_local"}, []any{developer["connectorId"], developer["fallbackConnectorId"]})
	require.Equal(t, s.dir, s.json("workspace", "show", ".", "--company", "Beta")["localPath"])
	require.Regexp(t, `Acme +general.*\nBeta +general`, s.ok("channel", "list"))
	for verb, status := range map[string]string{"pause": "paused", "stop": "paused", "terminate": "terminated"} {
		require.Equal(t, status, s.json("agent", verb, "Developer")["status"])
		require.Equal(t, "idle", s.json("agent", "resume", "Developer")["status"])
	}
}

func TestMessagesWakeAnAgentWhoseRepliesHaveNoTask(t *testing.T) {
	s, c := inCompany(t)
	ada := c.Script(`case "$(cat)" in *Fail*) exit 1;; *Hold*) echo holding; ` + gate + `;; esac; echo "All is well."`)
	requireHas(t, s.ok("message", "send", "@ada", "How is it?", "--wait"), "Ada, ", "  All is well.")
	run := harness.List[model.Run](c, "/agents/"+ada.ID+"/runs")[0]
	require.Regexp(t, run.ID+` .* reply `, s.ok("agent", "runs", "Ada"))
	require.Equal(t, "All is well.\n", s.ok("logs", run.ID))
	require.Equal(t, "All is well.\n", s.ok("logs", "-f", run.ID))
	require.Regexp(t, `(?s)How is it\?.*All is well`, s.ok("message", "list", "@Ada"))
	require.Len(t, s.json("message", "list", "@Ada", "-n", "1")["items"], 1)
	s.exits(3, "message", "send", "@Ada", "Fail.", "--wait")

	s.ok("channel", "add", "#plans")
	requireHas(t, s.exits(3, "message", "send", "plans", "To nobody.", "--wait", "--timeout", "50ms").Stderr, "no reply")
	requireHas(t, s.exits(1, "message", "send", "#other", "Hello.").Stderr, "channel list")
	s.ok("message", "send", "#plans", "@Ada", "and here?")
	harness.Until(t, "an unread reply", func() bool { return strings.Contains(s.ok("inbox"), "1 unread message in #plans") })
	requireHas(t, s.ok("message", "list", "#plans"), "All is well.")
	require.NotContains(t, s.ok("inbox"), "#plans")

	s.ok("message", "send", "general", "@Ada Hold on.")
	harness.Until(t, "the reply to start", func() bool { return harness.Get[model.Agent](c, "/agents/"+ada.ID).CurrentRunID != nil })
	requireHas(t, s.ok("shutdown"), "Ada's reply")
}
