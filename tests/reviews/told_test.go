//go:build unix

package reviews_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestWorkerIsToldItsCheckItsBudgetAndWhatItsBlockersDelivered(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"setupCommand": "true", "checkCommand": "test -e a.txt"})
	lexer := s.rests(s.Assign(s.Script("echo tokens > design.md; "+submits(`{"summary":"It lexes.","artifacts":[{"path":"design.md"}]}`)), fields{"title": "Lex"}), model.TaskInReview)
	lexer = harness.Post[model.Task](s, "/tasks/"+lexer.ID+"/accept?wait=100", nil)
	dropped := s.rests(s.Assign(s.Script("touch draft; echo A draft."), fields{"title": "Guess"}), model.TaskInReview)
	harness.Patch[model.Task](s, "/tasks/"+dropped.ID, fields{"status": "cancelled"})

	bob := s.Script(keepsPrompt+`cat "$AGENTCO_FILES/delivered/ACME-1/design.md" > "$SHARED/seen"; touch parser`,
		fields{"name": "Bob", "budgetMonthlyUsd": 20, "budgetMonthlyTokens": 5000, "timeLimitSeconds": 600})
	s.rests(s.Assign(bob, fields{"blockerIds": []string{lexer.ID, dropped.ID}, "budgetUsd": 3}), model.TaskInReview)

	for _, part := range []string{
		"- Blocker ACME-1 (done): Lex. Result: It lexes.\n  - It was merged into `main` with commit `" + s.git("rev-parse", "main") + "`.\n  - Its attachments: design.md\n",
		"- Blocker ACME-2 (cancelled): Guess\n  - It was cancelled, and delivered nothing.",
		"merges it into `main`", "The set-up has run", "must pass the check command", "\n    test -e a.txt\n",
		"Left in your budget: $3.00, and 5,000 tokens", "stopped after 10 minutes", "/delivered/ACME-1/design.md (7 bytes)",
	} {
		assert.Contains(t, s.noted("prompt"), part)
	}
	assert.Equal(t, "tokens\n", s.noted("seen"))
}

func TestSecondRoundKnowsWhatTheFirstFound(t *testing.T) {
	s := inGit(t, "worktree")
	rex := s.reviewer(posts("/runs/$AGENTCO_RUN_ID/notes", `{"text":"The tests are in spec."}`))
	task := s.Assign(s.Script(keepsPrompt+"echo more >> a.txt"), fields{
		"reviewerAgentId": rex.ID, "criteria": []fields{{"text": "It is French."}, {"text": "It is short."}},
	})
	s.report(task, verdict(1, false), verdict(2, true))
	s.rests(task, model.TaskInReview)
	require.NotContains(t, s.noted("review-prompt"), "Earlier rounds")

	s.must(task, "send-back", fields{"body": "Say vous."})
	s.held(task, "reviewing")
	assert.Contains(t, s.noted("prompt"), "has come back")
	assert.Contains(t, s.noted("prompt"), "by agent Rex on ACME-1")
	for _, part := range []string{
		"In the last review, criterion 1 failed (It is French.):\n> Seen in a.txt.", "these criteria passed: 2.",
		"## What the person said of the earlier work\n\nFrom the person:\n> Say vous.", "> The tests are in spec.",
	} {
		assert.Contains(t, s.noted("review-prompt"), part)
	}
}

func TestNotesReachLaterRunsOfTheirWorkspaceWithoutSecrets(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Post[model.Note](s, "/workspaces/"+s.Workspace.ID+"/notes", fields{"text": "Never touch the ledger."})
	task := s.Assign(s.Script(posts("/runs/$AGENTCO_RUN_ID/notes", `{"text":"Start the database with $AGENTCO_TOKEN."}`) + "touch new"))
	s.rests(task, model.TaskInReview)
	const told = `by the person, .*:\n> Never touch the ledger.\n\nNote \w{8}, by agent Ada on ACME-1, .*:\n> Start the database with \[AGENTCO_TOKEN removed\]`

	bob := s.Script(`cat > "$SHARED/$AGENTCO_RUN_KIND"; touch new; `+posts("/runs/$AGENTCO_RUN_ID/notes", `{}`), fields{"name": "Bob"})
	s.rests(s.Assign(bob), model.TaskInReview)
	assert.Regexp(t, told, s.noted("work"))

	s.must(task, "comments", fields{"body": "@Bob, what do you think?"})
	harness.Until(t, "the reply to end", func() bool {
		last := s.Runs(task.ID)[0]
		return last.Step == model.StepReply && !last.Live()
	})
	assert.Regexp(t, told, s.noted("reply"))
	assert.Contains(t, s.Texts(s.Runs(task.ID)[0].ID)[0], "only a work or review run can save a note")

	s.rests(s.Assign(bob, fields{"workspaceId": s.AddWorkspace(harness.TempDir(t)).ID}), model.TaskDone)
	assert.NotContains(t, s.noted("work"), "Notes on this workspace")
}
