//go:build unix

package clis_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// cached is a request in the order in which a provider caches it.
type cached struct {
	fakemodel.Request
	tools string
	// texts are the system prompt and the conversation, block by block.
	texts []string
}

func cachedOf(t *testing.T, request fakemodel.Request) cached {
	type block struct{ Text string }
	var body struct {
		System          []block
		Messages, Input []struct{ Content json.RawMessage }
	}
	require.NoError(t, json.Unmarshal(request.Body, &body))
	blocks := body.System
	for _, message := range append(body.Messages, body.Input...) {
		var content []block
		if json.Unmarshal(message.Content, &content) != nil {
			content = []block{{string(message.Content)}}
		}
		blocks = append(blocks, content...)
	}
	c := cached{Request: request, tools: request.ToolDeclarations()}
	for _, b := range blocks {
		// Claude Code puts a header there, which is no part of the prompt.
		if !strings.HasPrefix(b.Text, "x-anthropic-billing-header:") {
			c.texts = append(c.texts, b.Text)
		}
	}
	return c
}

// beforeTheTask returns Agentco's prompt up to the heading of its task.
func (c cached) beforeTheTask() string {
	start, _, _ := strings.Cut(c.texts[len(c.texts)-1], "# Task ACME-")
	return start
}

func TestRequestsStartTheSameFromTaskToTaskAndFromRunToRun(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{agentcli.Claude, agentcli.Codex} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			r.connectForRuns(r.cli)
			r.Write("README.md", "A project.\n")
			harness.Git(t, r.Dir, "init")
			harness.Git(t, r.Dir, "add", ".")
			harness.Git(t, r.Dir, "commit", "-m", "Start")
			harness.Patch[model.Workspace](r, "/workspaces/"+r.Workspace.ID, fields{"isolation": model.IsolationWorktree})
			agent := r.hire(connectors.Sandboxed)
			// firstRequest lets a run report that it is blocked.
			firstRequest := func(start func() model.Task) (cached, model.Run) {
				earlier := len(r.provider.Requests())
				r.provider.Script(fakemodel.Tool("report_blocked", fields{"reason": "No key."}), fakemodel.Text("Blocked."))
				run := r.Settled(start().ID, model.TaskBlocked)
				return cachedOf(t, r.provider.Requests()[earlier]), run
			}

			first, firstRun := firstRequest(func() model.Task { return r.Assign(agent, fields{"title": "Lex"}) })
			second, secondRun := firstRequest(func() model.Task { return r.Assign(agent, fields{"title": "Parse", "description": "All of it."}) })
			require.NotEqual(t, firstRun.Folder, secondRun.Folder)
			assert.Equal(t, first.tools, second.tools)
			assert.Equal(t, first.texts[:2], second.texts[:2], "the CLI's own instructions")
			assert.Greater(t, len(first.texts[0]+first.texts[1]), 10_000)
			assert.Equal(t, first.beforeTheTask(), second.beforeTheTask())
			for _, fixed := range []string{"You are sandboxed", "You work in a sandbox", "`submit_work`", "no check command"} {
				assert.Contains(t, first.beforeTheTask(), fixed)
			}
			assert.Contains(t, first.tools, "commitMessage")
			for _, useless := range []string{"get_org_chart", "read_messages", "request_budget", "report_review", "pullRequestTitle"} {
				assert.NotContains(t, first.tools, useless)
			}

			resumed, _ := firstRequest(func() model.Task { return harness.Post[model.Task](r, "/tasks/"+secondRun.TaskID+"/resume", nil) })
			assert.Equal(t, second.tools, resumed.tools)
			require.Greater(t, len(resumed.texts), len(second.texts))
			assert.Equal(t, second.texts, resumed.texts[:len(second.texts)], "a resumed session only adds to the end")

			r.Script("true", fields{"name": "Bob"})
			harness.Patch[model.Agent](r, "/agents/"+agent.ID, fields{"budgetMonthlyTokens": 1_000_000})
			grown, _ := firstRequest(func() model.Task { return harness.Post[model.Task](r, "/tasks/"+secondRun.TaskID+"/resume", nil) })
			for _, useful := range []string{"get_org_chart", "read_messages", "request_budget"} {
				// Claude Code keeps a session's list, and names the new tools in the conversation.
				assert.False(t, resumed.Contains(useful), useful)
				assert.True(t, grown.Contains(useful), useful)
			}
		})
	}
}
