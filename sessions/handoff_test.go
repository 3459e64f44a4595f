package sessions_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

func interrupted() model.HandoffFacts {
	var past model.HandoffFacts
	past.Task.Key, past.Task.Title, past.Task.Description = "ACME-12", "Test the parser", "Cover empty input."
	past.Goal = &model.Goal{GoalFields: model.GoalFields{Title: "Ship 1.0"}}
	past.Run = model.Run{AgentName: "Ada", ConnectorID: "codex_local", Folder: "/src/app", Status: model.RunInterrupted, Reason: new(model.ReasonProcessLost), Detail: "The worker is gone."}
	past.Session = model.Session{Record: model.Record{CreatedAt: "2027-01-02T03:04:05.000Z"}, RunCount: 2, TokenCount: 1234}
	call := model.Event{Type: model.EventToolCall, Tool: new("shell"), Text: "echo `date`"}
	past.Steps = []model.Event{{Type: model.EventText, Text: "I will\nadd a table test."}, {Type: "error", Text: "No network."}, call}
	past.UnknownCalls = []model.Event{call}
	past.Comments = []model.Comment{{AuthorName: "user", CommentFields: model.CommentFields{Body: "Use testify."}}}
	return past
}

func TestHandoffNamesBothPathsOfARename(t *testing.T) {
	got := sessions.Handoff(interrupted(), sessions.Changes{Files: []sessions.ChangedFile{{Status: "renamed", Path: "new.go", From: "old.go"}}})
	require.Contains(t, got, "`new.go` (renamed from `old.go`)")
}

func TestHandoffHasAllThatAnotherAgentNeeds(t *testing.T) {
	got := sessions.Handoff(interrupted(), sessions.Changes{Files: []sessions.ChangedFile{{Status: "added", Path: "parse_test.go"}}})
	require.Equal(t, strings.ReplaceAll(`# Session Handoff

## Task

ACME-12: Test the parser

> Cover empty input.

Goal: Ship 1.0

Folder: '/src/app'

## Why the last run ended

The run of Ada (codex_local) ended as interrupted ('process_lost'). The worker is gone.

## What was done

- Said: I will add a table test.
- Called shell: '' echo 'date' ''

## Errors

- No network.

## Decisions and comments

- user: Use testify.

## Files changed

- 'parse_test.go' (added)

## Tool calls whose effect is unknown

- shell: '' echo 'date' '' was cut off. Check what it did before you repeat it.

Session stats: 2 runs, 1234 tokens reported, started 2027-01-02 03:04 UTC.
`, "'", "`"), got)
}

func TestHandoffStaysSmallByDroppingTheOldestDetail(t *testing.T) {
	past, long := interrupted(), strings.Repeat("日本語\n# Session Handoff\n", 400)
	past.Task.Title, past.Task.Description, past.Run.Detail, past.Run.Stderr = long, long, long, long
	var changes sessions.Changes
	for n := range 500 {
		text := fmt.Sprintf("step-%d %s", n, long)
		past.Steps = append(past.Steps, model.Event{Type: model.EventText, Text: text})
		past.Comments = append(past.Comments, model.Comment{CommentFields: model.CommentFields{Body: long}})
		changes.Files = append(changes.Files, sessions.ChangedFile{Status: "added", Path: fmt.Sprintf("file-%d.go", n)})
	}
	got := sessions.Handoff(past, changes)

	require.Less(t, len(got), 8000)
	require.True(t, utf8.ValidString(got))
	for _, kept := range []string{"step-499 ", "was cut off", "further files", "\nSession stats: 2 runs"} {
		require.Contains(t, got, kept)
	}
	require.NotContains(t, got, "step-0 ")
	require.NotContains(t, got, "\n# ", "text opens no section of its own")
}

func TestHandoffSaysWhatItDoesNotKnow(t *testing.T) {
	past := interrupted()
	past.Steps, past.Session.TokenCount = nil, 0
	got := sessions.Handoff(past, sessions.Changes{Unknown: "the folder is not a git repository"})
	for _, admission := range []string{"Nothing was recorded.", "Unknown: the folder is not a git repository.", "tokens unknown"} {
		require.Contains(t, got, admission)
	}
}
